"""Where tiles and pieces lie when the board is drawn across: column A on top, and row 1 on the left."""

from collections.abc import Sequence

from ..rules import DARK, LIGHT, Side, State, Variant
from ..support.checks import integer

Cell = tuple[int, int]  # (x, y), from the top left tile


def cell(variant: Variant, side: Side, square: int) -> Cell:
    """The cell of `side`'s `square`. Those of 0 and of home lie beside the board."""
    name = variant._cell(side, integer(square, "a square on this path", 0, variant.length + 1))
    return int(name[1:]) - 1, "ABC".index(name[0])


def tiles(variant: Variant) -> dict[Cell, bool]:
    """Every tile of the board, and whether it is a rosette."""
    squares = range(1, variant.length + 1)
    return {cell(variant, side, square): square in variant.rosettes for side in Side for square in squares}


def all_pieces(variant: Variant, light: Sequence[int], dark: Sequence[int]) -> tuple[Sequence[int], Sequence[int]]:
    """One number for each of light's pieces and dark's, from lists as `State` takes and checks them."""
    state = State(variant, light=light, dark=dark)
    return state.pieces(LIGHT), state.pieces(DARK)


def occupants(variant: Variant, light: Sequence[int], dark: Sequence[int]) -> dict[Cell, tuple[Side, int]]:
    """The side and square of the piece on each occupied tile."""
    return {
        cell(variant, side, square): (side, square)
        for side, squares in zip(Side, (light, dark), strict=True)
        for square in squares
        if square not in (0, variant.length + 1)
    }


def tally(variant: Variant, side: Side, squares: Sequence[int]) -> str:
    """The pieces of a side that are off the board, in words."""
    return f"{side}: {list(squares).count(0)} waiting, {list(squares).count(variant.length + 1)} home"


def returning(variant: Variant, side: Side, square: int) -> bool:
    """Whether `square` is the second visit to its tile, on a path that crosses itself."""
    return any(cell(variant, side, earlier) == cell(variant, side, square) for earlier in range(1, square))


def square_numbers(variant: Variant, side: Side) -> dict[Cell, str]:
    """The label of each tile on `side`'s path: its square, or both of them."""
    squares: dict[Cell, list[str]] = {}
    for square in range(1, variant.length + 1):
        squares.setdefault(cell(variant, side, square), []).append(str(square))
    return {place: "/".join(labels) for place, labels in squares.items()}
