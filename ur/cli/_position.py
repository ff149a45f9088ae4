"""The options of `ur best` and `ur analyse`, and the position that they give."""

from typing import Any

import click

from ..errors import UrError
from ..records import read_position
from ..rules import Side, State, Variant
from ..rules.notation import read_squares
from ..search.engine import MAX_DEPTH
from ._options import VARIANT_HELP, VariantType, evaluator_option, together


def _joined(ctx: click.Context, param: click.Parameter, lists: tuple[str, ...]) -> str | None:
    return ",".join(lists) if lists else None


# The arguments that `answer` takes.
position_options = together(
    click.argument("position", nargs=-1),
    click.option(
        "--me", multiple=True, callback=_joined, help="Your pieces on the board, as squares (2,8) or tiles (A3,B4)."
    ),
    click.option("--them", multiple=True, callback=_joined, help="The opponent's, along their own path."),
    click.option("--my-home", type=int, help="How many of your pieces are home."),
    click.option("--their-home", type=int, help="How many of theirs are."),
    click.option("--side", type=click.Choice(["light", "dark"], False), help="Yours: light (the A tiles) or dark (C)."),
    click.option("--roll", "-r", type=int, help="Your roll. Without one, every roll is answered."),
    click.option("--variant", "-v", type=VariantType(), help=VARIANT_HELP),
    click.option("--depth", "-d", type=int, help=f"Moves to look ahead, 1 to {MAX_DEPTH}. By default 5."),
    click.option("--seconds", type=float, help="Search each roll for this long."),
    evaluator_option,
    click.option("--json", "as_json", is_flag=True, help="Print JSON."),
)


def read_state(position: tuple[str, ...], roll: int | None, variant: Variant | None, **pieces: Any) -> State:
    """The position, from its notation or piece by piece."""
    given = [name for name, value in pieces.items() if value is not None]
    if not position:
        state = _from_options(variant or Variant(), **pieces)
    elif given:
        raise UrError(
            f"give the position as notation or with --{given[0].replace('_', '-')}, not both; "
            "several squares take commas, as in --me 2,8"
        )
    else:
        state = _from_notation(" ".join(position), variant)
    if roll is not None and state.roll not in (None, roll):
        raise UrError(f"the position has a roll of {state.roll}, but --roll is {roll}")
    return state if roll is None else state.with_roll(roll)


def _from_notation(text: str, variant: Variant | None) -> State:
    state = read_position(text, variant)
    if variant not in (None, state.variant):
        raise UrError(f"the position is for {state.variant}, but --variant is {variant}")
    return state


def _from_options(
    variant: Variant, me: str | None, them: str | None, my_home: int | None, their_home: int | None, side: str | None
) -> State:
    def seated(mine: Side) -> State:
        sides: dict[str, Any] = {
            f"{mine}": read_squares(variant, mine, me or ""),
            f"{mine}_home": my_home or 0,
            f"{mine.other}": read_squares(variant, mine.other, them or ""),
            f"{mine.other}_home": their_home or 0,
        }
        return State(variant, turn=mine, **sides)

    try:
        return seated(Side(side or "light"))
    except UrError as error:
        if side is None:
            raise UrError(f"{error} (you are light, entering on the A tiles, unless --side says otherwise)") from None
        raise
