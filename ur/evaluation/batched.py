"""Evaluators from functions that value many positions at a time."""

from __future__ import annotations  # So that help() shows NumPy's types by their short names.

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import UrError
from ..rules import State, Variant, as_state
from ..support.checks import shown
from .compiled import CompiledEvaluator, for_function, not_a_chance
from .evaluator import Evaluator, name_of, refuse_agent

BatchedFunction = Callable[[NDArray[np.uint64]], ArrayLike]


class BatchedEvaluator(Evaluator):
    """A user's function of an array of keys, with its answers checked. It also serves as a function of one state."""

    def __init__(self, function: BatchedFunction) -> None:
        self.function, self.__name__ = function, name_of(function)

    def chances(self, keys: NDArray[np.uint64], variant: Variant) -> NDArray[np.float64]:
        """The chance of the side about to roll in each of `keys`, of which there is at least one."""
        answer = self.function(keys.copy())
        try:
            found = np.asarray(answer)
        except (TypeError, ValueError):
            found = np.asarray(None)
        if found.shape != keys.shape or found.dtype.kind not in "biuf":
            given = shown(answer) if found.dtype.kind == "O" else f"{found.dtype} of shape {found.shape}"
            raise UrError(
                f"the evaluator must return a chance for each key, in an array of shape {keys.shape}, but gave "
                f"{given} for the batch that starts with '{State.from_key(keys[0], variant).notation()}'"
            )
        if not (valid := (found >= 0) & (found <= 1)).all():
            raise not_a_chance(found[valid.argmin()].item(), State.from_key(keys[valid.argmin()], variant))
        return np.require(found, np.float64, ["CONTIGUOUS", "ALIGNED"])

    def compiled_for(self, variant: Variant) -> CompiledEvaluator:
        return for_function(variant, lambda keys: self.chances(np.frombuffer(keys, np.uint64), variant), batched=True)

    def __call__(self, state: State) -> float:
        state = as_state(state).without_roll()
        return float(self.chances(np.array([state.key], np.uint64), state.variant)[0])

    def __reduce__(self) -> tuple[object, ...]:
        return batched_evaluator, (self.function,)

    def __repr__(self) -> str:
        return f"ur.batched_evaluator({self.__name__})"


def batched_evaluator(f: BatchedFunction) -> Evaluator:
    """Return an evaluator that values many positions in one call, as NumPy formulas and neural networks do best.

    It serves as any `evaluator=`, and gives the same moves and values as the same formula taken a state at a time. A
    search of depth 5 usually makes one call. Values are never kept between searches, so `f` may learn as it goes.

    Parameters
    ----------
    f : callable
        Takes a uint64 array of up to 32,768 keys (`State.key`) of unfinished positions before their rolls. Returns an
        array of the same shape, with the chance, from 0 to 1, that the side about to roll wins.

    Raises
    ------
    UrError
        During a search, if `f` returns a wrong shape, a NaN or a value outside 0 to 1. It names the position.

    Examples
    --------
    >>> batch = ur.learning.Batch("finkel")
    >>> def race(keys):
    ...     rows, squares = batch.observe(keys), range(15)
    ...     lead = rows[:, :15] @ squares - rows[:, 16:31] @ squares + 105 * (rows[:, 15] - rows[:, 31])
    ...     return 0.5 + lead / 250
    >>> ur.best_move(ur.State(light=[2, 6], dark=[7], roll=1), depth=3, evaluator=ur.batched_evaluator(race))
    ur.Move(6, 7, capture=True)
    """
    refuse_agent(f)
    if isinstance(f, Evaluator | type) or not callable(f):
        raise UrError(f"a batched evaluator is a function from an array of keys to one of chances, not {shown(f)}")
    return BatchedEvaluator(f)


batched_evaluator.__module__ = "ur"  # Pickles name it.
