"""The board as an array of pixels."""

import functools
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..errors import UrError
from ..rules import DARK, LIGHT, Side, State, Variant, as_side
from ..support.checks import shown
from .layout import ROSETTE, SAFE, Arrow, Cell, cell, occupants, returning, square_numbers, tiles

Image = NDArray[np.uint8]
Colour = tuple[int, ...]

_TILE = 48
_MARGIN = 16
_TRAY = 40  # The height of the strip for a side's pieces off the board. Video encoders like the sizes that it gives.
_PAPER, _SAND, _INK = (246, 239, 224), (230, 211, 168), (43, 33, 24)
_RED, _BLUE = (181, 72, 47), (47, 85, 151)
_FACES = {LIGHT: ((255, 250, 240), _BLUE), DARK: ((35, 37, 46), (240, 228, 200))}  # A piece, and its mark.
_GLYPHS = "75557 26227 71747 71717 55711 74717 74757 71111 75757 75717 11244"  # 0 to 9 and /, an octal digit a row


def picture(state: State, arrows: Sequence[Arrow] = (), numbers: Side | str | None = None) -> Image:
    """Beside each side lie its waiting pieces (left), its dice on its turn (middle) and its pieces home (right)."""
    variant = state.variant
    image = _empty_board(variant).copy()
    height, width, _ = image.shape
    for place, (side, square) in occupants(state).items():
        _piece(image, *_centre(place), 17, side)
        _disc(image, *_centre(place), 8 if returning(variant, side, square) else 3, _FACES[side][1])
    for side, y in ((LIGHT, _TRAY // 2), (DARK, height - _TRAY // 2)):
        for number in range(state.waiting(side)):
            _piece(image, _MARGIN + 9 + 19 * number, y, 9, side)
        for number in range(state.home(side)):
            _piece(image, width - _MARGIN - 9 - 19 * number, y, 9, side)
        if side is state.turn and state.roll is not None:
            dots = len(variant.roll_chances) - 1
            for number in range(dots):
                x = width // 2 + 9 * (2 * number + 1 - dots)
                _disc(image, x, y, 6, _RED)
                _disc(image, x, y, 4.5, _RED if number < state.roll else _PAPER)
    for place, label in square_numbers(variant, as_side(numbers)).items() if numbers is not None else ():
        _label(image, place, label)
    for lane, arrow in enumerate(arrows):
        _arrow(image, variant, arrow, lane)
    return image


@functools.lru_cache(maxsize=8)
def _empty_board(variant: Variant) -> Image:
    board, half = tiles(variant), _TILE // 2
    columns = max(x for x, _ in board) + 1
    image = np.full((3 * _TILE + 2 * _TRAY, columns * _TILE + 2 * _MARGIN, 3), _PAPER, np.uint8)
    for place, marks in board.items():
        x, y = _centre(place)
        frame = [(half - 2, _BLUE), (half - 6, _SAND)] if SAFE in marks else []
        for reach, colour in [(half + 1, _INK), (half - 1, _SAND), *frame]:
            image[y - reach : y + reach, x - reach : x + reach] = colour
        for petal in range(8 if ROSETTE in marks else 0):
            angle = petal * np.pi / 4
            _disc(image, x + 16 * np.cos(angle), y + 16 * np.sin(angle), 5.5, (_RED, _BLUE)[petal % 2])
    return image


def _centre(place: Cell) -> tuple[int, int]:
    return _MARGIN + place[0] * _TILE + _TILE // 2, _TRAY + place[1] * _TILE + _TILE // 2


def _piece(image: Image, x: float, y: float, radius: float, side: Side) -> None:
    _disc(image, x, y, radius, _INK)
    _disc(image, x, y, radius - 1.5, _FACES[side][0])


def _label(image: Image, place: Cell, text: str) -> None:
    """Writes in the top left corner of a tile."""
    glyphs = [_GLYPHS.split()["0123456789/".index(mark)] for mark in text]
    rows = [[int(glyph[row]) >> bit & 1 for glyph in glyphs for bit in (2, 1, 0, 3)] for row in range(5)]
    inked = np.pad(np.kron(rows, np.ones((2, 2), int)), ((1, 1), (1, 0)))
    left, top = (middle - _TILE // 2 + 1 for middle in _centre(place))
    image[top : top + inked.shape[0], left : left + inked.shape[1]] = np.array([_SAND, _INK])[inked]


def _arrow(image: Image, variant: Variant, arrow: Arrow, lane: int) -> None:
    """The shape and the lanes are those of the SVG."""
    if not re.fullmatch("#[0-9a-fA-F]{6}", arrow.colour):
        raise UrError(f"in a PNG an arrow's colour is written like #15803d, not {shown(arrow.colour)}")
    tail, tip = (complex(*_centre(cell(variant, arrow.side, square))) for square in (arrow.src, arrow.dst))
    rows, columns = np.ogrid[: image.shape[0], : image.shape[1]]
    turned = (columns + 0.5 + (rows + 0.5) * 1j - tail) * np.exp(-1j * np.angle(tip - tail))
    left, aside = abs(tip - tail) - turned.real, abs(turned.imag - (-7, 7)[lane % 2])
    shaft = np.minimum(np.minimum(turned.real, left - 12), 3 - aside)
    inside = np.maximum(shaft, np.minimum(15 - left, 0.6 * left - aside))
    _paint(image, inside + 1, (255, 255, 255))
    _paint(image, inside, tuple(bytes.fromhex(arrow.colour[1:])))


def _disc(image: Image, x: float, y: float, radius: float, colour: Colour) -> None:
    box = np.s_[int(y - radius) : int(y + radius) + 1, int(x - radius) : int(x + radius) + 1]
    rows, columns = np.ogrid[box]
    _paint(image[box], radius - np.hypot(rows + 0.5 - y, columns + 0.5 - x), colour)


def _paint(image: Image, inside: NDArray[np.float64], colour: Colour) -> None:
    """Paints a shape with a smooth edge, given how far inside it each pixel lies."""
    cover = np.clip(inside + 0.5, 0, 1)[..., None]
    image[:] = np.rint(image * (1 - cover) + np.multiply(colour, cover))
