"""What `ur match` and `ur tournament` share."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from ..agents.sampling import DEFAULT_MAX_PLIES
from ..console.agents import agents_for
from ..console.progress import progress_bar
from ..matches import interrupts
from ..matches.match import SequentialProgress
from ..matches.results import MatchError, MatchResult, cautions, evidence
from ..rules import Variant
from ._match_files import prepare_folder, read_starts, save_games
from ._options import VARIANT_HELP, VariantType, together, workers_option

# The options that `play` takes.
match_options = together(
    click.option("--variant", "-v", type=VariantType(), help=f"{VARIANT_HELP} By default the start's, or finkel."),
    click.option("--start", metavar="POSITION|FILE", help="Begin from this position, or from each line of a file."),
    click.option("--games", "-n", type=int, default=1000, show_default=True, help="Games in a match."),
    click.option("--seed", type=int, help="Fixes the dice and the agents' choices. By default a fresh one."),
    click.option("--no-loss", is_flag=True, help="Do not score moves by the cached solution, which takes time."),
    click.option(
        "--max-plies", type=int, default=DEFAULT_MAX_PLIES, show_default=True, help="Where a game is cut short."
    ),
    workers_option,
    click.option(
        "--save", metavar="FOLDER", type=click.Path(file_okay=False, path_type=Path), help="Keep every game here."
    ),
    click.option("--json", "as_json", is_flag=True, help="Print JSON."),
)


def play(
    run: Callable[..., Any],
    names: Sequence[str],
    partial_json: Callable[[Sequence[MatchResult]], Any],
    *,
    numbered: bool = False,
    variant: Variant | None,
    start: str | None,
    save: Path | None,
    as_json: bool,
    no_loss: bool,
    **options: Any,
) -> None:
    """Runs `run` on the agents with these `names`, and prints its result, or after a Ctrl-C or a failure, that so far.

    `partial_json` gives the command's JSON for the matches that a Ctrl-C leaves. `numbered` is for several matches.
    """

    def show(result: Any, **marks: bool) -> None:
        click.echo(json.dumps(result.as_dict() | marks) if as_json else result)

    def advance(done: float) -> None:
        if isinstance(done, SequentialProgress):
            bar.retitle(f"Playing: {evidence(done.llr)}")
        bar(done)

    starts = None if start is None else read_starts(start, variant)
    options |= {"start": starts, "records": save is not None}
    agents = agents_for(names, starts[0].variant if starts else variant or Variant(), options["workers"])
    if save is not None:
        prepare_folder(save)
    matches: Sequence[MatchResult] = ()
    try:
        with progress_bar("Playing") as bar:
            result = run(agents, variant, solution=False if no_loss else None, progress=advance, **options)
        matches = result.matches if numbered else [result]
        show(result)
        if as_json:  # Otherwise the report says it.
            for line in cautions(matches):
                click.echo(line, err=True)
    except KeyboardInterrupt as interrupt:
        matches = matches or interrupts.kept(interrupt)
        if matches and as_json:
            click.echo(json.dumps(partial_json(matches) | {"partial": True}))
        elif matches:
            click.echo("Partial results: the games that were finished before the interrupt.")
            click.echo("".join(f"\n{match}\n" for match in matches), nl=False)
        raise
    except MatchError as error:
        matches = [*error.earlier, error.result]
        for match in error.earlier:
            show(match)
            click.echo(err=True)
        show(error.result, partial=True)
        click.echo(f"\n{error.state}\n", err=True)
        raise
    finally:
        if save is not None:
            save_games(matches, save, numbered)
