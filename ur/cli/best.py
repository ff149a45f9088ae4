"""`ur best`: advice for someone at a real board."""

from typing import Any

import click

from ..console.output import ranked_moves
from ._answers import answer
from ._position import position_options


@click.command()
@position_options
@click.option("--selective", is_flag=True, help="Give only the move, by the far quicker selective search.")
@click.option("--why", is_flag=True, help="Say why the best move beats the next.")
def command(**options: Any) -> None:
    """Rank the moves of a position, in words.

    \b
    Give the POSITION in notation, or piece by piece:
      ur best finkel 2,8+1/5 light 3
      ur best --me 2,8 --them 5 --my-home 1 --roll 3
    """
    if options["why"] and options["selective"]:
        raise click.UsageError("--why needs the moves' win chances, which --selective does not find")
    answer(ranked_moves, move_suffices=not options["why"], **options)
