"""The depth benchmark: what each depth of search costs, and how well it plays."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from .. import agents
from ..agents import sampling
from ..errors import UrError
from ..evaluation.evaluator import EvaluatorLike
from ..exact import strategies, sweeps
from ..exact.layers import Layers
from ..exact.visits import perfect_visits, visits_bytes
from ..matches.jobs import worker_count
from ..matches.runner import MAX_GAMES, MatchSettings, checked_seed
from ..rules import State, Variant
from ..search import engine
from ..search.evaluators import checked, default_name, kept_net, name_of, resolve
from ..solver import Solution, policy
from ..solver.table import Table
from ..support import memory
from ..support.checks import flag, integer, real, shown
from ..support.interval import Interval
from ..support.progress import Report, checked_progress, shares
from ._depth_sample import ENOUGH_GAMES, Budget, DepthSampler
from .depth_report import DepthRows
from .depth_row import DepthRow

MAX_ROWS = 1000


def compare_depths(
    variant: Variant | str = "finkel",
    depths: Iterable[SupportsIndex] = range(1, 8),
    *,
    evaluators: "Iterable[EvaluatorLike] | Mapping[str, EvaluatorLike] | None" = None,
    exact: bool | None = None,
    selective: bool = False,
    seconds: float | None = None,
    decisions: SupportsIndex | None = None,
    games: SupportsIndex | None = None,
    seed: SupportsIndex | None = 0,
    solution: policy.SolutionLike = None,
    workers: SupportsIndex | None = None,
    progress: Callable[[float], object] | None = None,
) -> DepthRows:
    """A row for each of `evaluators` (by default the built-in ones; a mapping gives them names) at each of `depths`.

    Each row times real searches on one core, and plays the same evaluator at depth 1 on `workers` threads. Its loss is
    exact, from a search of every position at once, unless the evaluator is a function, the tables do not fit, or
    `seconds` or `decisions` sets the size of a sample. `exact` decides outright. `games` fixes the length of a match.
    With `selective`, sampled rows for the selective search follow.

    Loss needs a `solution`. By default the cached one serves, and a game no larger than Finkel's is solved if need be;
    False does without.
    """
    benchmark = Benchmark(variant, depths, evaluators, exact, selective, seconds, decisions, games, seed, workers)
    report = checked_progress(progress)
    find = policy.require if benchmark.exact else policy.find
    solved = find(benchmark.variant, policy.Wait.SECONDS, solution)
    return DepthRows(benchmark.rows(solved, benchmark.swept(solved), report), benchmark.variant)


class Benchmark:
    """The arguments of `compare_depths`, checked before anything slow begins."""

    def __init__(
        self,
        variant: Variant | str,
        depths: Iterable[SupportsIndex],
        evaluators: "Iterable[EvaluatorLike] | Mapping[str, EvaluatorLike] | None",
        exact: object,
        selective: object,
        seconds: float | None,
        decisions: object,
        games: object,
        seed: object,
        workers: object,
    ) -> None:
        self.variant = Variant.named(variant)
        self.depths = sorted({integer(depth, "a depth", 1, engine.MAX_DEPTH) for depth in _listed(depths, "depths")})
        self.evaluators = _named_evaluators(evaluators, self.variant)
        self.seconds = None if seconds is None else real(seconds, "seconds")
        if self.seconds is not None and self.seconds <= 0:
            raise UrError(f"seconds must be above 0, not {seconds}")
        self.decisions = None if decisions is None else integer(decisions, "decisions", 1, sampling.MAX_POSITIONS)
        self.games = None if games is None else integer(games, "games", 0, MAX_GAMES)
        self.seed = checked_seed(seed)
        self.workers = worker_count(workers, calls_python=any(map(callable, self.evaluators.values())))
        self.exact = None if exact is None else flag(exact, "exact")
        self.selective = flag(selective, "selective")
        if self.exact and (functions := [name for name, given in self.evaluators.items() if callable(given)]):
            raise UrError(f"{functions[0]} is a function, whose loss can only be sampled")
        sampling.require_choices(self.variant)

    def swept(self, solution: Solution | None) -> list[str]:
        """The evaluators whose loss will be exact."""
        if solution is None or self.exact is False or (self.exact is None and (self.seconds or self.decisions)):
            return []
        try:
            layers = Layers(State(self.variant), self.workers)
            size = layers.ranker.slots * sweeps.TABLE_BYTES
            solved = solution._compiled_for(self.variant)
            strategies.require_room(
                layers,
                [],
                solved,
                lambda cells: size + max(2 * size, visits_bytes(layers, cells)),
                "an exact comparison",
            )
        except memory.NoRoomError:
            if self.exact:
                raise
            return []
        return [name for name, given in self.evaluators.items() if not callable(given)]

    def rows(self, solution: Solution | None, swept: list[str], report: Report) -> Iterator[DepthRow]:
        """Each row as it is finished, with loss if there is a `solution`."""
        layers = Layers(State(self.variant), self.workers) if swept else None
        searches = [(name, selective) for selective in (False, True)[: 1 + self.selective] for name in self.evaluators]
        sampled = [(name, selective) for name, selective in searches if selective or name not in swept]
        budget = Budget(self.depths * len(sampled), self.seconds, elastic=self.decisions is None and self.games is None)
        settings = MatchSettings(
            self.variant, ENOUGH_GAMES, self.seed, sampling.DEFAULT_MAX_PLIES, solution, self.workers, None
        )
        sampler = DepthSampler(settings, self.decisions, self.games, self.selective)
        usual = list(map(Budget.usual, self.depths))
        costs = [sum(usual) if search in sampled else 3 * self.depths[-1] + 2 for search in searches]
        flowing, *reports = shares(report, 12 * bool(swept), *costs)
        if solution and layers:
            solved = solution._compiled_for(self.variant)
            visits = perfect_visits(layers, solved, flowing)
        for (name, selective), step in zip(searches, reports, strict=True):
            if layers and (name, selective) not in sampled:
                yield from self._swept(name, sampler, layers, (visits, solved), step)
                continue
            for depth, done in zip(self.depths, shares(step, *usual), strict=True):
                yield sampler.sampled_row(name, self.evaluators[name], depth, selective, budget.take())
                done(1)

    def _swept(
        self,
        name: str,
        sampler: DepthSampler,
        layers: Layers,
        scoring: tuple[NDArray[np.float32], Table],
        report: Report,
    ) -> Iterator[DepthRow]:
        evaluator, deepest = self.evaluators[name], self.depths[-1]
        filling, *steps = shares(report, *[1] * (deepest + 1))
        search = sweeps.Sweeps(layers, resolve(evaluator, self.variant), filling)
        seconds = None if self.seconds is None else self.seconds / len(self.evaluators) / len(self.depths)
        timing = True
        for depth, step in enumerate(steps, 1):
            if depth not in self.depths:
                search.sweep(step)
                continue
            row = sampler.timed_row(name, evaluator, depth, seconds, timing)
            timing = row.seconds is not None
            row = sampler.with_match(row, evaluator, search.agent())
            score = search.sweep(step, scoring, last=depth == deepest)
            yield replace(row, method="exact", loss_interval=Interval(score.loss, score.loss), **score._asdict())


def _listed(items: object, name: str) -> list[Any]:
    if isinstance(items, str) or not isinstance(items, Iterable):
        raise UrError(f"{name} must be a list, not {shown(items)}")
    found = list(itertools.islice(items, MAX_ROWS + 1))
    if not 1 <= len(found) <= MAX_ROWS:
        raise UrError(f"{name} must list from 1 to {MAX_ROWS} items")
    return found


def _named_evaluators(given: object, variant: Variant) -> dict[str, EvaluatorLike]:
    if given is None:
        given = ["classic", "net"] if default_name(variant) == "net" or kept_net(variant) else ["classic"]
    values = _listed(given.values() if isinstance(given, Mapping) else given, "evaluators")
    evaluators = [checked(value) or default_name(variant) for value in values]
    for evaluator in evaluators:
        if evaluator == "perfect" or resolve(evaluator, variant).exact:
            raise UrError("perfect play looks its moves up, so it has no depths to compare")
    names = map(str, given) if isinstance(given, Mapping) else map(name_of, evaluators)
    return dict(zip(agents.distinct(names), evaluators, strict=True))
