"""Questions for whoever is at the keyboard."""

import sys

import click

from ..support.text import printable, without_marks


def ask(prompt: str) -> str:
    """A line from the player. Raises EOFError or KeyboardInterrupt when the player leaves."""
    try:
        answer = input(prompt)
    except (EOFError, KeyboardInterrupt):
        click.echo()
        raise
    if not sys.stdin.isatty():
        click.echo(printable(answer))
    return without_marks(answer).strip()


def confirm(question: str, *, default: bool) -> bool:
    """A yes or a no, asked until it is one."""
    while True:
        answer = ask(f"{question} [{'Y/n' if default else 'y/N'}] ").lower()
        if answer in ("", "y", "yes", "n", "no", "q", "quit"):
            return answer.startswith("y") if answer else default
