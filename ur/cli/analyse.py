"""`ur analyse`: the figures behind each move."""

from typing import Any

import click

from ..display.formatting import percentage
from ..display.tables import text_lines
from ..evaluation.choice import Choice
from ..rules import State, hit_chance
from ._answers import answer
from ._position import position_options


def _table(state: State, choices: list[Choice]) -> list[str]:
    rows = [["move", "wins", "loss", "then can be hit on"]]
    for move, chance in choices:
        after = state.play(move)
        risks = {square: hit_chance(after, state.turn, square) for square in after.squares(state.turn)}
        exposed = ", ".join(f"{square} ({percentage(risk)})" for square, risk in risks.items() if risk) or "-"
        if move.extra_roll:
            exposed += " (rolls again first)"
        loss = 100 * (choices[0].win_chance - chance)
        rows.append([str(move), f"{chance:.3%}", f"{loss:.3f}", exposed])
    return [f"  {line}" for line in text_lines(rows, left=(0, 3))]


@click.command()
@position_options
def command(**options: Any) -> None:
    """Give each move's win chance, loss and risks.

    The loss is in points against the best move. The POSITION is given as for `ur best`.
    """
    answer(_table, **options)
