"""`ur train`: a new network for the learned evaluator."""

import shlex

import click

from ..agents import agent
from ..arena.regret import regret
from ..errors import UrError
from ..evaluation.net import SUFFIX
from ..rules import Variant
from ..support.checks import integer
from ..support.text import without_controls
from ..terminal.progress import progress_bar
from ..terminal.solving import solved
from ..training.network import DEFAULT_DECISIONS, MAX_DECISIONS, train
from ._options import variant_argument
from ._outputs import NETWORK, check_output


@click.command()
@variant_argument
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
    check_output(output, NETWORK)
    integer(decisions, "decisions", 1, MAX_DECISIONS)
    solution = solved(variant, "the classic evaluator needs no training")
    if decisions > DEFAULT_DECISIONS:
        click.echo(f"Learning from {decisions:,} decisions takes minutes; --decisions sets fewer.", err=True)
    with progress_bar(f"Training for {variant}") as progress:
        net = train(variant, seed=seed, decisions=decisions, progress=progress)
    net.save(output)
    name = without_controls(output)
    click.echo(f"Saved {name}. Use it with --evaluator {shlex.quote(name)}, or evaluator=ur.Net.load({name!r}).")
    click.echo(f"At depth 1 it loses {regret(agent(evaluator=net, depth=1), variant, solution=solution)}.")
