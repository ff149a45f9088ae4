"""`ur verify`: checks the dice of an online game."""

import click

from ..errors import UrError
from ..records.verify import verify
from ..support.text import printable
from ._records import load_game


@click.command()
@click.argument("file", type=click.Path(allow_dash=True))
def command(file: str) -> None:
    """Check every roll in the record of an online game.

    Each roll must follow from both players' secrets, and each secret must match its commitment. This shows that the
    record is consistent, not who made it. A FILE of - is standard input.

    \b
      ur verify game.ur
    """
    name = printable(file)
    try:
        game = load_game(file)
        rolls = verify(game)
    except UrError as error:
        raise UrError(f"{name}: {str(error).removeprefix(f'{name}: ')}") from None
    if rolls:
        counted = "1 roll" if rolls == 1 else f"{rolls} rolls"
        click.echo(f"Verified {counted}: every secret matches its commitment and gives the recorded roll.")
    elif game.over:
        click.echo("Verified 0 rolls: the game ended before the first.")
    else:
        raise UrError(f"{name}: the record has no roll to check, and no result")
    click.echo(f"Result: {game.result}.")
