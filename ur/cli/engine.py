"""`ur engine`: the engine for programs in any language."""

import sys

import click

from ..evaluation.evaluator import EvaluatorLike
from ..protocol import replies
from ._options import evaluator_option


@click.command()
@evaluator_option
def command(evaluator: EvaluatorLike) -> None:
    """Answer JSON requests from another program, one a line.

    \b
    Run this, and type requests until you end the input:
      ur engine
      {"command": "hello"}
      {"command": "best", "position": "finkel 2,8/5 light", "roll": 3}
      {"command": "best", "position": "finkel 2,8/5 light 3", "agent": "level:7"}
    """
    for reply in replies(sys.stdin.buffer, evaluator):
        click.echo(reply)
