"""Agents from functions that take many decisions at a time."""

from __future__ import annotations  # So that help() shows NumPy's types by their short names.

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import IllegalMoveError, UrError
from ..evaluation.evaluator import Evaluator, name_of
from ..rules import MAX_PIECES, State, Variant
from ..support.checks import flag, shown
from ..support.naming import public
from . import _policy_answers, players
from ._agent import Agent

BatchedPolicy = Callable[[NDArray[np.uint64]], ArrayLike]

BATCH = 4096


class IllegalActionError(IllegalMoveError):
    """A policy's answer for `state` is no legal move, or no distribution over them."""

    state: State


@public()
class Batched(Agent):
    """A user's function of an array of keys, with its answers checked. Each key has two or more moves."""

    calls_python = True
    probabilities = False  # Old pickles lack this.

    def __init__(self, policy: BatchedPolicy, probabilities: bool) -> None:
        super().__init__(name_of(policy), None)
        self._policy, self.probabilities = policy, probabilities

    def actions(self, keys: NDArray[np.uint64], variant: Variant) -> NDArray[np.int64]:
        """The source square of its move at each of `keys`, for a policy that returns actions."""
        sources = np.empty(len(keys), np.int64)
        for start in range(0, len(keys), BATCH):
            part = slice(start, start + BATCH)
            sources[part] = actions = self._ask(keys[part], variant)
            if (bad := _policy_answers.first_illegal(variant._compiled, keys[part], sources[part])) >= 0:
                raise _refusal(keys[start + bad], variant, f"action {actions[bad]} at index {bad} is illegal")
        return sources

    def move_chances(self, keys: NDArray[np.uint64], variant: Variant) -> NDArray[np.float64]:
        """A row for each of `keys`: the chance of each legal move by rising source square, and then zeros.

        It is for a policy that returns probabilities.
        """
        chances = np.zeros((len(keys), MAX_PIECES))
        for start in range(0, len(keys), BATCH):
            part = slice(start, start + BATCH)
            rows = np.require(self._ask(keys[part], variant), np.float64, ["CONTIGUOUS", "ALIGNED"])
            if (bad := _policy_answers.gather_chances(variant._compiled, keys[part], rows, chances[part])) >= 0:
                given = ", ".join(f"{action}: {chance:.4g}" for action, chance in enumerate(rows[bad]) if chance != 0)
                fault = f"chances at index {bad}, {{{given}}}, must be from 0 to 1 and sum to 1 over the legal actions"
                raise _refusal(keys[start + bad], variant, fault)
        return chances

    def _ask(self, keys: NDArray[np.uint64], variant: Variant) -> NDArray[Any]:
        """The policy's answer, with its shape and dtype checked."""
        answer = self._policy(keys.copy())
        wanted = f"a row of {variant.length + 2} chances" if self.probabilities else "one integer action"
        shape, kinds = ((len(keys), variant.length + 2), "fiub") if self.probabilities else (keys.shape, "iu")
        try:
            array = np.asarray(answer)
        except (TypeError, ValueError) as error:
            raise UrError(f"the policy must return an array with {wanted} for each key, not {shown(answer)}") from error
        if array.shape == shape and array.dtype.kind in kinds:
            return array
        hint = ""
        if array.dtype.kind == "f" and array.shape == keys.shape:
            hint = "; if these are win chances, it is an evaluator: see ur.batched_evaluator"
        elif array.dtype.kind == "f" and not self.probabilities:
            hint = "; for rows of chances, use ur.batched(policy, probabilities=True)"
        raise UrError(
            f"the policy must return {wanted} for each of the {len(keys)} keys, "
            f"not {array.dtype} of shape {array.shape}{hint}"
        )

    def _compile(self, variant: Variant) -> players.Player:
        def choose(given: ArrayLike, draws: ArrayLike) -> NDArray[np.int64]:
            keys = np.asarray(given, np.uint64)
            if not self.probabilities:
                return self.actions(keys, variant)
            sources, chances = np.empty(len(keys), np.int64), self.move_chances(keys, variant)
            _policy_answers.draw_moves(variant._compiled, keys, chances, np.asarray(draws, np.float64), sources)
            return sources

        return players.BatchedPlayer(variant, choose)

    @property
    def chooses_at_random(self) -> bool:
        return self.probabilities


def _refusal(key: np.uint64, variant: Variant, fault: str) -> IllegalActionError:
    state = State.from_key(key, variant)
    legal = ", ".join(str(move.src) for move in state.legal_moves())
    refusal = IllegalActionError(f"the policy's {fault} in '{state.notation()}': the legal ones are {legal}")
    refusal.state = state
    return refusal


def batched(policy: BatchedPolicy, *, probabilities: bool = False) -> Agent:
    """Return an agent from a function that takes many decisions in one call, as a neural network does best.

    Matches, `regret`, `Batch.sample` and `gym_vector_env` then play their games in step, and ask for a move in each
    at once. The games are those of the same policy asked one state at a time. Forced moves are not put to it.

    Parameters
    ----------
    policy : callable
        Takes a uint64 array of up to 4,096 keys (`State.key`), each with its roll and two or more moves. Returns an
        integer action for each: the source square of the move, where 0 enters a piece.
    probabilities : bool, default False
        `policy` returns a row of chances for each key instead, shaped as `Batch.masks`: 0 for the illegal actions, and
        summing to 1. The agent draws its moves by them, from the seed of the match or of `ur.agent(it, seed=...)`.
        Forecasts, best responses and exact regret use the chances themselves.

    Raises
    ------
    UrError
        During play, if an answer has the wrong shape or dtype, or is illegal. The message names the position.

    Examples
    --------
    >>> batch = ur.learning.Batch("quick")
    >>> rearmost = ur.batched(lambda keys: batch.masks(keys).argmax(axis=1))
    >>> ur.match(rearmost, "easy", "quick", seed=1).wins == ur.match("first", "easy", "quick", seed=1).wins
    True
    >>> def uniform(keys):
    ...     masks = batch.masks(keys)
    ...     return masks / masks.sum(axis=1, keepdims=True)
    >>> ur.match(ur.batched(uniform, probabilities=True), "easy", "quick", games=100, seed=1).wins < 50
    True
    """
    if isinstance(policy, Evaluator):
        raise UrError(f"{name_of(policy)} {players.EVALUATOR_AS_AGENT}")
    if isinstance(policy, Agent) or not callable(policy):
        raise UrError(f"a batched policy is a function from an array of keys to one of actions, not {shown(policy)}")
    return Batched(policy, flag(probabilities, "probabilities"))
