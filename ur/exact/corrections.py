"""Makes a preset's corrections, and checks them, by taking every decision of the game to the solution.

The sweeps give the values that a search would find, to the bit, so no search is run. A first pass lists the mistakes,
of which the filter is made. A second lists the questions that pass that filter, of which the verdicts are made.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from ..evaluation import corrections, net
from ..rules import State, Variant, seed_stream
from ..search.engine import perfect_move
from ..solver import Solution
from ..support import memory
from ..support.progress import Report, shares
from ._decisions import Decisions, filter_for, losses_of
from ._ribbon import ribbon_for
from .layers import Layers
from .sweeps import TABLE_BYTES, Sweeps

TOLERANCE = 1e-9
"""The most win chance that a perfect move may give up, by the solution in double precision."""
_TOLERANCE_IN_MAKING = 0.95e-9  # Less by more than that solution's own error, so that it holds for the true values too.

# Deeper stages leave fewer mistakes to store, and take longer. Finkel is tuned for speed, and Masters for size.
PLANS: dict[str, corrections.Plan] = {
    "finkel": [(0.016, 3)],
    "quick": [(0.002, 3)],
    "blitz": [(0.02, 3)],
    "royalur-blitz": [(0.03, 3), (0.004, 4)],
    "masters": [(0.04, 3), (0.01, 4), (0.002, 5)],
    "aseb": [(0.03, 3), (0.004, 4)],
}

_BATCH = 10_000
_Result = TypeVar("_Result")


class Checked(NamedTuple):
    """What a check found."""

    decisions: int
    mistakes: int
    worst_loss: float


def require_memory(preset: Variant) -> None:
    """Raises a NoRoomError unless the solution and the sweeps' tables fit in memory together."""
    position_bytes = 8 + TABLE_BYTES * (2 + len(PLANS[preset.name]))
    memory.require(position_bytes * Layers(State(preset), None).ranker.slots, f"proving perfect play in {preset}")


def made(solution: Solution, report: Report) -> bytes:
    """The file of corrections for a preset, from its solution in double precision."""
    plan = PLANS[solution.variant.name]
    sweeping, surveying, sifting = shares(report, 1, 1, 2)
    game = _EveryDecision(solution, plan, _TOLERANCE_IN_MAKING, sweeping)
    asked, mistakes = zip(*game.each_part(Decisions.survey, corrections.body_of(plan), surveying), strict=True)
    tests, equations = filter_for(np.sum(asked, axis=0), np.concatenate(mistakes))
    parts = tests, ribbon_for(equations)
    del mistakes, equations
    verdicts = np.concatenate(game.each_part(Decisions.sift, corrections.body_of(plan, *parts), sifting))
    return corrections.file_of(solution.variant, corrections.body_of(plan, *parts, ribbon_for(verdicts)))


def check_every_decision(solution: Solution, body: memoryview, report: Report) -> Checked:
    """Reads the move of every decision from a file's `body`, with the code that the search reads it with."""
    sweeping, checking = shares(report, 1, 2)
    game = _EveryDecision(solution, corrections.plan_of(body), TOLERANCE, sweeping)
    decisions, mistakes, losses = zip(*game.each_part(Decisions.check, body, checking), strict=True)
    return Checked(sum(decisions), sum(mistakes), max(losses))


def check_sample(solution: Solution, decisions: int, report: Report) -> Checked:
    """Puts random decisions to `perfect_move` itself, whose search must find the values that the sweeps did."""
    solved, mistakes, worst = solution.verified_table(), 0, 0.0
    for first in range(0, decisions, _BATCH):
        losses = losses_of(perfect_move, solved, seed_stream(first), min(_BATCH, decisions - first))
        mistakes, worst = mistakes + int((losses > TOLERANCE).sum()), max(worst, float(losses.max()))
        report((first + len(losses)) / decisions)
    return Checked(decisions, mistakes, worst)


class _EveryDecision:
    """The net's values of every position at each depth of a plan, beside the solution."""

    def __init__(self, solution: Solution, plan: corrections.Plan, tolerance: float, report: Report) -> None:
        preset, depths = solution.variant, [1, *(depth for _, depth in plan)]
        if solution.precision != "double":
            raise ValueError("only a solution in double precision tells near-ties apart")
        self._solved, self._tolerance, self._layers = solution.verified_table(), tolerance, Layers(State(preset), None)
        filling, *steps = shares(report, *[1] * depths[-1])
        sweeps = Sweeps(self._layers, net.shipped(preset).compiled_for(preset), filling)
        self._tables = []
        for step in steps:
            if sweeps.depth in depths:
                self._tables.append(sweeps.values.copy())
            sweeps.sweep(step)
        self._tables.append(sweeps.values)

    def each_part(self, job: Callable[[Decisions], _Result], body: bytes | memoryview, report: Report) -> list[_Result]:
        return self._layers.each_part(
            lambda part: job(Decisions(body, self._tables, self._solved, self._tolerance, part)), report
        )
