"""Boards as text, SVG and PNG, of a `State`, or of a variant with `light` and `dark` as `State` takes them."""

from ._png import png_board
from ._svg import svg_board
from ._text import text_board
from .layout import Arrow

__all__ = ["Arrow", "png_board", "svg_board", "text_board"]
