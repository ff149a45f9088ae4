"""What `ur match` and `ur tournament` share."""

import json
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from ..arena import interrupts
from ..arena.results import MatchError, MatchResult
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


def play(
    run: Callable[..., Any],
    partial_json: Callable[[Sequence[MatchResult]], Any],
    *,
    as_json: bool,
    no_loss: bool,
    **options: Any,
) -> None:
    """Runs `run` and prints its result. After a Ctrl-C or an agent's failure, it prints the games so far.

    `partial_json` gives the command's JSON for the matches that a Ctrl-C leaves.
    """

    def show(result: Any, **marks: bool) -> None:
        click.echo(json.dumps(result._as_json() | marks) if as_json else result)

    try:
        with progress_bar("Playing") as progress:
            result = run(solution=False if no_loss else None, progress=progress, **options)
    except KeyboardInterrupt as interrupt:
        matches = interrupts.kept(interrupt)
        if matches and as_json:
            click.echo(json.dumps(partial_json(matches) | {"partial": True}))
        elif matches:
            click.echo("Partial results: the games that were finished before the interrupt.")
            click.echo("".join(f"\n{match}\n" for match in matches), nl=False)
        raise
    except MatchError as error:
        for match in error.earlier:
            show(match)
            click.echo(err=True)
        show(error.result, partial=True)
        click.echo(f"\n{error.state}\n", err=True)
        raise
    show(result)
