"""Solving for a command: with a word beforehand if it is costly, and a progress bar."""

import click

from ..errors import UrError
from ..rules import Variant
from ..solver import Solution, on_demand
from ..solver.on_demand import Progress, Wait
from ..support import memory
from .progress import progress_bar


def announce(variant: Variant, instead: str, precision: str = "single") -> None:
    """Says so if the solve will take minutes or gigabytes. `instead` is the way round it."""
    from ..solver.kernels.run import memory_needed

    size, slow = memory_needed(variant, precision), on_demand.wait_for(variant) is Wait.MINUTES
    if (slow or size >= 10**9) and size <= memory.available():
        cost = f"{memory.size_in_words(size)} of memory"
        if slow:
            cost += " and may take minutes"
        click.echo(f"Solving {variant} needs {cost}. Ctrl-C stops it; {instead}.", err=True)


def attempt_with_bar(variant: Variant, wait: Wait, progress: Progress | None) -> Solution | None:
    """The commands' provider of solutions. A caller that waits longer than a moment sees the progress."""
    if progress or wait <= Wait.MOMENT:
        return on_demand.attempt(variant, wait, progress)
    with progress_bar(f"Solving {variant}, once") as bar:
        return on_demand.attempt(variant, wait, bar)


def solved(variant: Variant, instead: str) -> Solution:
    """The solution, however long it takes. `instead` is the way round it."""
    if on_demand.find(variant) is None:
        announce(variant, instead)
    with progress_bar(f"Solving {variant}, once") as progress:
        try:
            return on_demand.require(variant, Wait.MINUTES, progress=progress)
        except UrError as error:
            raise UrError(f"{error}; {instead}") from None
