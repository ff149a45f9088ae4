"""Progress bars, on standard error so that results can be piped."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn


class Bar:
    """Takes the fraction done, and appears at its first call."""

    def __init__(self, title: str) -> None:
        columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
        self.display = Progress(*columns, console=Console(stderr=True), redirect_stdout=False)
        self._task = self.display.add_task(title, total=1)

    def __call__(self, done: float) -> None:
        self.display.start()
        self.display.update(self._task, completed=done)

    def retitle(self, title: str) -> None:
        """Changes the words before the bar."""
        self.display.update(self._task, description=title)

    def echo(self, text: str) -> None:
        """Prints to standard output, above the bar."""
        if sys.stdout.isatty() and self.display.console.is_terminal:
            self.display.console.out(text, highlight=False)
        else:
            click.echo(text)


@contextmanager
def progress_bar(title: str) -> Iterator[Bar]:
    """A bar, which is left in place at the end."""
    bar = Bar(title)
    try:
        yield bar
    finally:
        if bar.display.live.is_started:
            bar.display.stop()
