"""The computer's levels and the ladder's rivals, as the page presents them."""

from .. import agents
from ..rules import Variant
from .message import Json

_LEVEL_NOTES = {
    "easy": "Plays by feel",
    "normal": "Sees your reply",
    "hard": "Five moves ahead",
    "expert": "All but perfect",
    "perfect": "Never errs",
}
_RANKS = ("Shepherd", "Potter", "Boatman", "Weaver", "Merchant", "Scribe", "Astronomer", "Priestess", "Vizier")
_TOP_RANK = "Queen"
# One for each rung of `agents.LADDER`. Depths would mislead: the net at depth 1 is stronger than classic at depth 5.
_STRENGTHS = ("Beginner", "Fair", "Good", "Strong", "Very strong", _LEVEL_NOTES["expert"], _LEVEL_NOTES["perfect"])


def levels() -> list[Json]:
    """The named strengths, each with a `note`, and then the levels, each with its `number`."""
    named = [{"name": name, "title": name.title(), "note": _LEVEL_NOTES[name]} for name in agents.LEVELS]
    numbered = enumerate(agents.NUMBERED_LEVELS, 1)
    return [*named, *({"name": name, "title": f"Level {number}", "number": number} for number, name in numbered)]


def rivals(variant: Variant) -> list[Json]:
    """The rungs of the ladder, weakest first."""
    rungs = agents.rungs(variant)
    ranks = (*_RANKS[: len(rungs) - 1], _TOP_RANK)
    notes = dict(zip(agents.LADDER, _STRENGTHS, strict=True))
    return [{"title": f"The {rank}", "note": notes[rung]} for rank, rung in zip(ranks, rungs, strict=True)]
