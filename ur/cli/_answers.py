"""What `ur best` and `ur analyse` share: ranking the moves of a position, and printing them."""

import json
from collections.abc import Callable
from typing import Any

import click

from ..display.formatting import percentage
from ..draw import text_board
from ..evaluation.choice import Choice
from ..evaluation.evaluator import EvaluatorLike
from ..reviews.explanations import explanation, wrapped
from ..reviews.judge import Judge
from ..rules import Move, State, as_decision
from ..rules.words import describe
from ..search.engine import Engine
from ..search.evaluators import checked, name_for
from ..search.judging import how_to_solve
from ..solver.on_demand import Wait, at_hand
from ._position import read_state


def answer(
    show: Callable[[State, list[Choice]], list[str]],
    *,
    depth: int | None,
    seconds: float | None,
    evaluator: EvaluatorLike,
    as_json: bool,
    selective: bool = False,
    why: bool = False,
    move_suffices: bool = False,
    **where: Any,
) -> None:
    """Ranks the moves of each roll in question, and prints JSON, or the board and the lines that `show` gives.

    If the `move_suffices`, perfect play answers with that alone where it has no table.
    """
    state = read_state(**where)
    variant, engine = state.variant, Engine(evaluator)
    chances = dict(enumerate(variant.roll_chances))
    rolls = rolls_in_question(state)
    perfect = checked(evaluator) == "perfect"
    if selective or (move_suffices and perfect and not at_hand(variant, Wait.NONE)):
        moves = {roll: engine.best_move(state, depth, seconds=seconds, roll=roll, selective=True) for roll in rolls}
        _echo_moves(state, moves, name_for(evaluator, variant), selective, as_json)
        return
    ranked, depths = {}, {}
    for roll in rolls:
        ranked[roll] = engine.analyse(as_decision(state, roll), depth, seconds=seconds)
        depths[roll] = engine.stats.depth
        if perfect:  # In a near-tie, the table alone may put another move first.
            ranked[roll] = Judge(variant, evaluator).analyse(as_decision(state, roll))
    win_chance = sum(ranked[roll][0].win_chance * (chances[roll] if state.roll is None else 1) for roll in rolls)
    name = name_for(evaluator, variant)
    whys = {}
    for roll in rolls if why else ():
        judge = Judge(variant, name if evaluator is None else evaluator, depths[roll] or None)
        whys[roll] = explanation(state.with_roll(roll), ranked[roll], None, judge)
    if as_json:
        answers = [
            {"roll": roll, "chance": chances[roll], "depth": depths[roll] or None, **ranking_json(ranked[roll])}
            | ({"why": whys[roll].as_dict()} if why else {})
            for roll in rolls
        ]
        summary = {"position": state.notation(), "evaluator": name, "win_chance": win_chance}
        click.echo(json.dumps(summary | ({"rolls": answers} if state.roll is None else answers[0])))
        return
    echo_board(state)
    for roll in rolls:
        odds = f" (chance {percentage(chances[roll], 2)})" if state.roll is None else ""
        click.echo(f"\nRoll {roll}{odds}:")
        click.echo("\n".join(show(state.with_roll(roll), ranked[roll])))
        if why and whys[roll].other:
            click.echo(f"\n{wrapped(whys[roll].text, '  ')}")
    method = f"{name}, depth {min(depths.values())}" if any(depths.values()) else "perfect play"
    when = " before the roll" if state.roll is None else ""
    click.echo(f"\nYour chance of winning{when}: {percentage(win_chance, 2)} ({method}).")


def rolls_in_question(state: State) -> list[int]:
    """The state's roll, or else every one that the dice can give."""
    return list(state.variant._rolls) if state.roll is None else [state.roll]


def echo_board(state: State) -> None:
    click.echo(text_board(state, numbers=state.turn))
    click.echo(
        f"\n{state.notation()}: you are {state.turn} ({state.turn.name[0]}), and the squares are numbered for you."
    )


def _echo_moves(state: State, moves: dict[int, Move], evaluator: str, selective: bool, as_json: bool) -> None:
    """The choices of a selective search, or of perfect play with no table. Neither has values to give."""
    if as_json:
        answers = [{"roll": roll, "best": str(move)} for roll, move in moves.items()]
        summary = {"position": state.notation(), "evaluator": evaluator, "selective": selective}
        click.echo(json.dumps(summary | ({"rolls": answers} if state.roll is None else answers[0])))
        return
    echo_board(state)
    click.echo()
    for roll, move in moves.items():
        click.echo(f"Roll {roll}: {describe(state.with_roll(roll), move)}")
    if selective:
        click.echo(f"\nBy a selective search with {evaluator}, which gives no win chances.")
    else:
        click.echo(f"\nBy perfect play. Its win chances need the solution: {how_to_solve(state.variant)}.")


def ranking_json(choices: list[Choice]) -> dict[str, Any]:
    return {"best": str(choices[0].move), "moves": [choice.as_dict() for choice in choices]}
