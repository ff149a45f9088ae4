"""`ur analyse`: the figures behind each move, and how the search came to them."""

import json
from itertools import pairwise
from typing import Any

import click

from ..display.formatting import FORMAT_VERSION, percentage
from ..display.tables import text_lines
from ..evaluation.choice import Choice
from ..evaluation.evaluator import EvaluatorLike
from ..reviews.facts import hit_chances
from ..reviews.judge import Judge
from ..rules import State, as_decision
from ..search.engine import analyse, limits
from ..search.evaluators import name_for
from ..search.judging import how_to_solve
from ..search.nodes import tree
from ..solver.on_demand import Wait, at_hand
from ._answers import answer, echo_board, ranking_json, rolls_in_question
from ._options import read_depths
from ._position import position_options, read_state


def _table(state: State, choices: list[Choice]) -> list[str]:
    rows = [["move", "wins", "loss", "then can be hit on"]]
    for move, chance in choices:
        risks = hit_chances(state.play(move), state.turn)
        exposed = ", ".join(f"{square} ({percentage(risk)})" for square, risk in risks.items()) or "-"
        if move.extra_roll:
            exposed += " (rolls again first)"
        rows.append([str(move), percentage(chance, 3), f"{100 * (choices[0].win_chance - chance):.3f}", exposed])
    return [f"  {line}" for line in text_lines(rows, left=(0, 3))]


def _echo_tree(state: State, depth: int, evaluator: EvaluatorLike, as_json: bool) -> None:
    root, name = tree(state, depth, evaluator), name_for(evaluator, state.variant)
    if as_json:
        click.echo(json.dumps({"evaluator": name, **root.as_dict(levels=4 if state.roll is None else 3)}))
        return
    echo_board(state)
    for node in root.children if state.roll is None else [root]:
        click.echo(f"\n{node}")
    click.echo(f"\nEach chance is {state.turn}'s, by {name}. A reply counts its own side's squares.")


def _echo_depths(state: State, depths: list[int], evaluator: EvaluatorLike, as_json: bool) -> None:
    name, answers = name_for(evaluator, state.variant), []
    solution = at_hand(state.variant, Wait.MOMENT)
    if not as_json:
        echo_board(state)
    for roll in rolls_in_question(state):
        decision = as_decision(state, roll)
        ranked: dict[int | None, list[Choice]] = {at: analyse(decision, at, evaluator=evaluator) for at in depths}
        if solution:
            ranked[None] = Judge(state.variant).analyse(decision)
        changes = {at for before, at in pairwise(ranked) if ranked[at][0].move != ranked[before][0].move}
        rows = [{"depth": at, "changed": at in changes, **ranking_json(choices)} for at, choices in ranked.items()]
        answers.append({"roll": roll, "depths": rows})
        if not as_json:
            click.echo("\n  ".join([f"\nRoll {roll}:", *_depth_lines(decision, ranked, changes)]))
    if as_json:
        summary = {"version": FORMAT_VERSION, "position": state.notation(), "evaluator": name}
        click.echo(json.dumps(summary | ({"rolls": answers} if state.roll is None else answers[0])))
    else:
        advice = "" if solution else f" Exact figures need the solution: {how_to_solve(state.variant)}."
        click.echo(f"\nEach chance is {state.turn}'s, by {name}.{advice}")


def _depth_lines(state: State, ranked: dict[int | None, list[Choice]], changes: set[int | None]) -> list[str]:
    moves = state.legal_moves()
    rows = [["depth", *map(str, moves), "best"]]
    for depth, choices in ranked.items():
        best = f"{choices[0].move} (a change)" if depth in changes else str(choices[0].move)
        rows.append([str(depth or "exact"), *(percentage(dict(choices)[move], 2) for move in moves), best])
    return text_lines(rows, left=(0, len(moves) + 1))


@click.command()
@position_options
@click.option("--tree", "as_tree", is_flag=True, help="Show each move with the best reply to every roll.")
@click.option("--depths", metavar="RANGE", help="Show each move's value by depth: 1-7, or a list such as 1,3,5-7.")
def command(
    as_tree: bool,
    depths: str | None,
    depth: int | None,
    seconds: float | None,
    evaluator: EvaluatorLike,
    as_json: bool,
    **where: Any,
) -> None:
    """Give each move's win chance, loss and risks.

    The loss is in points against the best move. The POSITION is given as for `ur best`. With --depths, the last row
    is exact if the solution is cached or takes only a moment.

    \b
      ur analyse finkel 2,8+1/5 light 3
      ur analyse finkel 2,6,9/3,7 light 2 --depths 1-7
      ur analyse finkel 2,6,9/3,7 light 2 --depth 3 --tree
    """
    if not as_tree and depths is None:
        answer(_table, depth=depth, seconds=seconds, evaluator=evaluator, as_json=as_json, **where)
        return
    if seconds is not None:
        raise click.UsageError("--tree and --depths search to fixed depths, so leave out --seconds")
    if depths is not None and (as_tree or depth is not None):
        raise click.UsageError("--depths goes with neither --tree nor --depth")
    state = read_state(**where)
    as_decision(state, rolls_in_question(state)[0])  # This refuses a finished game.
    if depths is None:
        _echo_tree(state, limits(depth, None)[0], evaluator, as_json)
    else:
        _echo_depths(state, sorted({limits(each, None)[0] for each in read_depths(depths)}), evaluator, as_json)
