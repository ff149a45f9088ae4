"""The agents that a command names, once it knows the rules."""

from collections.abc import Sequence

from ..agents import RESPONSE_PREFIX, Agent
from ..agents.loading import agent_named, explaining_failures
from ..console.progress import progress_bar
from ..exact.responses import best_response
from ..rules import Variant


def agents_for(names: Sequence[str], variant: Variant, workers: int | None) -> list[Agent]:
    """Each of `names`, which may be `best-response:AGENT`. All are read before the first of those is worked out."""
    responds = [name.strip().lower().startswith(RESPONSE_PREFIX) for name in names]
    found = [agent_named(name.partition(":")[2] if flag else name) for name, flag in zip(names, responds, strict=True)]
    for seat, rival in enumerate(found):
        if responds[seat]:
            with progress_bar("Working out a best response") as progress, explaining_failures([rival]):
                found[seat] = best_response(rival, variant, workers=workers, progress=progress)
    return found
