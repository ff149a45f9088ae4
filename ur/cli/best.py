"""`ur best`: advice for someone at a real board."""

from typing import Any

import click

from ._position import answer, in_words, position_options


@click.command()
@position_options
def command(**options: Any) -> None:
    """Rank the moves of a position, in words.

    \b
    Give the POSITION in notation, or piece by piece:
      ur best finkel 2,8+1/5 light 3
      ur best --me 2,8 --them 5 --my-home 1 --roll 3
    """
    answer(in_words, **options)
