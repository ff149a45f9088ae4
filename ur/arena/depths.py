"""The depth benchmark: what each depth of search costs, and how well it plays."""

import itertools
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, SupportsIndex

import numpy as np

from .. import agents
from ..errors import UrError
from ..evaluation.evaluator import EvaluatorLike
from ..rules import Variant, seed_stream
from ..search import engine
from ..search.evaluators import checked, default_name, name_of, resolve
from ..solver import Solution, policy
from ..support.checks import checked_progress, integer, real, shown
from . import sampling
from ._decisions import DecisionJob, by_game
from ._jobs import in_batches, worker_count
from ._match_runner import MOST_GAMES, MatchRunner, MatchSettings, checked_seed
from .statistics import Interval

POOL = 100_000  # The decisions from which samples are drawn, unless more are asked for.
FEWEST_GAMES = 8  # With fewer, an interval says next to nothing.
ENOUGH_GAMES = 20_000  # Where a match stops, though there is time left.
MOST_ROWS = 1000


@dataclass(frozen=True, kw_only=True)
class DepthRow:
    """One evaluator at one depth. Intervals are at 95%, and what was not measured is None."""

    evaluator: str
    depth: int
    decisions: int
    """The sample behind the next four figures, each of which is a mean over it."""
    seconds: float
    nodes: float
    table_hits: float
    loss: float | None
    loss_interval: Interval | None
    games: int = 0
    """Those played against the same evaluator at depth 1. The figures for them are as in `MatchResult`."""
    win_rate: float | None = None
    interval: Interval | None = None
    adjusted_win_rate: float | None = None
    adjusted_interval: Interval | None = None


def compare_depths(
    variant: Variant | str = "finkel",
    depths: Iterable[SupportsIndex] = range(1, 8),
    *,
    evaluators: "Iterable[EvaluatorLike] | Mapping[str, EvaluatorLike] | None" = None,
    seconds: float | None = None,
    decisions: SupportsIndex | None = None,
    games: SupportsIndex | None = None,
    seed: SupportsIndex | None = 0,
    solution: policy.SolutionLike = None,
    workers: SupportsIndex | None = None,
    progress: Callable[[float], object] | None = None,
) -> list[DepthRow]:
    """A row for each of `evaluators` (by default the built-in ones; a mapping gives them names) at each of `depths`.

    Every row takes its decisions from the front of one shuffled list, and searches them on one core. Then it plays the
    same evaluator at depth 1, on `workers` threads. Samples are as large as `seconds` in all allow (by default, about
    16 an evaluator for depths 1 to 7), except that `decisions` and `games` fix their sizes.

    Loss needs a `solution`. By default the cached one serves, and a game no larger than Finkel's is solved if need be;
    False does without.
    """
    benchmark = Benchmark(variant, depths, evaluators, seconds, decisions, games, seed, workers)
    report = checked_progress(progress)
    return benchmark.measure(policy.find(benchmark.variant, policy.Wait.SECONDS, solution), report)


