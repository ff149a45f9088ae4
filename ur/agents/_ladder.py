"""The ladder of rivals, and the streak that climbs it."""

from typing import NamedTuple

from ..rules import DARK, LIGHT, Side, State, Variant
from ..search import evaluators

LADDER = ("easy", "normal", "classic:3", "hard", "net:1", "expert", "perfect")
"""The rivals for streak play, weakest first, by the names that `ur.agent` takes. The last one repeats.

Under rules for which no net ships, streaks leave out "net:1" and end at "expert", which plays by the solution there.

Examples
--------
>>> [ur.agent(name) for name in ur.LADDER[:2]]
[<ur.agent easy>, <ur.agent normal>]
"""


def rungs(variant: Variant) -> tuple[str, ...]:
    """The rungs of `LADDER` that can play `variant`."""
    if evaluators.default_name(variant) == "net":
        return LADDER
    return tuple(rung for rung in LADDER if rung not in ("net:1", "perfect"))


class Streak(NamedTuple):
    """A player's run of wins under one variant. The player is light."""

    variant: Variant
    wins: int = 0
    best: int = 0
    games: int = 0
    """Those finished, in this run and all before it."""

    @property
    def rung(self) -> int:
        """The next rival's index in `rungs`."""
        return min(self.wins, len(rungs(self.variant)) - 1)

    @property
    def rival(self) -> str:
        return rungs(self.variant)[self.rung]

    @property
    def start(self) -> State:
        """Where the next game begins. The first move alternates."""
        return State(self.variant, turn=DARK if self.games % 2 else LIGHT)

    def after(self, winner: Side | None) -> "Streak":
        """The streak one game later. Anything but a win ends the run."""
        wins = self.wins + 1 if winner is LIGHT else 0
        return Streak(self.variant, wins, max(self.best, wins), self.games + 1)
