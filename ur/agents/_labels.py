"""What a report calls its agents, and says about them."""

import itertools
import os
from collections.abc import Iterable

from ..rules import Variant
from ..search import evaluators


def expert_warning(names: Iterable[str], variant: Variant) -> list[str]:
    """A line to show if one of the agents with these names is `expert`, and has no net. Otherwise none."""
    if "expert" not in names or evaluators.default_name(variant) == "net":
        return []
    from ..evaluation import kept

    advice = f"Train one with {evaluators.how_to_train(variant)}, and then play net:5."
    if os.path.exists(kept.path_of(variant)):
        advice = "For the net that you kept, play net:5."
    return [f"No net ships for {variant}, so expert has only classic, and plays as hard does. {advice}"]


def distinct(names: Iterable[str]) -> list[str]:
    """`names`, with a number after each that is taken."""
    found: list[str] = []
    for name in names:
        numbered = itertools.chain([name], (f"{name} #{number}" for number in itertools.count(2)))
        found.append(next(label for label in numbered if label not in found))
    return found
