"""The agents that a command names, once it knows the rules."""

from collections.abc import Callable, Sequence

from ..agents import RESPONSE_PREFIX, Agent
from ..agents.loading import agent_named, explaining_failures
from ..rules import Variant
from .progress import progress_bar


def agents_for(
    names: Sequence[str], variant: Variant, workers: int | None, find: Callable[[str], Agent] = agent_named
) -> list[Agent]:
    """What `find` makes of each of `names`, which may start with `best-response:`, once or more.

    All the names are read before the first response is worked out.
    """
    parts = [_without_prefixes(name) for name in names]
    found = [find(name) for name, _ in parts]
    for seat, (_, responses) in enumerate(parts):
        for _ in range(responses):
            from ..exact.responses import best_response

            with progress_bar("Working out a best response") as progress, explaining_failures([found[seat]]):
                found[seat] = best_response(found[seat], variant, workers=workers, progress=progress)
    return found


def _without_prefixes(name: str) -> tuple[str, int]:
    """`name` without `best-response:`, and how many times it had that."""
    count = 0
    while name.strip().lower().startswith(RESPONSE_PREFIX):
        name, count = name.partition(":")[2], count + 1
    return name, count
