"""Tables, as text and as HTML. Cells are text, and stay text whatever a user's name holds."""

from collections.abc import Container, Iterable, Sequence
from html import escape
from itertools import zip_longest

from ..support.text import printable

Rows = Sequence[Sequence[str]]


class Markup(str):
    """A cell that is HTML already."""


def text_line(cells: Iterable[str], widths: Iterable[int], left: Container[int] = (0,)) -> str:
    """One row in columns of these widths. Those whose index is in `left` are set to the left, the rest to the right."""
    columns = enumerate(zip(map(printable, cells), widths, strict=True))
    return "  ".join(cell.ljust(width) if at in left else cell.rjust(width) for at, (cell, width) in columns).rstrip()


def text_lines(rows: Rows, left: Container[int] = (0,)) -> list[str]:
    """As `text_line` for each row, with every column as wide as its widest cell."""
    widths = [max(len(printable(cell)) for cell in column) for column in zip(*rows, strict=True)]
    return [text_line(row, widths, left) for row in rows]


def html_table(heading: Sequence[str], rows: Rows, kind: str = "", row_kinds: Iterable[str | None] = ()) -> str:
    """A table with a `heading` row, unless that is empty. `kind` and `row_kinds` are CSS classes."""
    head = f"<thead>{_html_row(heading, 'th', None)}</thead>" if heading else ""
    body = "".join(_html_row(row, "td", row_kind) for row, row_kind in zip_longest(rows, row_kinds))
    return f"<table{_class(kind)}>{head}<tbody>{body}</tbody></table>"


def _html_row(cells: Sequence[str], tag: str, kind: str | None) -> str:
    inside = (cell if isinstance(cell, Markup) else escape(printable(cell)) for cell in cells)
    return f"<tr{_class(kind)}>{''.join(f'<{tag}>{cell}</{tag}>' for cell in inside)}</tr>"


def _class(kind: str | None) -> str:
    return f' class="{kind}"' if kind else ""
