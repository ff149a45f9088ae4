"""Boards as text and SVG. Pure functions of plain data: `light` and `dark` are as `State` takes them."""

from ._svg import Arrow, svg_board
from ._text import text_board

__all__ = ["Arrow", "svg_board", "text_board"]
