"""`ur analyse`: the figures behind each move."""

from typing import Any

import click

from ..evaluation.choice import Choice
from ..rules import State, hit_chance
from ._answers import answer
from ._position import position_options


def _table(state: State, choices: list[Choice]) -> list[str]:
    lines = ["  move      wins     loss  then can be hit on"]
    for move, chance in choices:
        after = state.play(move)
        risks = {square: hit_chance(after, state.turn, square) for square in after.squares(state.turn)}
        exposed = ", ".join(f"{square} ({risk:.0%})" for square, risk in risks.items() if risk) or "-"
        loss = 100 * (choices[0].win_chance - chance)
        lines.append(f"  {move!s:<5} {chance:8.3%} {loss:8.3f}  {exposed}" + "  (rolls again first)" * move.extra_roll)
    return lines


@click.command()
@position_options
def command(**options: Any) -> None:
    """Give each move's win chance, loss and risks.

    The loss is in points against the best move. The POSITION is given as for `ur best`.
    """
    answer(_table, **options)
