"""Reports and pictures as a notebook shows them."""

from collections.abc import Iterable, Sequence
from html import escape

from ..support.text import printable

Block = str | Sequence[Sequence[str]]
"""A paragraph, or a table whose first row heads it."""


class Svg(str):
    """The text of a picture."""

    def _repr_svg_(self) -> str:
        return str(self)


class Png(bytes):
    """The bytes of a picture."""

    def _repr_png_(self) -> bytes:
        return bytes(self)

    def __repr__(self) -> str:
        return f"<a PNG of {len(self):,} bytes>"


def as_html(blocks: Iterable[Block]) -> str:
    """Plain HTML, which the notebook styles. It is marked so that dollar signs in a name are not read as maths."""
    parts = (_paragraph(block) if isinstance(block, str) else _table(block) for block in blocks)
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _paragraph(text: str) -> str:
    return f"<p>{'<br>'.join(escape(printable(line)) for line in text.splitlines())}</p>"


def _table(rows: Sequence[Sequence[str]]) -> str:
    def line(row: Sequence[str], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(printable(cell))}</{tag}>' for cell in row)}</tr>"

    body = "".join(line(row, "td") for row in rows[1:])
    return f"<table><thead>{line(rows[0], 'th')}</thead><tbody>{body}</tbody></table>"
