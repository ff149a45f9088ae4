"""What `ur best` and `ur analyse` share: reading a position from the command line, and ranking its moves."""

import json
from collections.abc import Callable
from typing import Any

import click

from ..draw import text_board
from ..errors import UrError
from ..evaluation.choice import Choice
from ..evaluation.evaluator import EvaluatorLike
from ..records import read_position
from ..rules import Move, Side, State, Variant, as_decision
from ..rules.notation import read_squares
from ..rules.words import describe
from ..search.engine import MAX_DEPTH, Engine
from ..search.evaluators import name_for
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
    click.option("--side", type=click.Choice(["light", "dark"], False), help="Yours: light (column A) or dark (C)."),
    click.option("--roll", "-r", type=int, help="Your roll. Without one, every roll is answered."),
    click.option("--variant", "-v", type=VariantType(), help=VARIANT_HELP),
    click.option("--depth", "-d", type=int, help=f"Moves to look ahead, 1 to {MAX_DEPTH}. By default 5."),
    click.option("--seconds", type=float, help="Search each roll for this long."),
    evaluator_option,
    click.option("--json", "as_json", is_flag=True, help="Print JSON."),
)


def answer(
    show: Callable[[State, list[Choice]], list[str]],
    *,
    depth: int | None,
    seconds: float | None,
    evaluator: EvaluatorLike,
    as_json: bool,
    selective: bool = False,
    **where: Any,
) -> None:
    """Ranks the moves of each roll in question, and prints JSON, or the board and the lines that `show` gives."""
    state = _read(**where)
    variant, engine = state.variant, Engine(evaluator)
    chances = dict(enumerate(variant.roll_chances))
    rolls = [roll for roll, chance in chances.items() if chance] if state.roll is None else [state.roll]
    if selective:
        moves = {roll: engine.best_move(state, depth, seconds=seconds, roll=roll, selective=True) for roll in rolls}
        _echo_moves(state, moves, name_for(evaluator, variant), as_json)
        return
    ranked, depths = {}, {}
    for roll in rolls:
        ranked[roll] = engine.analyse(as_decision(state, roll), depth, seconds=seconds)
        depths[roll] = engine.stats.depth
    win_chance = sum(ranked[roll][0].win_chance * (chances[roll] if state.roll is None else 1) for roll in rolls)
    name = name_for(evaluator, variant)
    if as_json:
        answers = [
            {"roll": roll, "chance": chances[roll], "depth": depths[roll] or None, **_ranking_json(ranked[roll])}
            for roll in rolls
        ]
        summary = {"position": state.notation(), "evaluator": name, "win_chance": win_chance}
        click.echo(json.dumps(summary | ({"rolls": answers} if state.roll is None else answers[0])))
        return
    _echo_board(state)
    for roll in rolls:
        click.echo(f"\nRoll {roll}" + f" (chance {chances[roll]:.2%})" * (state.roll is None) + ":")
        click.echo("\n".join(show(state.with_roll(roll), ranked[roll])))
    method = f"{name}, depth {min(depths.values())}" if any(depths.values()) else "perfect play"
    click.echo(f"\nYour chance of winning{' before the roll' * (state.roll is None)}: {win_chance:.2%} ({method}).")


def _echo_board(state: State) -> None:
    click.echo(text_board(state, numbers=state.turn))
    click.echo(
        f"\n{state.notation()}: you are {state.turn} ({state.turn.name[0]}), and the squares are numbered for you."
    )


def _echo_moves(state: State, moves: dict[int, Move], evaluator: str, as_json: bool) -> None:
    """The choices of a selective search, which has no values to give."""
    if as_json:
        answers = [{"roll": roll, "best": str(move)} for roll, move in moves.items()]
        summary = {"position": state.notation(), "evaluator": evaluator, "selective": True}
        click.echo(json.dumps(summary | ({"rolls": answers} if state.roll is None else answers[0])))
        return
    _echo_board(state)
    click.echo()
    for roll, move in moves.items():
        click.echo(f"Roll {roll}: {describe(state.with_roll(roll), move)}")
    click.echo(f"\nBy a selective search with {evaluator}, which gives no win chances.")


def _ranking_json(choices: list[Choice]) -> dict[str, Any]:
    return {"best": str(choices[0].move), "moves": [choice.as_dict() for choice in choices]}


def _read(position: tuple[str, ...], roll: int | None, variant: Variant | None, **pieces: Any) -> State:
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
            raise UrError(f"{error} (you are light, entering in column A, unless --side says otherwise)") from None
        raise
