"""`ur train`: a new network for the learned evaluator."""

import shlex

import click

from .._files import check_writable
from ..errors import UrError
from ..evaluation.net import SUFFIX
from ..games.agents import agent
from ..games.regret import regret
from ..training._train import DEFAULT_DECISIONS, train
from ..variant import Variant
from ._options import VariantType
from ._progress import progress_bar


@click.command()
@click.argument("variant", type=VariantType(), default="finkel")
@click.option("--output", "-o", help=f"Where to save the network. By default VARIANT{SUFFIX}, in this folder.")
@click.option("--seed", type=int, default=1, show_default=True, help="The same seed gives the same weights.")
@click.option("--decisions", type=int, default=DEFAULT_DECISIONS, show_default=True, help="How many to learn from.")
def command(variant: Variant, output: str | None, seed: int, decisions: int) -> None:
    """Train a network for a variant, from its exact solution.

    VARIANT is a preset with any changes, as in finkel,pieces=4. It is solved first if need be.
    """
    output = variant.name + SUFFIX if output is None else output
    if not output.lower().endswith(SUFFIX):
        raise UrError(f"the file's name must end in {SUFFIX}, by which --evaluator knows a network")
    check_writable(output)
    with progress_bar(f"Training for {variant}") as progress:
        net = train(variant, seed=seed, decisions=decisions, progress=progress)
    net.save(output)
    name = click.format_filename(output)
    click.echo(f"Saved {name}. Use it with --evaluator {shlex.quote(name)}, or evaluator=ur.Net.load({name!r}).")
    click.echo(f"At depth 1 it loses {regret(agent(evaluator=net, depth=1), variant)}.")
