"""The computer's levels and the ladder's rivals, as the page presents them."""

from ..games import agents
from ..variant import Variant
from ._message import Json

_LEVEL_NOTES = {
    "easy": "Plays by feel",
    "normal": "Sees your reply",
    "hard": "Five moves ahead",
    "expert": "All but perfect",
    "perfect": "Never errs",
}
_RANKS = ("Shepherd", "Potter", "Boatman", "Weaver", "Merchant", "Scribe", "Astronomer", "Priestess", "Vizier")
_TOP_RANK = "Queen"


def levels() -> list[Json]:
    return [{"name": name, "title": name.title(), "note": _LEVEL_NOTES[name]} for name in agents.LEVELS]


def rivals(variant: Variant) -> list[Json]:
    """The rungs of the ladder, weakest first."""
    rungs = agents.ladder(variant)
    ranks = (*_RANKS[: len(rungs) - 1], _TOP_RANK)
    return [{"title": f"The {rank}", "note": _manner(rung)} for rank, rung in zip(ranks, rungs, strict=True)]


def _manner(name: str) -> str:
    rival = agents.agent(name)
    if not isinstance(rival, agents._Search):
        return _LEVEL_NOTES["easy"]
    ahead = f"{rival._depth} {'move' if rival._depth == 1 else 'moves'} ahead"
    return ahead if rival._evaluator == "classic" else f"Learned, {ahead}"
