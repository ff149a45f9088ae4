"""What a report calls its agents, and says about them."""

import itertools
from collections.abc import Iterable

from ..rules import Variant
from ._agent import Agent


def caveats(agents: Iterable[Agent], variant: Variant) -> tuple[str, ...]:
    """Each `Agent.caveat`, once."""
    return tuple(dict.fromkeys(filter(None, (agent.caveat(variant) for agent in agents))))


def distinct(names: Iterable[str]) -> list[str]:
    """`names`, with a number after each that is taken."""
    found: list[str] = []
    for name in names:
        numbered = itertools.chain([name], (f"{name} #{number}" for number in itertools.count(2)))
        found.append(next(label for label in numbered if label not in found))
    return found
