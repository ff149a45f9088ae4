"""The board in plain ASCII."""

from collections.abc import Sequence

from ..rules import DARK, LIGHT, Side, State, Variant, as_side
from .layout import occupants, position, returning, square_numbers, tally, tiles


def text_board(
    variant: State | Variant | str,
    light: Sequence[int | str] | None = None,
    dark: Sequence[int | str] | None = None,
    *,
    numbers: Side | str | None = None,
) -> str:
    """The board, with `L` and `D` for the pieces, `*` for a rosette and `#` for a safe square.

    On a path that crosses itself, `<` marks a piece on its way back.

    Parameters
    ----------
    variant, light, dark
        What to draw, as for `svg_board`: a state, or the rules and each side's pieces.
    numbers : Side or str, optional
        Each tile also shows which square it is on this side's path.

    Examples
    --------
    >>> print(ur.draw.text_board("finkel", light=[2, 8], dark=[5]))
        1   2   3   4   5   6   7   8
      +---+---+---+---+       +---+---+
    A | * |   | L |   |       | * |   |  light: 5 waiting, 0 home
      +---+---+---+---+---+---+---+---+
    B | D |   |   | *L|   |   |   |   |
      +---+---+---+---+---+---+---+---+
    C | * |   |   |   |       | * |   |  dark: 6 waiting, 0 home
      +---+---+---+---+       +---+---+
    """
    state = position(variant, light, dark)
    variant = state.variant
    board, pieces = tiles(variant), occupants(state)
    marks = dict(board)
    for place, (side, square) in pieces.items():
        marks[place] += f"{side.name[0]}<" if returning(variant, side, square) else side.name[0]
    layers = [marks] if numbers is None else [marks, square_numbers(variant, as_side(numbers))]
    width = max(3, *(len(label) for layer in layers for label in layer.values()))
    columns = range(max(x for x, _ in board) + 1)

    def line(upright: str, inside: list[str], rows: tuple[int, ...]) -> str:
        edges = [upright if any((x - dx, y) in board for dx in (0, 1) for y in rows) else " " for x in columns]
        last = upright if any((columns[-1], y) in board for y in rows) else ""
        return "".join(edge + text.center(width) for edge, text in zip(edges, inside, strict=True)) + last

    def rule(y: int) -> str:
        fill = ["-" * width if (x, y - 1) in board or (x, y) in board else "" for x in columns]
        return "  " + line("+", fill, (y - 1, y))

    notes = {0: tally(state, LIGHT), 2: tally(state, DARK)}
    lines = ["  " + line(" ", [str(x + 1) for x in columns], ())]
    for y, letter in enumerate("ABC"):
        first, *rest = (line("|", [layer.get((x, y), "") for x in columns], (y,)) for layer in layers)
        lines += [rule(y), f"{letter} {first.rstrip()}  {notes.get(y, '')}", *(f"  {text}" for text in rest)]
    return "\n".join(text.rstrip() for text in [*lines, rule(3)])
