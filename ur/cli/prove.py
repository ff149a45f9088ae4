"""`ur prove`: proven margins for networks that lack them."""

import click

from ..console.progress import progress_bar
from ..evaluation.net import Net, check_can_hold_margins
from ..exact.margins import PROVEN_DEPTH, proven
from ..support.text import without_controls
from ._outputs import NETWORK, check_output


@click.command()
@click.argument("files", nargs=-1, required=True)
def command(files: tuple[str, ...]) -> None:
    """Prove the margins of networks, which makes their searches faster.

    Each of the .urnet FILES is rewritten with the same weights, and gives the same moves and values. `ur train` does
    this by itself. It takes 16 bytes of memory for each position of the game.
    """
    nets = {path: Net.load(path) for path in files}
    for path, net in nets.items():
        check_can_hold_margins(net)
        check_output(path, NETWORK)
    for path, net in nets.items():
        with progress_bar(f"Proving margins for {net.variant}") as progress:
            proven(net, progress).save(path)
        click.echo(f"Saved {without_controls(path)}, with margins for depths up to {PROVEN_DEPTH}.")