class Benchmark:
    """The arguments of `compare_depths`, checked before anything slow begins."""

    def __init__(
        self,
        variant: Variant | str,
        depths: Iterable[SupportsIndex],
        evaluators: "Iterable[EvaluatorLike] | Mapping[str, EvaluatorLike] | None",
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
        self.decisions = None if decisions is None else integer(decisions, "decisions", 1, sampling.MOST_POSITIONS)
        self.games = None if games is None else integer(games, "games", 0, MOST_GAMES)
        self.seed = checked_seed(seed)
        self.workers = worker_count(workers, calls_python=any(map(callable, self.evaluators.values())))
        sampling.require_choices(self.variant)

    def measure(self, solution: Solution | None, report: Callable[[float], object]) -> list[DepthRow]:
        """The rows, with loss if there is a `solution`."""
        player = "normal" if solution is None else agents.agent(evaluator=solution)
        pool = sampling.self_play(player, self.variant, max(POOL, self.decisions or 0), self.seed, choices_only=True)
        order = np.random.default_rng(seed_stream(self.seed)).permutation(len(pool.keys))[: self.decisions]
        sample = sampling.Sample(pool.keys[order], pool.games[order])
        decisions_a_pair = len(pool.keys) / (int(pool.games[-1]) + 1)  # A player makes half of those in each game.

        wanted = list(itertools.product(self.evaluators, self.depths))
        shares = [min(0.25 * 1.75 ** (depth - 1), 7.0) for _, depth in wanted]  # The default seconds for each row.
        deadline = time.perf_counter() + (self.seconds or sum(shares))
        rows = []
        for index, (name, depth) in enumerate(wanted):
            seconds = max(deadline - time.perf_counter(), 0) * shares[index] / sum(shares[index:])
            if self.decisions is not None or self.games is not None:  # Fixed samples may take any time.
                seconds = shares[index] * (self.seconds or sum(shares)) / sum(shares)
            plays = depth > 1 and self.games != 0
            row = self._search(name, depth, sample, solution, seconds / (1 + plays))
            if plays:
                row = self._play(row, solution, seconds / 2, row.seconds * decisions_a_pair)
            rows.append(row)
            report(sum(shares[: index + 1]) / sum(shares))
        return rows

    def _search(
        self, name: str, depth: int, sample: sampling.Sample, solution: Solution | None, seconds: float
    ) -> DepthRow:
        agent = agents.agent(evaluator=self.evaluators[name], depth=depth)
        deadline, answers = time.perf_counter() + seconds, []
        with closing(
            in_batches(DecisionJob(agent, self.variant, sample.keys, 0, solution), len(sample.keys), 1)
        ) as batches:
            for batch in batches:
                answers.append(batch)
                if self.decisions is None and time.perf_counter() >= deadline:
                    break
        losses = np.concatenate([batch.losses for batch in answers])
        count = len(losses)
        loss, interval = (None, None) if solution is None else by_game(losses, sample.games[:count]).loss()
        return DepthRow(
            evaluator=name,
            depth=depth,
            decisions=count,
            seconds=sum(batch.seconds for batch in answers) / count,
            nodes=sum(batch.nodes for batch in answers) / count,
            table_hits=sum(batch.table_hits for batch in answers) / count,
            loss=loss,
            loss_interval=interval,
        )

    def _play(self, row: DepthRow, solution: Solution | None, seconds: float, seconds_a_pair: float) -> DepthRow:
        games = self.games or min(2 * self.workers * round(seconds / seconds_a_pair), ENOUGH_GAMES)
        if not self.games and games < FEWEST_GAMES // 2:
            return row
        games = self.games or max(games, FEWEST_GAMES)
        deep, shallow = (
            agents.agent(evaluator=self.evaluators[row.evaluator], depth=depth) for depth in (row.depth, 1)
        )
        settings = MatchSettings(self.variant, games, self.seed, sampling.MAX_PLIES, solution, self.workers, None)
        runner, deadline = MatchRunner((deep, shallow), settings), time.perf_counter() + seconds
        result = runner.play(
            lambda _: not self.games and runner.scores.size >= FEWEST_GAMES and time.perf_counter() >= deadline
        )
        return replace(
            row,
            games=result.games,
            win_rate=result.win_rate,
            interval=result.interval,
            adjusted_win_rate=result.adjusted_win_rate,
            adjusted_interval=result.adjusted_interval,
        )


def _listed(items: object, name: str) -> list[Any]:
    if isinstance(items, str) or not isinstance(items, Iterable):
        raise UrError(f"{name} must be a list, not {shown(items)}")
    found = list(itertools.islice(items, MOST_ROWS + 1))
    if not 1 <= len(found) <= MOST_ROWS:
        raise UrError(f"{name} must list from 1 to {MOST_ROWS} items")
    return found


def _named_evaluators(given: object, variant: Variant) -> dict[str, EvaluatorLike]:
    if given is None:
        given = dict.fromkeys(("classic", default_name(variant))).keys()
    values = _listed(given.values() if isinstance(given, Mapping) else given, "evaluators")
    evaluators = [checked(value) or default_name(variant) for value in values]
    for evaluator in evaluators:
        if evaluator == "perfect" or resolve(evaluator, variant).exact:
            raise UrError("perfect play looks its moves up, so it has no depths to compare")
    names = map(str, given) if isinstance(given, Mapping) else map(name_of, evaluators)
    return dict(zip(agents.distinct(names), evaluators, strict=True))
