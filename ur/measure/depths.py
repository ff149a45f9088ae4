"""The depth benchmark: what each depth of search costs, and how well it plays."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from .. import agents
from ..agents import sampling
from ..errors import UrError
from ..evaluation.evaluator import EvaluatorLike, name_of
from ..exact import sweeps, user_code
from ..exact.layers import Layers
from ..exact.visits import perfect_visits, visits_bytes
from ..matches.jobs import worker_count
from ..matches.runner import MAX_GAMES, MatchSettings, checked_seed
from ..rules import State, Variant
from ..search import engine
from ..search.evaluators import checked, default_name, kept_net, resolve
from ..solver import Solution, on_demand
from ..solver.table import Table
from ..support import memory
from ..support.checks import flag, integer, real, shown
from ..support.interval import Interval
from ..support.progress import Report, checked_progress, shares
from ._depth_sample import ENOUGH_GAMES, Budget, DepthSampler
from .depth_report import DepthRows
from .depth_row import DepthRow

MAX_ROWS = 1000
_PATIENCE, _BATCHED_PATIENCE = 30, 300  # The seconds that a function may take, unasked, to value every position.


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
    solution: on_demand.SolutionLike = None,
    workers: SupportsIndex | None = None,
    progress: Callable[[float], object] | None = None,
) -> DepthRows:
    """Measure what each depth of search costs and how well it plays, as `ur depths` does.

    Each row times real searches on one core, finds their loss against perfect play, and plays a match against the same
    evaluator at depth 1.

    Parameters
    ----------
    variant : Variant or str, default "finkel"
    depths : iterable of int, default 1 to 7
    evaluators : iterable or mapping, optional
        Anything that `evaluator=` takes, apart from a solution. A mapping gives them names. By default "classic", and
        "net" where one ships or is kept.
    exact : bool, optional
        Whether the loss comes from a search of every position at once, or from a sample. By default it is exact, unless
        the tables do not fit in memory, `seconds` or `decisions` asks for a sample, or your own function would take
        over 30 s to value every position (5 minutes for a batched one). True is an error where it cannot be done, and
        with it `seconds` and `decisions` set only the timing.
    selective : bool, default False
        Adds a sampled row for the selective search at each depth.
    seconds : float, optional
        The time to sample for; by default about 16 an evaluator. Deeper rows get more of it, and each searches at least
        one decision.
    decisions : int, optional
        Searches this many in each row, however long it takes.
    games : int, optional
        Plays this many in each row; 0 plays none. By default 4,000, or in a sampled row as many as its time allows.
    seed : int or None, default 0
        Fixes the decisions and the dice. With `decisions` and `games`, everything but the time then repeats.
    solution : Solution or False, optional
        By default the cached one, and a game no larger than Finkel's is solved if need be. Without one there is no
        loss, the decisions come from the games of "normal", and win rates are as played.
    workers : int, optional
        Threads for the sweeps and the matches. By default one a core, or as many as fit in memory; but the caller's
        alone wherever a function of your own is called.
    progress : callable, optional
        Called with the fraction done.

    Returns
    -------
    DepthRows

    Examples
    --------
    >>> rows = ur.compare_depths("finkel,pieces=2", [1, 2], evaluators=["classic"], games=200)
    >>> [(row.depth, row.method, round(100 * row.loss, 3), row.games) for row in rows]
    [(1, 'exact', 0.374, 0), (2, 'exact', 0.391, 200)]
    """
    benchmark = Benchmark(variant, depths, evaluators, exact, selective, seconds, decisions, games, seed, workers)
    report = checked_progress(progress)
    find = on_demand.require if benchmark.exact else on_demand.find
    solved = find(benchmark.variant, on_demand.Wait.SECONDS, solution)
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
        self.too_slow: dict[str, float] = {}
        """The functions that `swept` left to be sampled, and the seconds that each needs to value every position."""
        self._layers = functools.cache(lambda: Layers(State(self.variant), workers))
        self.exact = None if exact is None else flag(exact, "exact")
        self.selective = flag(selective, "selective")
        sampling.require_choices(self.variant)

    def swept(self, solution: Solution | None) -> list[str]:
        """The evaluators whose loss will be exact."""
        if solution is None or self.exact is False or (self.exact is None and (self.seconds or self.decisions)):
            return []
        functions = {name: given for name, given in self.evaluators.items() if callable(given)}
        try:
            layers = self._layers()
            # A sweep needs two tables and the visits. A function's first table is kept too, to play as depth 1.
            tables = layers.ranker.slots * sweeps.TABLE_BYTES * (3 + bool(functions))
            layers.require(lambda cells: max(tables, visits_bytes(layers, 1, cells)), "an exact comparison")
        except memory.NoRoomError:
            if self.exact:
                raise
            return []
        for name, given in {} if self.exact else functions.items():
            function = resolve(given, self.variant)
            seconds = user_code.seconds_to_value(layers, function)
            if seconds > (_BATCHED_PATIENCE if function.batched else _PATIENCE):
                self.too_slow[name] = seconds
        return [name for name in self.evaluators if name not in self.too_slow]

    def rows(self, solution: Solution | None, swept: list[str], report: Report) -> Iterator[DepthRow]:
        """Each row as it is finished, with loss if there is a `solution`."""
        searches = [(name, selective) for selective in (False, True)[: 1 + self.selective] for name in self.evaluators]
        sampled = [(name, selective) for name, selective in searches if selective or name not in swept]
        budget = Budget(self.depths * len(sampled), self.seconds, elastic=self.decisions is None and self.games is None)
        settings = MatchSettings(
            self.variant, ENOUGH_GAMES, self.seed, sampling.DEFAULT_MAX_PLIES, solution, self.workers, None
        )
        sampler = DepthSampler(settings, self.decisions, self.games, self.selective)
        usual = list(map(Budget.usual, self.depths))
        costs = [sum(usual) if search in sampled else sum(self._steps(search[0])) for search in searches]
        flowing, *reports = shares(report, 6 * bool(swept), *costs)
        if solution and swept:
            solved = solution.compiled_for(self.variant)
            solved.verify()
            visits = perfect_visits(self._layers(), solved, 1, flowing)
        for (name, selective), step in zip(searches, reports, strict=True):
            if (name, selective) not in sampled:
                yield from self._exact_rows(name, sampler, visits, solved, step)
                continue
            for depth, done in zip(self.depths, shares(step, *usual), strict=True):
                yield sampler.sampled_row(name, self.evaluators[name], depth, selective, budget.take())
                done(1)

    def _steps(self, name: str) -> list[float]:
        """Roughly the seconds that exact rows take in Finkel: to fill the first table, and then for each depth."""
        return [sweeps.FUNCTION_EFFORT if callable(self.evaluators[name]) else 2, *[2.5] * self.depths[-1]]

    def _exact_rows(
        self, name: str, sampler: DepthSampler, visits: list[NDArray[np.float32]], solved: Table, report: Report
    ) -> Iterator[DepthRow]:
        evaluator, layers = self.evaluators[name], self._layers()
        filling, *steps = shares(report, *self._steps(name))
        search = sweeps.Sweeps(layers, resolve(evaluator, self.variant), filling)
        if search.colours == 2:
            visits = perfect_visits(layers, solved, 2, lambda done: filling(1))
        # Looking moves up saves millions of calls of a user's function. A built-in evaluator is as quick as a table.
        by_table = callable(evaluator) and self.games != 0
        shallow = search.agent(copy=True) if by_table else agents.agent(evaluator=evaluator, depth=1)
        seconds = None if self.seconds is None else self.seconds / len(self.evaluators) / len(self.depths)
        timing = True
        for depth, step in enumerate(steps, 1):
            if depth not in self.depths:
                search.sweep(step)
                continue
            row = sampler.timed_row(name, evaluator, depth, seconds, timing)
            timing = row.seconds is not None
            row = sampler.with_match(row, search.agent(), shallow, layers.workers)
            score = search.sweep(step, (visits, solved), last=depth == self.depths[-1])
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
