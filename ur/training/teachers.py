"""Where a network's examples come from: a solution, or its own play."""

from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ..evaluation.compiled import CompiledEvaluator
from ..rules import Variant
from ..search.engine import searcher_for
from ..search.evaluators import resolve
from ..solver import Solution, on_demand
from ..solver.ranking import ranker
from ..solver.table import Table
from ..support import memory
from ..support.waiting import result_of
from ._examples import Examples, Lookahead

BATCH = 4096  # decisions between changes of pace

_MAX_CROSSING = 10_000_000  # positions, beyond which a path that crosses itself takes too long to solve
_ROUND = 8  # batches of self-play with one teacher
_CLASSIC_ROUNDS = 12
# On a path that crosses itself a side can put off the end almost for ever, and a net would learn to take that for
# winning. So `classic` adjudicates this share of the games at each move.
_ADJUDICATED = 0.003

Batches = Generator[tuple[bytes, Callable[[list[int]], object]], None, None]
"""Batches of examples, each with where to report the positions that were misjudged."""


def wait_for_teacher(variant: Variant) -> on_demand.Wait:
    """How long to wait for a solve: as long as it takes, unless the rules are too large."""
    from ..solver.kernels.run import memory_needed

    ranking = ranker(variant)
    slow = not ranking.lane and ranking.positions > _MAX_CROSSING
    too_large = slow or memory_needed(variant, "single") > memory.available()
    return on_demand.Wait.NONE if too_large else on_demand.Wait.MINUTES


def by_solution(solution: Solution, stream: int, batches: int) -> Batches:
    """The teacher is perfect."""
    table = Table(solution.variant, np.array(solution.verified_table().values).data)  # NumPy's large pages are faster.
    examples = Examples(table, stream, for_net=True)
    for _ in range(batches):
        yield examples.batch(BATCH), examples.revisit


def by_self_play(variant: Variant, stream: int, batches: int, latest: Callable[[], CompiledEvaluator]) -> Batches:
    """The teacher is `classic` at first, and then the `latest` net. A second thread plays a round ahead."""
    searcher, adjudicator = (searcher_for(resolve("classic", variant), 1) for _ in range(2))
    lookahead = Lookahead(variant, searcher, adjudicator, 0 if ranker(variant).lane else _ADJUDICATED)
    examples, misjudged = Examples(lookahead, stream, for_net=True), list[int]()

    def play() -> list[bytes]:
        return [examples.batch(BATCH) for _ in range(_ROUND)]

    with ThreadPoolExecutor(1, "ur") as player:
        coming = player.submit(play)
        for start in range(0, batches, _ROUND):
            teacher = latest() if start >= _CLASSIC_ROUNDS * _ROUND else None
            played = result_of(coming)
            examples.revisit(misjudged)
            misjudged.clear()
            if teacher:
                searcher.use(teacher)
            coming = player.submit(play)
            yield from ((batch, misjudged.extend) for batch in played[: batches - start])
