"""What the commands on saved games share: reading the records, and writing a page about them."""

import sys
from collections.abc import Sequence

import click

from ..errors import UrError
from ..records import Game
from ..records.formats import MAX_BYTES
from ..rules import Variant
from ..support.files import write_text
from ..support.text import plural, printable
from ._options import VariantType, together
from ._outputs import PAGE, check_output

rgn_options = together(
    click.option("--variant", "-v", type=VariantType(), help="The rules, for an RGN file that does not say them."),
    click.option("--start", metavar="POSITION", help="The first position, for an RGN file that does not say it."),
)


def load_game(file: str, variant: Variant | None = None, start: str | None = None) -> Game:
    """As `Game.load`, where a `file` of - is standard input."""
    if file == "-":
        return Game.loads(sys.stdin.buffer.read(MAX_BYTES + 1), variant, start=start)
    return Game.load(file, variant, start=start)


def load_games(files: Sequence[str], variant: Variant | None, start: str | None = None) -> list[Game]:
    """The games that load. The other files are reported, and if there is no game at all the command fails."""
    games = []
    for file in files:
        try:
            games.append(load_game(file, variant, start))
        except (UrError, OSError) as error:
            echo_failure(file, error)
    if not games:
        sys.exit(1)
    if unread := len(files) - len(games):
        click.echo(f"Left out: {plural(unread, 'file')} that could not be read.", err=True)
    return games


def echo_failure(file: str, error: UrError | OSError) -> None:
    """Reports a bad file on standard error, for a command that goes on with the rest."""
    name, message = printable(file), error.strerror if isinstance(error, OSError) else str(error)
    click.echo(f"Error: {name}: {str(message).removeprefix(f'{name}: ')}", err=True)


def check_page(path: str | None) -> None:
    """Checks, before the work, the file that `--html` names."""
    if path is not None:
        check_output(path, PAGE)


def write_page(path: str, html: str) -> None:
    """Writes the page, and says so on standard error."""
    write_text(path, html)
    click.echo(f"Wrote {printable(path)}.", err=True)
