"""`ur prove`: proven margins for networks that lack them, and the corrections that make a preset's play perfect."""

import click

from ..console.progress import progress_bar
from ..errors import UrError
from ..evaluation import corrections
from ..evaluation.net import Net, check_can_hold_margins
from ..exact import corrections as proofs
from ..exact.margins import PROVEN_DEPTH, proven
from ..rules import Variant
from ..solver import Solution, solve
from ..support.files import atomic_write
from ..support.memory import size_in_words
from ..support.text import plural, without_controls
from ._outputs import CORRECTIONS, NETWORK, check_output


@click.command()
@click.argument("files", nargs=-1)
@click.option("--perfect", "preset", metavar="PRESET", help="Make the file by which this preset is played perfectly.")
@click.option("--output", "-o", metavar="FILE", help="Where to save that file. By default it replaces the package's.")
@click.option("--check", is_flag=True, help="Test the package's file against a new solve, and make nothing.")
@click.option(
    "--decisions",
    type=click.IntRange(1),
    default=10_000_000,
    show_default=True,
    help="How many random decisions --check also puts to ur.perfect_move itself.",
)
def command(files: tuple[str, ...], preset: str | None, output: str | None, check: bool, decisions: int) -> None:
    """Prove the margins of networks, or perfect play under a preset.

    Each of the .urnet FILES is rewritten with margins, which make its searches faster, and give the same moves and
    values. `ur train` does this by itself. It takes 24 bytes of memory for each position of the game, and --perfect
    from 20 to 28.

    \b
      ur prove my.urnet
      ur prove --perfect quick --check
    """
    if bool(files) == (preset is not None) or (files and (check or output is not None)):
        raise click.UsageError("give either the FILES of networks, or --perfect PRESET with its options")
    if check and output is not None:
        raise click.UsageError("--check writes no file, so it takes no --output")
    if preset is None:
        _prove_margins(files)
        return
    variant = Variant.named(preset)
    if variant not in Variant.presets():
        raise UrError(f"{variant} is no preset: choose from {', '.join(map(str, Variant.presets()))}")
    if check:
        _check(variant, decisions)
    else:
        _make(variant, corrections.shipped_path(variant) if output is None else output)


def _prove_margins(files: tuple[str, ...]) -> None:
    nets = {path: Net.load(path) for path in files}
    for path, net in nets.items():
        check_can_hold_margins(net)
        check_output(path, NETWORK)
    for path, net in nets.items():
        with progress_bar(f"Proving margins for {net.variant}") as progress:
            proven(net, progress).save(path)
        click.echo(f"Saved {without_controls(path)}, with margins for depths up to {PROVEN_DEPTH}.")


def _solved(preset: Variant) -> Solution:
    proofs.require_memory(preset)
    with progress_bar(f"Solving {preset} in double precision") as progress:
        return solve(preset, cache=False, precision="double", progress=progress)


def _make(preset: Variant, path: str) -> None:
    check_output(path, CORRECTIONS)
    solution = _solved(preset)
    with progress_bar("Listing the net's mistakes") as progress:
        data = proofs.made(solution, progress)
    with atomic_write(path) as file:
        file.write(data)
    click.echo(f"Saved {without_controls(path)}: {size_in_words(len(data))}.")


def _check(preset: Variant, decisions: int) -> None:
    body, solution = corrections.load(corrections.shipped_path(preset), preset), _solved(preset)
    with progress_bar("Checking every decision") as progress:
        every = proofs.check_every_decision(solution, body, progress)
    _report("Every decision, read from the file", every)
    with progress_bar("Checking ur.perfect_move") as progress:
        sample = proofs.check_sample(solution, decisions, progress)
    _report("At random, through ur.perfect_move", sample)
    if every.mistakes or sample.mistakes:
        raise UrError(f"play is not perfect: `ur prove --perfect {preset}` makes the file again")
    click.echo(f"Play is perfect under {preset}: no move gives up more than {proofs.TOLERANCE:g} of win chance.")


def _report(title: str, found: proofs.Checked) -> None:
    counts = f"{plural(found.mistakes, 'mistake')} in {plural(found.decisions, 'decision')}"
    click.echo(f"{title}: {counts}. The largest loss is {found.worst_loss:.2g}.")
