"""Positions from games that an agent plays against itself."""

from typing import NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from ..errors import UrError
from ..rules import State, Variant, seed_stream
from ..support.checks import integer
from ._agent import AgentLike, as_agent
from .batching import BATCH
from .playout import GAME_TOTALS, GameRunner, Logging

DEFAULT_MAX_PLIES = 10_000  # Where games are cut short by default. No preset's get so far.
MAX_PLIES = 10**9
MAX_POSITIONS = 100_000_000
_ROUND = 200  # Games played at a time. Self-play gives up if so many have no decision.


class Sample(NamedTuple):
    """Positions with their rolls, in the order of play."""

    keys: NDArray[np.uint64]
    games: NDArray[np.int64]
    """The number of the game in which each arose."""


def self_play(
    agent: AgentLike,
    variant: Variant,
    count: SupportsIndex,
    seed: SupportsIndex | None,
    max_plies: SupportsIndex = DEFAULT_MAX_PLIES,
    choices_only: bool = False,
) -> Sample:
    """The first `count` positions of the games of `agent`; with `choices_only`, those that have two or more moves."""
    count = integer(count, "the number of positions", 0, MAX_POSITIONS)
    max_plies = integer(max_plies, "max_plies", 100 if choices_only else 1, MAX_PLIES)
    if choices_only:
        require_choices(variant)
    sample = Sample(np.empty(count, np.uint64), np.empty(count, np.int64))
    player, stream = as_agent(agent).player(variant), seed_stream(seed)
    start, logging = np.array([State(variant).key], np.uint64), Logging.DECISIONS if choices_only else Logging.EVERY_PLY
    filled = played = 0
    while left := count - filled:
        if not filled and played >= _ROUND:
            raise UrError(f"in games of {variant} every move was forced, so there are no decisions to measure")
        needed = 1 + (left * played // filled if filled else left // 32)
        games = min(needed, BATCH if player.policy and filled else _ROUND)
        longest = max_plies if choices_only else min(max_plies, left)
        runner = GameRunner(player, player, None, stream, (0, 0), longest, start, logging)
        runner.max_logged = 0 if player.policy else left  # A batched policy's games are played in step, so all go on.
        runner.play(played, np.zeros(games, GAME_TOTALS))
        plies = runner.plies()
        if player.policy:
            plies = plies[np.argsort(plies["game"], kind="stable")[:left]]
        found = slice(filled, filled + len(plies))
        sample.keys[found], sample.games[found] = plies["key"], plies["game"]
        sample.games[found] += played
        filled, played = found.stop, played + games
    return sample


def require_choices(variant: Variant) -> None:
    """Refuses rules under which every move is forced."""
    if variant.pieces == 1:
        raise UrError("with one piece a side every move is forced, so there are no decisions to measure")
