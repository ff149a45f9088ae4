"""Many games stepped at once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..agents.sampling import DEFAULT_MAX_PLIES
from ..errors import UrError
from ..rules import State, Variant, seed_stream
from ..support.checks import flag, integer
from ..support.naming import public
from . import _arrays
from ._encoding import masks_of, observations_of
from ._episode import ply_limit
from ._inputs import Keys, play

MAX_GAMES = 1 << 24


@public("ur.learning")
class Step(NamedTuple):
    """Where each game stands, and what the last action did. The arrays are the caller's to keep or change."""

    keys: Keys
    """The position to act in, with its roll. Where a game has just ended, it is the start of the next."""
    turns: NDArray[np.int8]
    """Who acts in `keys`: 0 for light, 1 for dark."""
    masks: NDArray[np.bool_]
    """The legal actions in `keys`."""
    observations: NDArray[np.float32]
    """`keys` as the side to act sees them. With `observations=False` it has no columns."""
    rewards: NDArray[np.float32]
    """For the side that acted: 1 if that won the game, else 0. The other side's reward is its negative."""
    terminated: NDArray[np.bool_]
    """Whether the action won the game."""
    truncated: NDArray[np.bool_]
    """Whether the game was cut short at `max_plies`."""
    reached: Keys
    """The position that the action led to, before any restart and before the roll."""


@public("ur.learning")
class VectorEnv:
    """`games` games in which the caller plays both sides. The dice roll themselves, and a game that ends starts again.

    The same seed, number of games and actions give the same games on every machine.
    """

    def __init__(
        self,
        variant: Variant | str,
        games: int,
        *,
        seed: int | None = None,
        max_plies: int = DEFAULT_MAX_PLIES,
        observations: bool = True,
    ) -> None:
        self._variant = Variant.named(variant)
        self._games = integer(games, "games", 0, MAX_GAMES)
        self._max_plies = ply_limit(max_plies)
        self._observing = flag(observations, "observations")
        self._stream = seed_stream(seed)
        self._keys: Keys | None = None
        self._plies = np.empty(0, np.int32)

    @property
    def variant(self) -> Variant:
        """The rules."""
        return self._variant

    @property
    def games(self) -> int:
        """How many games run at once."""
        return self._games

    def reset(self, *, seed: int | None = None) -> Step:
        """Starts every game afresh. Without a seed, the dice carry on from where they were."""
        if seed is not None:
            self._stream = seed_stream(seed)
        start = np.full(self._games, State(self._variant).key, np.uint64)
        return self._carry_on(start, np.full(self._games, -1, np.int32))

    def step(self, actions: ArrayLike) -> Step:
        """Plays one action in each game. If any is illegal, none is played."""
        if self._keys is None:
            raise UrError("call reset() before the first step()")
        reached = self._keys.copy()
        play(reached, actions, self._variant)
        return self._carry_on(reached, self._plies)

    def _carry_on(self, reached: Keys, plies: NDArray[np.int32]) -> Step:
        variant, games, keys = self._variant, self._games, reached.copy()
        turns, terminated, truncated = np.empty(games, np.int8), np.empty(games, np.bool_), np.empty(games, np.bool_)
        plies = plies.copy()
        self._stream = _arrays.carry_on(
            variant._compiled, keys, plies, self._max_plies, self._stream, turns, terminated, truncated
        )
        self._keys, self._plies = keys.copy(), plies
        observations = observations_of(keys, variant) if self._observing else np.empty((games, 0), np.float32)
        rewards = terminated.astype(np.float32)
        return Step(keys, turns, masks_of(keys, variant), observations, rewards, terminated, truncated, reached)

    def __repr__(self) -> str:
        return f"<ur.learning.VectorEnv of {self._games} games of {self._variant}>"
