"""Many games stepped at once."""

from __future__ import annotations  # So that help() shows NumPy's types by their short names.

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
    """Where each game of a `VectorEnv` stands, and what the last action did. The arrays are yours to keep or change.

    Attributes
    ----------
    keys : ndarray of uint64
        The position to act in, with its roll. Where a game has just ended, it is the start of the next.
    turns : ndarray of int8
        Who acts in `keys`: 0 for light, 1 for dark. After a rosette it is the same side again.
    masks : ndarray of bool
        The legal actions in `keys`.
    observations : ndarray of float32
        `keys` as the side to act sees them. With `observations=False` it has no columns.
    rewards : ndarray of float32
        For the side that acted: 1 if that won the game, else 0. The other side's reward is its negative.
    terminated : ndarray of bool
        Whether the action won the game.
    truncated : ndarray of bool
        Whether the game was cut short at `max_plies`.
    reached : ndarray of uint64
        The position that the action led to, before any restart and before the roll.
    """

    keys: Keys
    turns: NDArray[np.int8]
    masks: NDArray[np.bool_]
    observations: NDArray[np.float32]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    reached: Keys


@public("ur.learning")
class VectorEnv:
    """Many games in which you play both sides. It rolls the dice, and restarts each game in the step that ends it.

    Parameters
    ----------
    variant : Variant or str
    games : int
        How many run at once, up to 16,777,216.
    seed : int, optional
        The same seed, number of games and actions give the same games on every machine.
    max_plies : int, default 10,000
        A game is truncated, with no reward, after so many plies of both sides, passes included.
    observations : bool, default True
        False leaves them out, which nearly doubles the speed.

    Examples
    --------
    >>> env = ur.learning.VectorEnv("quick", 8, seed=1)
    >>> step = env.reset()
    >>> step = env.step(step.masks.argmax(axis=1))
    >>> step.observations.shape, step.terminated.any().item()
    ((8, 38), False)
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
        """Start every game afresh, and return the first `Step`. Without a seed, the dice carry on.

        Examples
        --------
        >>> ur.learning.VectorEnv("quick", 3).reset(seed=1).turns.tolist()
        [0, 0, 0]
        """
        if seed is not None:
            self._stream = seed_stream(seed)
        start = np.full(self._games, State(self._variant).key, np.uint64)
        return self._carry_on(start, np.full(self._games, -1, np.int32))

    def step(self, actions: ArrayLike) -> Step:
        """Play one action in each game, and return the next `Step`.

        Raises
        ------
        IllegalMoveError
            If any action is illegal. None is then played.

        Examples
        --------
        >>> env = ur.learning.VectorEnv("quick", 3, max_plies=1)
        >>> env.step(env.reset().masks.argmax(axis=1)).truncated.tolist()
        [True, True, True]
        """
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
