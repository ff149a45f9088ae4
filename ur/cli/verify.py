"""`ur verify`: checks the dice of an online game."""

import click

from ..errors import UrError
from ..games.game import Game
from ..web._verify import verify


@click.command()
@click.argument("file", type=click.Path())
def command(file: str) -> None:
    """Check every roll in the record of an online game.

    Each roll must follow from both players' secrets, and each secret must match its commitment. This shows that the
    record is consistent, not who made it.
    """
    game = Game.load(file)
    try:
        rolls = verify(game)
    except UrError as error:
        raise UrError(f"{file}: {error}") from None
    if rolls == 0:
        raise UrError(f"{file}: the record has no roll to check")
    counted = "1 roll" if rolls == 1 else f"{rolls} rolls"
    click.echo(f"Verified {counted}: every secret matches its commitment and gives the recorded roll.")
    click.echo(f"Result: {game.result}.")
