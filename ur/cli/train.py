"""`ur train`: a new network for the learned evaluator."""

import click

from ..agents import agent
from ..console.progress import progress_bar
from ..console.solving import solved
from ..errors import UrError
from ..evaluation import kept
from ..evaluation.net import SUFFIX
from ..measure.regret import regret
from ..rules import Variant
from ..search.evaluators import default_name
from ..solver import on_demand
from ..support.checks import integer
from ..support.text import as_argument, without_controls
from ..training.network import DEFAULT_DECISIONS, MAX_DECISIONS, train
from ..training.teachers import wait_for_teacher
from ._options import variant_argument
from ._outputs import NETWORK, check_output


@click.command()
@variant_argument
@click.option("--output", "-o", help=f"Where to save the network. Unless it is kept, VARIANT{SUFFIX} by default.")
@click.option("--seed", type=int, default=1, show_default=True, help="The same seed gives the same weights.")
@click.option("--decisions", type=int, default=DEFAULT_DECISIONS, show_default=True, help="How many to learn from.")
@click.option("--self-play", is_flag=True, help="Learn by playing itself, with no solution.")
@click.option("--keep", is_flag=True, help="Store it in the data folder, to serve as net where none ships.")
@click.option("--no-margins", is_flag=True, help="Do not prove the margins that make its searches faster.")
def command(
    variant: Variant, output: str | None, seed: int, decisions: int, self_play: bool, keep: bool, no_margins: bool
) -> None:
    """Train a network for a variant.

    VARIANT is a preset with any changes, as in finkel,pieces=4. It is solved first if need be. Where that is too much,
    the network learns by self-play.

    \b
      ur train finkel,dice=d6 --keep
    """
    if output is None and not keep:
        output = variant.name + SUFFIX
    if output is not None:
        if not output.lower().endswith(SUFFIX):
            raise UrError(f"the file's name must end in {SUFFIX}, by which --evaluator knows a network")
        check_output(output, NETWORK)
    integer(decisions, "decisions", 1, MAX_DECISIONS)
    solution = None
    if not self_play:
        solution = (
            solved(variant, "--self-play needs no table") if wait_for_teacher(variant) else on_demand.find(variant)
        )
    if decisions > DEFAULT_DECISIONS // (1 if solution else 3):
        how = "" if solution else " of self-play"
        click.echo(f"Learning from {decisions:,} decisions{how} takes minutes; --decisions sets fewer.", err=True)
    with progress_bar(f"Training for {variant}") as progress:
        net = train(
            variant,
            seed=seed,
            decisions=decisions,
            solution=solution or False,
            keep=keep,
            margins=not no_margins,
            progress=progress,
        )
    if output is not None:
        net.save(output)
        name = without_controls(output)
        click.echo(f"Saved {name}. Use it with --evaluator {as_argument(name)}, or evaluator=ur.Net.load({name!r}).")
    if keep:
        use = "A shipped network serves these rules first" if default_name(variant) == "net" else "It serves as net"
        click.echo(f"Kept as {without_controls(kept.path_of(variant))}. {use}, as in net:5.")
    if solution:
        click.echo(f"At depth 1 it loses {regret(agent(evaluator=net, depth=1), variant, solution=solution)}.")
