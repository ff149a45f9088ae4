"""One game as the PettingZoo and OpenSpiel adapters see it, and the checks that all the environments share."""

import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..agents.sampling import MAX_PLIES
from ..errors import UrError
from ..records.record import starting_state
from ..rules import Dice, Move, Side, State, Variant
from ..support.checks import integer, shown
from ..support.naming import public
from ._encoding import action_count, masks_of, observations_of


def ply_limit(max_plies: object) -> int:
    """`max_plies`, checked."""
    return integer(max_plies, "max_plies", 1, MAX_PLIES)


def start_of(options: Mapping[str, Any] | None, variant: Variant) -> State:
    """The first position that the `options` of a `reset` ask for."""
    if not isinstance(options, Mapping | None):
        raise UrError(f"options must be a dict, such as {{'start': state}}, not {shown(options)}")
    options = dict(options or {})
    start = starting_state(variant, options.pop("start", None))
    if start.winner is not None:
        raise UrError(f"a game cannot start from '{start.notation()}': {start.winner} has won")
    for unknown in options:
        warnings.warn(f"reset() ignores the option {shown(unknown)}: the only one is 'start'", stacklevel=3)
    return start


@public("ur.learning")
class Episode(NamedTuple):
    """A state, and how many plies may still be played."""

    state: State
    plies_left: int

    @property
    def terminated(self) -> bool:
        return self.state.winner is not None

    @property
    def truncated(self) -> bool:
        return self.plies_left == 0 and not self.terminated

    @property
    def over(self) -> bool:
        return self.plies_left == 0 or self.terminated

    def play(self, move: Move) -> "Episode":
        return Episode(self.state.play(move), self.plies_left - 1)

    def rolled(self, dice: Dice) -> "Episode":
        """With its roll, unless the game is won. A game cut short rolls too, for learners that bootstrap."""
        if self.terminated or self.state.roll is not None:
            return self
        return Episode(self.state.with_roll(dice.roll()), self.plies_left)

    def reward(self, side: Side) -> float:
        winner = self.state.winner
        return 0.0 if winner is None else 1.0 if winner is side else -1.0

    def observation(self, side: Side) -> NDArray[np.float32]:
        return observations_of(self._keys(), self.state.variant, side).reshape(-1)

    def mask(self, side: Side) -> NDArray[np.int8]:
        """The actions that `side` has: none out of turn. It is int8 because `Discrete.sample` takes nothing else."""
        if side is not self.state.turn:
            return np.zeros(action_count(self.state.variant), np.int8)
        return masks_of(self._keys(), self.state.variant).reshape(-1).astype(np.int8)

    def _keys(self) -> NDArray[np.uint64]:
        return np.array([self.state.key], np.uint64)
