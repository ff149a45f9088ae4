"""Fitting the classic evaluator's weights."""

from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from ..evaluation.classic import Classic
from ..rules import State, Variant, seed_stream
from ..search.engine import Engine
from ..solver import on_demand
from ..support.checks import integer
from ._examples import Examples

MAX_DECISIONS = 1_000_000

_PROBE = 0.01
_ROUNDS = 20

_Floats = NDArray[np.float64]


def fit_classic(
    variant: Variant | str = "finkel", *, seed: SupportsIndex = 1, decisions: SupportsIndex = 50_000
) -> Classic:
    """Return the classic evaluator with its weights fitted to `variant`, which is solved first if need be.

    This is a least-squares fit of each move's distance from the best, and takes a few seconds. A weight that the rules
    never use is kept. The defaults of `Classic` are the result for `finkel`, with `open_middle` from that for `blitz`.

    Parameters
    ----------
    variant : Variant or str, default "finkel"
    seed : int, default 1
        Fixes the games from which the decisions come.
    decisions : int, default 50,000
        How many to fit, from 1,000 to a million.

    Examples
    --------
    >>> ur.training.fit_classic("finkel,pieces=2", decisions=1000).weights["progress"] > 0
    True
    """
    variant, count = Variant.named(variant), integer(decisions, "decisions", 1000, MAX_DECISIONS)
    table = on_demand.require(variant, on_demand.Wait.MINUTES).compiled_for(variant)
    examples = Examples(table, seed_stream(seed), for_net=False)
    taken: list[list[tuple[State, float, int]]] = []
    while len(taken) < count:
        taken += examples.take()
    states, chances, signs = zip(*(outcome for decision in taken for outcome in decision), strict=True)
    sizes = np.array([len(decision) for decision in taken])
    best = np.repeat(np.cumsum(sizes) - sizes, sizes)
    usual = Classic().weights
    features = np.column_stack([_feature(name, states) for name in usual])
    weights = _fitted(np.array(list(usual.values())), features, np.array(chances), np.array(signs), best)
    return Classic(**{name: round(float(weight), 4) for name, weight in zip(usual, weights, strict=True)})


def _feature(name: str, states: tuple[State, ...]) -> _Floats:
    """What one weight is multiplied by in each state, read off an evaluator that has no other."""
    engine = Engine(Classic(**dict.fromkeys(Classic().weights, 0.0) | {name: _PROBE}), table_mb=0)
    chances = np.array([engine.win_chance(state, 0) for state in states])
    throws = sum(states[0].variant._odds)
    whole: _Floats = np.round(throws * np.log(chances / (1 - chances)) / _PROBE)
    return whole / throws


def _fitted(weights: _Floats, features: _Floats, truth: _Floats, signs: _Floats, best: NDArray[np.intp]) -> _Floats:
    """Gauss-Newton steps. `best` gives, for each move's outcome, that of the best move in its decision."""
    for _ in range(_ROUNDS):
        chances = 1 / (1 + np.exp(-features @ weights))
        rows = np.column_stack([features * (chances * (1 - chances))[:, None], truth - chances]) * signs[:, None]
        rows -= rows[best]
        weights = weights + 0.5 * np.linalg.lstsq(rows[:, :-1], rows[:, -1], rcond=1e-9)[0]
    return weights
