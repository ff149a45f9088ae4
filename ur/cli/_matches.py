"""What `ur match` and `ur tournament` share."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

import click

from ..arena.results import MatchError
from ..arena.sampling import MAX_PLIES
from ..terminal.progress import progress_bar
from ._options import variant_option

Command = TypeVar("Command", bound=Callable[..., None])

seed_option = click.option("--seed", type=int, help="Fixes the dice and the agents' choices. By default a fresh one.")
workers_option = click.option(
    "--workers", type=int, help="Threads that play. By default one a core, but one alone for code of your own."
)

_OPTIONS = (
    variant_option,
    click.option("--games", "-n", type=int, default=1000, show_default=True, help="Games in a match."),
    seed_option,
    click.option("--no-loss", is_flag=True, help="Do not score moves by the cached solution, which takes time."),
    click.option("--max-plies", type=int, default=MAX_PLIES, show_default=True, help="Where a game is cut short."),
    workers_option,
    click.option("--json", "as_json", is_flag=True, help="Print JSON."),
)


def match_options(command: Command) -> Command:
    """Gives a command the options that `play` takes."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def play(run: Callable[..., Any], *, as_json: bool, no_loss: bool, **options: Any) -> None:
    """Runs `run` and prints its result. If an agent fails, it prints the position and the games so far."""

    def show(result: Any) -> None:
        click.echo(json.dumps(result._as_json()) if as_json else result)

    try:
        with progress_bar("Playing") as progress:
            result = run(solution=False if no_loss else None, progress=progress, **options)
    except MatchError as error:
        for match in (*error.earlier, error.result):
            show(match)
            click.echo(err=True)
        click.echo(f"{error.state}\n", err=True)
        raise
    show(result)
