"""The agents that a command names, once it knows the rules."""

from collections.abc import Sequence

from ..agents import Agent
from ..agents.loading import agent_named, explaining_failures
from ..agents.names import parse
from ..rules import Variant
from .progress import progress_bar


def agents_for(
    names: Sequence[str], variant: Variant, workers: int | None, *, seed: int | None = None, trusted: bool = True
) -> list[Agent]:
    """The agents with these names, each of which may start with `best-response:`, once or more.

    Names that are not `trusted` may not import or open anything. All are read before a response is worked out.
    """
    parsed = [parse(name, allow_own=trusted) for name in names]
    found = {name: agent_named(name, seed) for name in parsed}  # A name that is given twice is one agent.
    for name in found:
        found[name].judge(variant, warn=name.responses > 0)  # Any solve comes first. Reports give the other caveats.
        for _ in range(name.responses):
            from ..exact.best_response import best_response

            with progress_bar("Working out a best response") as progress, explaining_failures([found[name]]):
                found[name] = best_response(found[name], variant, workers=workers, progress=progress)
    return [found[name] for name in parsed]
