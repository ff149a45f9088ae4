"""`ur engine`: the engine for programs in any language."""

import sys

import click

from ..protocol import replies


@click.command()
def command() -> None:
    """Answer JSON requests from another program, one a line.

    \b
    It reads standard input until that ends. Try:
      {"command": "hello"}
      {"command": "best", "position": "finkel 2,8/5 light", "roll": 3}
    """
    for reply in replies(sys.stdin.buffer):
        click.echo(reply)
