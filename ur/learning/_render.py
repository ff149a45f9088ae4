"""The render modes that the PettingZoo and Gymnasium adapters share."""

import functools
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..draw.layout import Cell, occupants, returning, tiles
from ..rules import DARK, LIGHT, Side, State, Variant
from ..support.checks import one_of

RENDER_MODES = ("ansi", "human", "rgb_array")
RENDER_METADATA: dict[str, Any] = {"render_modes": list(RENDER_MODES), "render_fps": 2}

Image = NDArray[np.uint8]
Colour = tuple[int, int, int]

_TILE = 48
_MARGIN = 16
_TRAY = 40  # The height of the strip for a side's pieces off the board. Video encoders like the sizes that it gives.
_PAPER, _SAND, _INK = (246, 239, 224), (230, 211, 168), (43, 33, 24)
_RED, _BLUE = (181, 72, 47), (47, 85, 151)
_FACES = {LIGHT: ((255, 250, 240), _BLUE), DARK: ((35, 37, 46), (240, 228, 200))}  # A piece, and its mark.


def render_mode_of(mode: object) -> str | None:
    """`mode`, checked."""
    return None if mode is None else one_of(mode, "render_mode", RENDER_MODES)


def render(state: State, mode: str | None) -> str | Image | None:
    """The board as text, printed, or as pixels."""
    if mode == "ansi":
        return str(state)
    if mode == "rgb_array":
        return _picture(state)
    if mode == "human":
        print(state, end="\n\n")
    else:
        warnings.warn(f"there is nothing to render: set render_mode to one of {', '.join(RENDER_MODES)}", stacklevel=3)
    return None


def _picture(state: State) -> Image:
    """Beside each side lie its waiting pieces (left), its dice on its turn (middle) and its pieces home (right)."""
    variant = state.variant
    image = _empty_board(variant).copy()
    height, width, _ = image.shape
    for place, (side, square) in occupants(variant, state.pieces(LIGHT), state.pieces(DARK)).items():
        _piece(image, *_centre(place), 17, side)
        _disc(image, *_centre(place), 8 if returning(variant, side, square) else 3, _FACES[side][1])
    for side, y in ((LIGHT, _TRAY // 2), (DARK, height - _TRAY // 2)):
        for number in range(state.waiting(side)):
            _piece(image, _MARGIN + 9 + 19 * number, y, 9, side)
        for number in range(state.home(side)):
            _piece(image, width - _MARGIN - 9 - 19 * number, y, 9, side)
        if side is state.turn and state.roll is not None:
            for number in range(4):
                x = width // 2 - 27 + 18 * number
                _disc(image, x, y, 6, _RED)
                _disc(image, x, y, 4.5, _RED if number < state.roll else _PAPER)
    return image


@functools.lru_cache(maxsize=8)
def _empty_board(variant: Variant) -> Image:
    board, half = tiles(variant), _TILE // 2
    columns = max(x for x, _ in board) + 1
    image = np.full((3 * _TILE + 2 * _TRAY, columns * _TILE + 2 * _MARGIN, 3), _PAPER, np.uint8)
    for place, rosette in board.items():
        x, y = _centre(place)
        image[y - half - 1 : y + half + 1, x - half - 1 : x + half + 1] = _INK
        image[y - half + 1 : y + half - 1, x - half + 1 : x + half - 1] = _SAND
        for petal in range(8 * rosette):
            angle = petal * np.pi / 4
            _disc(image, x + 16 * np.cos(angle), y + 16 * np.sin(angle), 5.5, (_RED, _BLUE)[petal % 2])
    return image


def _centre(place: Cell) -> tuple[int, int]:
    return _MARGIN + place[0] * _TILE + _TILE // 2, _TRAY + place[1] * _TILE + _TILE // 2


def _piece(image: Image, x: float, y: float, radius: float, side: Side) -> None:
    _disc(image, x, y, radius, _INK)
    _disc(image, x, y, radius - 1.5, _FACES[side][0])


def _disc(image: Image, x: float, y: float, radius: float, colour: Colour) -> None:
    """Paints a disc with a smooth edge."""
    box = np.s_[int(y - radius) : int(y + radius) + 1, int(x - radius) : int(x + radius) + 1]
    rows, columns = np.ogrid[box]
    cover = np.clip(radius + 0.5 - np.hypot(rows + 0.5 - y, columns + 0.5 - x), 0, 1)[..., None]
    image[box] = np.rint(image[box] * (1 - cover) + np.multiply(colour, cover))
