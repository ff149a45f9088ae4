"""A user's own functions in exact answers: valuing every position with one, and checking that one repeats itself."""

import random
import time
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..agents import Agent
from ..agents.batching import Batched
from ..errors import UrError
from ..evaluation.compiled import CompiledEvaluator
from ..rules import Dice, Side, State
from ..support.progress import Report
from . import _cells
from .layers import Layers

_SAMPLE_PLIES = 10_000
_TRIAL_SECONDS = 0.05
_NOISE = 1e-5  # How far two answers for one position may differ, as sums in another order do.


def value_positions(
    layers: Layers, evaluator: CompiledEvaluator, light: NDArray[np.float32], dark: NDArray[np.float32], report: Report
) -> bool:
    """Fills in the evaluator's scores with light, and with dark, about to roll. Returns whether any differ.

    The function is called on this thread alone, since it may not be safe in others.
    """
    done, cells, differ = 0, sum(layers.sizes.values()), False
    for part in (part for layer in layers.all for part in layers.parts(layer, 4000 if evaluator.batched else 500)):
        indices, keys = _cells.positions(layers.ranker, *part)
        light[indices], dark[indices] = scores = [_cells.scores(evaluator, each) for each in keys]
        if not differ and np.any(np.abs(scores[0] - scores[1]) > _NOISE):  # It may be chance, and not the colour.
            again = _cells.scores(evaluator, keys[0])
            if np.any(unlike := np.abs(again - scores[0]) > _NOISE):
                state = State.from_key(keys[0][unlike.argmax()], layers.variant)
                raise UrError(f"the evaluator gave two values for '{state.notation()}', so no result can be exact")
        differ, done = differ or not np.array_equal(scores[0], scores[1]), done + len(indices)
        report(done / cells)
    return differ


def seconds_to_value(layers: Layers, evaluator: CompiledEvaluator) -> float:
    """About how long `value_positions` will take, from a short trial."""
    keys = np.array([state.without_roll().key for state in (layers.start, *_random_decisions(layers.start))], np.uint64)
    _cells.scores(evaluator, keys[:1])  # A first call may be slow, as when it compiles.
    size, seconds = 1, 0.0
    while seconds < _TRIAL_SECONDS and size < 4 * len(keys):
        size, started = 4 * size, time.perf_counter()
        _cells.scores(evaluator, np.resize(keys, size))
        seconds = time.perf_counter() - started
    return 2 * sum(layers.sizes.values()) * seconds / size


def require_repeatable(agent: Agent, start: State, sides: tuple[Side, ...]) -> None:
    """Asks `agent` twice at some decisions of `sides`, and refuses it unless the answers are the same."""
    states = [state for state in _random_decisions(start) if state.turn in sides]
    # The second time is backwards, since a policy may draw the same numbers in each call.
    first, second = _answers(agent, states), _answers(agent, states[::-1])[::-1]
    if len(unlike := np.nonzero(np.abs(first - second) > _NOISE)[0]):
        raise UrError(
            f"{agent} gave two answers in '{states[unlike[0]].notation()}', so no result can be exact; "
            "a policy that chooses at random must return its chances: see ur.batched(policy, probabilities=True)"
        )


def _answers(agent: Agent, states: list[State]) -> NDArray[np.int64] | NDArray[np.float64]:
    if not states:
        return np.empty(0)
    variant = states[0].variant
    if isinstance(agent, Batched):
        keys = np.array([state.key for state in states], np.uint64)
        return agent.move_chances(keys, variant) if agent.probabilities else agent.actions(keys, variant)
    player = agent.player(variant)
    return np.array([player.move(state).src for state in states])


def _random_decisions(start: State) -> Iterator[State]:
    """The distinct positions with two or more moves in some random games from `start`. They are the same each time."""
    dice, choices, state, seen = Dice(start.variant, seed=0), random.Random(0), start, set()
    for _ in range(_SAMPLE_PLIES if start.winner is None else 0):
        state = state.with_roll(dice.roll()) if state.roll is None else state
        if len(moves := state.legal_moves()) > 1 and state not in seen:
            seen.add(state)
            yield state
        state = state.play(choices.choice(moves))
        state = state if state.winner is None else start
