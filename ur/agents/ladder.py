"""The ladder of rivals that a streak climbs."""

from ..rules import Variant
from ..search import evaluators

LADDER = ("easy", "normal", "classic:3", "hard", "net:1", "expert")
"""The rivals for streak play, weakest first, by the names that `agent` takes. The last one repeats."""


def rungs(variant: Variant) -> tuple[str, ...]:
    """The rungs of `LADDER` that can play `variant`: where the net has no weights, they end at hard."""
    return LADDER if evaluators.default_name(variant) == "net" else LADDER[: LADDER.index("hard") + 1]


def rival(wins: int, variant: Variant) -> str:
    """The name of the rival after a streak of `wins`."""
    names = rungs(variant)
    return names[min(wins, len(names) - 1)]
