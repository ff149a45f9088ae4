"""Agents from functions that take many decisions at a time."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import IllegalMoveError, UrError
from ..rules import State, Variant
from ..search.evaluators import name_of
from ..support.checks import shown
from . import players
from ._agent import Agent

BatchedPolicy = Callable[[NDArray[np.uint64]], ArrayLike]

BATCH = 4096


class IllegalActionError(IllegalMoveError):
    """A policy's action is no move in `state`."""

    state: State


class Batched(Agent):
    """A user's function of an array of keys, with its answers checked. Forced moves are not put to it."""

    def __init__(self, policy: BatchedPolicy) -> None:
        super().__init__(name_of(policy), 0)
        self._policy = policy

    def actions(self, keys: NDArray[np.uint64], variant: Variant) -> NDArray[np.int64]:
        """The source square of its move at each of `keys`."""
        sources = np.empty(len(keys), np.int64)
        for start in range(0, len(keys), BATCH):
            sources[start : start + BATCH] = self._ask(keys[start : start + BATCH], variant)
        return sources

    def _ask(self, keys: NDArray[np.uint64], variant: Variant) -> NDArray[np.int64]:
        answer = self._policy(keys.copy())
        try:
            actions = np.asarray(answer)
        except (TypeError, ValueError) as error:
            raise UrError(f"the policy must return an array of actions, not {shown(answer)}") from error
        if actions.shape != keys.shape or actions.dtype.kind not in "iu":
            raise UrError(
                f"the policy must return one integer action for each of the {len(keys)} keys, "
                f"not {actions.dtype} of shape {actions.shape}"
            )
        sources = np.ascontiguousarray(actions, np.int64)
        if (illegal := players.first_illegal(variant, keys, sources)) >= 0:
            state = State.from_key(keys[illegal], variant)
            refusal = IllegalActionError(
                f"the policy's action {actions[illegal]} at index {illegal} is illegal in '{state.notation()}': "
                f"the legal ones are {', '.join(str(move.src) for move in state.legal_moves())}"
            )
            refusal.state = state
            raise refusal
        return sources

    def _compile(self, variant: Variant) -> players.Player:
        return players.BatchedPlayer(variant, lambda keys, draws: self.actions(np.asarray(keys, np.uint64), variant))

    @property
    def _calls_python(self) -> bool:
        return True


def batched(policy: BatchedPolicy) -> Agent:
    """An agent from a function that takes a uint64 array of up to 4,096 keys, each with its roll and two or more moves,
    and returns an action for each: the source square of the move, where 0 enters a piece."""
    if isinstance(policy, Agent) or not callable(policy):
        raise UrError(f"a batched policy is a function from an array of keys to one of actions, not {shown(policy)}")
    return Batched(policy)
