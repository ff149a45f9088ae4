"""Reports and pictures as a notebook shows them."""

from collections.abc import Iterable
from html import escape

from ..support.text import printable
from .tables import Rows, html_table

Block = str | Rows
"""A paragraph, or a table whose first row heads it. In a notebook it may also be an `Svg`."""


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
    parts = (_paragraph(block) if isinstance(block, str) else html_table(block[0], block[1:]) for block in blocks)
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _paragraph(text: str) -> str:
    if isinstance(text, Svg):
        return text
    return f"<p>{'<br>'.join(escape(printable(line)) for line in text.splitlines())}</p>"
