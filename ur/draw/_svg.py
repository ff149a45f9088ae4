"""The board as an SVG picture, which uses no ids and no styles, so that a page can hold many."""

import math
from collections.abc import Iterable, Sequence
from html import escape

from ..display.notebook import Svg
from ..rules import DARK, LIGHT, Move, Side, State, Variant, as_side
from ..support.checks import checked_text
from ..support.text import printable
from . import layout
from .layout import ROSETTE, SAFE, Arrow, Cell

_TILE = 48
_INK = "#2b2118"
_COLOURS = {LIGHT: ("#fffaf0", "#1f3a6e"), DARK: ("#23252e", "#f0e4c8")}  # A piece, and its dots.


def svg_board(
    variant: State | Variant | str,
    light: Sequence[int | str] | None = None,
    dark: Sequence[int | str] | None = None,
    *,
    arrows: Iterable[Arrow | Move] = (),
    caption: str = "",
    numbers: Side | str | None = None,
) -> str:
    """The board as the text of an SVG picture, which a notebook shows. A page can hold many.

    Parameters
    ----------
    variant : State, Variant or str
        The state to draw; or the rules, and then both `light` and `dark` are needed.
    light, dark : list of int or str, optional
        Each side's pieces, as `State` takes them.
    arrows : iterable of Arrow or Move
        A `Move` needs a state, and belongs to the side whose turn it is.
    caption : str, optional
        A line of text beneath the board.
    numbers : Side or str, optional
        The side whose squares to number.

    Examples
    --------
    >>> state = ur.State(light=[2], dark=[5], roll=3)
    >>> ur.draw.svg_board(state, arrows=state.legal_moves(), caption="Which move?")
    '<svg ...Which move?</text></svg>'
    """
    state, drawn = layout.position(variant, light, dark), layout.checked_arrows(arrows, variant)
    variant = state.variant
    caption = printable(checked_text(caption or "", "a caption"))
    board = layout.tiles(variant)
    columns = max(x for x, _ in board) + 1
    width, height = (columns + 1) * _TILE + 12, 3 * _TILE + 68 + 20 * bool(caption)
    tallies = layout.tally(state, LIGHT), layout.tally(state, DARK)
    parts = [f'<rect width="{width}" height="{height}" rx="8" fill="#f6efe0"/>']
    parts += [_tile(place, marks) for place, marks in board.items()]
    parts += [_text(_centre((x, 0))[0], 34, str(x + 1), 10, "middle") for x in range(columns)]
    parts += [_text(14, _centre((0, y))[1] + 4, letter, 10, "middle") for y, letter in enumerate("ABC")]
    for place, (side, square) in layout.occupants(state).items():
        parts.append(_piece(place, side, layout.returning(variant, side, square)))
    if numbers is not None:
        parts += [_label(place, label) for place, label in layout.square_numbers(variant, as_side(numbers)).items()]
    parts += [_arrow(variant, arrow, index) for index, arrow in enumerate(drawn)]
    parts += [_text(_TILE, 17, tallies[0]), _text(_TILE, 3 * _TILE + 58, tallies[1])]
    if caption:
        parts.append(_text(_TILE, 3 * _TILE + 78, caption))
    label = escape("; ".join(filter(None, (*tallies, caption))))
    return Svg(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="sans-serif" role="img" aria-label="{label}">{"".join(parts)}</svg>'
    )


def _centre(place: Cell) -> tuple[float, float]:
    return (place[0] + 1.5) * _TILE, (place[1] + 0.5) * _TILE + 40


def _text(x: float, y: float, words: str, size: int = 13, anchor: str = "start") -> str:
    return f'<text x="{x:g}" y="{y:g}" font-size="{size}" text-anchor="{anchor}" fill="{_INK}">{escape(words)}</text>'


def _tile(place: Cell, marks: str) -> str:
    shapes = f'<rect x="-24" y="-24" width="48" height="48" fill="#e6d3a8" stroke="{_INK}" stroke-width="2"/>'
    if SAFE in marks:
        shapes += '<rect x="-20" y="-20" width="40" height="40" fill="none" stroke="#2f5597" stroke-width="4"/>'
    if ROSETTE in marks:
        for petal, colour in enumerate(["#b5482f", "#2f5597"] * 4):
            shapes += f'<ellipse cy="-12" rx="4.5" ry="9.5" transform="rotate({45 * petal})" fill="{colour}"/>'
    return _at(place, shapes)


def _piece(place: Cell, side: Side, on_way_back: bool) -> str:
    fill, dots = _COLOURS[side]
    face = "".join(
        f'<circle cx="{x}" cy="{y}" r="2" fill="{dots}"/>' for x, y in ((0, 0), (8, 0), (-8, 0), (0, 8), (0, -8))
    )
    if on_way_back:
        face = f'<path d="M4-8-5 0 4 8" fill="none" stroke="{dots}" stroke-width="3"/>'
    return _at(place, f'<circle r="16" fill="{fill}" stroke="{_INK}" stroke-width="1.5"/>{face}')


def _label(place: Cell, text: str) -> str:
    ground = f'<rect x="-23" y="-23" width="{2 + 6.5 * len(text):g}" height="11" fill="#e6d3a8"/>'
    return _at(place, ground + _text(-22, -14, text, 10))


def _at(place: Cell, shapes: str) -> str:
    x, y = _centre(place)
    return f'<g transform="translate({x:g} {y:g})">{shapes}</g>'


def _arrow(variant: Variant, arrow: Arrow, index: int) -> str:
    """Arrows alternate between two offsets, so that two along the lane do not hide each other."""
    side, src, dst, colour = arrow
    (x0, y0), (x1, y1) = (_centre(layout.cell(variant, side, square)) for square in (src, dst))
    tip, angle = math.hypot(x1 - x0, y1 - y0), math.degrees(math.atan2(y1 - y0, x1 - x0))
    return (
        f'<path d="M0-3H{tip - 15:.1f}V-9L{tip:.1f} 0 {tip - 15:.1f} 9V3H0Z" fill="{escape(colour)}" stroke="#fff" '
        f'transform="translate({x0:g} {y0:g}) rotate({angle:.1f}) translate(0 {(-7, 7)[index % 2]})"/>'
    )
