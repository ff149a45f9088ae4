"""Where tiles and pieces lie when the board is drawn across: column A on top, and row 1 on the left."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..errors import UrError
from ..rules import PASS, Move, Side, State, Variant, as_side
from ..support.checks import checked_text, integer, shown
from ..support.naming import public
from ..support.text import printable

Cell = tuple[int, int]  # (x, y), from the top left tile

ROSETTE, SAFE = "*", "#"  # As text shows them.


@public("ur.draw")
class Arrow(NamedTuple):
    """A move to draw.

    Attributes
    ----------
    side : Side
        Whose path the squares are on.
    src, dst : int
        The squares at its tail and its tip. 0 and home lie beside the board.
    colour : str
        A CSS colour, green by default.

    Examples
    --------
    >>> picture = ur.draw.svg_board(ur.State(), arrows=[ur.draw.Arrow(ur.DARK, 0, 4, "crimson")])
    """

    side: Side
    src: int
    dst: int
    colour: str = "#15803d"


def cell(variant: Variant, side: Side, square: int) -> Cell:
    """The cell of `side`'s `square`. Those of 0 and of home lie beside the board."""
    name = variant._cell(side, integer(square, "a square on this path", 0, variant.length + 1))
    return int(name[1:]) - 1, "ABC".index(name[0])


def tiles(variant: Variant) -> dict[Cell, str]:
    """Every tile of the board, with its marks: ROSETTE, SAFE, both or neither."""
    marked = {ROSETTE: variant.rosettes, SAFE: variant.safe_squares}
    return {
        cell(variant, side, square): "".join(mark for mark in marked if square in marked[mark])
        for side in Side
        for square in range(1, variant.length + 1)
    }


def position(
    given: State | Variant | str, light: Sequence[int | str] | None, dark: Sequence[int | str] | None
) -> State:
    """What a drawing function is to draw: a state, or a variant with lists as `State` takes and checks them."""
    if not isinstance(given, State):
        return State(given, light=light, dark=dark)  # type: ignore[arg-type]
    if light is not None or dark is not None:
        raise UrError("a State has its own pieces: give light and dark only with a variant")
    return given


def checked_arrows(arrows: Iterable[Arrow | Move], given: State | Variant | str) -> list[Arrow]:
    """A move becomes an arrow of the side whose turn it is in the state `given`. A pass has none."""
    if not isinstance(arrows, Iterable):
        raise UrError(f"arrows must be a list, not {shown(arrows)}")
    checked = []
    for arrow in arrows:
        if isinstance(arrow, Move) and isinstance(given, State):
            if arrow != PASS:
                checked.append(Arrow(given.turn, arrow.src, arrow.dst))
        elif isinstance(arrow, tuple | list) and len(arrow) == len(Arrow._fields):
            side, src, dst, colour = arrow
            checked.append(Arrow(as_side(side), src, dst, printable(checked_text(colour, "an arrow's colour"))))
        else:
            raise UrError(f"an arrow is a ur.draw.Arrow(side, src, dst), or with a State a Move, not {shown(arrow)}")
    return checked


def occupants(state: State) -> dict[Cell, tuple[Side, int]]:
    """The side and square of the piece on each occupied tile."""
    return {cell(state.variant, side, square): (side, square) for side in Side for square in state.squares(side)}


def tally(state: State, side: Side) -> str:
    """The pieces of a side that are off the board, in words."""
    return f"{side}: {state.waiting(side)} waiting, {state.home(side)} home"


def returning(variant: Variant, side: Side, square: int) -> bool:
    """Whether `square` is the second visit to its tile, on a path that crosses itself."""
    return any(cell(variant, side, earlier) == cell(variant, side, square) for earlier in range(1, square))


def square_numbers(variant: Variant, side: Side) -> dict[Cell, str]:
    """The label of each tile on `side`'s path: its square, or both of them."""
    squares: dict[Cell, list[str]] = {}
    for square in range(1, variant.length + 1):
        squares.setdefault(cell(variant, side, square), []).append(str(square))
    return {place: "/".join(labels) for place, labels in squares.items()}
