"""The parts of the depth benchmark that are sampled: real searches, and games against depth 1."""

import threading
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

import numpy as np

from .. import agents
from ..agents import sampling
from ..evaluation.evaluator import EvaluatorLike
from ..matches.runner import MatchRunner, MatchSettings
from ..rules import State, seed_stream
from ._decisions import DecisionJob, DecisionResults, by_game
from .depth_row import DepthRow

POOL = 100_000  # The decisions that samples are drawn from. Selective searches are quick, and get ten times as many.
FEWEST_GAMES = 8  # With fewer, an interval says next to nothing.
ENOUGH_GAMES = 20_000  # Where a match stops, though there is time left.
EXACT_GAMES = 4_000  # For a row whose loss is exact. With the luck taken out, so many tell it from the next.
FEWEST_TIMED = 3  # Searches differ too much for fewer to mean anything.


class Budget:
    """Shares `seconds` among rows of these depths. If `elastic`, what a row leaves or overruns goes to the others."""

    def __init__(self, depths: Sequence[int], seconds: float | None, elastic: bool) -> None:
        self._shares = list(map(self.usual, depths))
        self._left, self._elastic, self._since = seconds or sum(self._shares), elastic, 0.0

    @staticmethod
    def usual(depth: int) -> float:
        """The seconds that a sampled row gets by default."""
        return min(0.25 * 1.75 ** (depth - 1), 7.0)

    def take(self) -> float:
        """The seconds for the next row."""
        if self._elastic and self._since:
            self._left = max(self._left - (time.perf_counter() - self._since), 0)
        seconds, self._since = self._left * self._shares[0] / sum(self._shares), time.perf_counter()
        self._left -= 0 if self._elastic else seconds
        del self._shares[0]
        return seconds


class DepthSampler:
    """Every row searches the front of one shuffled list of decisions. `decisions` and `games` fix a sample's size."""

    def __init__(self, settings: MatchSettings, decisions: int | None, games: int | None, selective: bool) -> None:
        self._settings, self._decisions, self._games = settings, decisions, games
        player = "normal" if settings.solution is None else agents.agent(evaluator=settings.solution)
        size = decisions if decisions and decisions > POOL else POOL * (10 if selective and not decisions else 1)
        pool = sampling.self_play(player, settings.variant, size, settings.seed, choices_only=True)
        order = np.random.default_rng(seed_stream(settings.seed)).permutation(len(pool.keys))[:decisions]
        self._sample = sampling.Sample(pool.keys[order], pool.games[order])
        self._decisions_a_pair = len(pool.keys) / (int(pool.games[-1]) + 1)  # One player's, in two games.

    def sampled_row(self, name: str, evaluator: EvaluatorLike, depth: int, selective: bool, seconds: float) -> DepthRow:
        """A whole row, from real searches."""
        plays = depth > 1 and self._games != 0
        agent = agents.agent(evaluator=evaluator, depth=depth, selective=selective)
        shallow = agents.agent(evaluator=evaluator, depth=1)
        results = self._search(self._job(agent), seconds / (1 + plays))
        row, losses = _timed(name, depth, results), np.concatenate([batch.losses for batch in results])
        if self._settings.solution is not None:
            loss, interval = by_game(losses, self._sample.games[: len(losses)]).loss()
            worst, best_rate = float(losses.max()), float(np.mean(losses == 0))
            where = State.from_key(self._sample.keys[losses.argmax()], self._settings.variant).notation()
            row = replace(row, loss=loss, loss_interval=interval, best_rate=best_rate, worst_loss=worst)
            row = replace(row, worst_position=where if worst else None)
        return self.with_match(replace(row, selective=selective), agent, shallow, self._settings.workers, seconds / 2)

    def timed_row(
        self, name: str, evaluator: EvaluatorLike, depth: int, seconds: float | None, timing: bool
    ) -> DepthRow:
        """A row with only the cost of a search. That is missing if three take too long, or without `timing`."""
        if not timing and self._decisions is None:
            return _timed(name, depth, [])
        seconds = seconds or min(0.01 * 2 ** (depth - 1), 0.25)
        job = self._job(agents.agent(evaluator=evaluator, depth=depth))
        if self._decisions is not None:
            return _timed(name, depth, self._search(job, seconds))
        timer = threading.Timer(min(2 * seconds + 1, threading.TIMEOUT_MAX), job.halt)
        timer.start()
        try:
            row = _timed(name, depth, self._search(job, seconds, FEWEST_TIMED))
        finally:
            timer.cancel()
        return row if row.decisions >= FEWEST_TIMED else _timed(name, depth, [])

    def with_match(
        self, row: DepthRow, deep: agents.Agent, shallow: agents.Agent, workers: int, seconds: float | None = None
    ) -> DepthRow:
        """The row, with the games of `deep` against `shallow`. With `seconds`, as many as fit in that time."""
        usual = EXACT_GAMES if seconds is None else ENOUGH_GAMES
        games, deadline = usual if self._games is None else self._games, float("inf")
        if self._games is None and seconds is not None and row.seconds is not None:
            pairs = workers * round(seconds / (row.seconds * self._decisions_a_pair))
            games = 0 if 4 * pairs < FEWEST_GAMES else min(max(2 * pairs, FEWEST_GAMES), games)
            deadline = time.perf_counter() + seconds
        if row.depth == 1 or not games:
            return row
        runner = MatchRunner((deep, shallow), replace(self._settings, games=games, workers=workers))
        result = runner.play(lambda _: runner.scores.size >= FEWEST_GAMES and time.perf_counter() >= deadline)
        figures = "games", "win_rate", "interval", "adjusted_win_rate", "adjusted_interval"
        return replace(row, **{figure: getattr(result, figure) for figure in figures})

    def _job(self, agent: agents.Agent) -> DecisionJob:
        return DecisionJob(agent, self._settings.variant, self._sample.keys, 0, self._settings.solution)

    def _search(self, job: DecisionJob, seconds: float, fewest: int = 1) -> list[DecisionResults]:
        deadline, results, count = time.perf_counter() + seconds, [], 0
        with closing(job.batches(1)) as batches:
            for batch in batches:
                results.append(batch)
                count += len(batch.losses)
                late = self._decisions is None and time.perf_counter() >= deadline
                if not len(batch.losses) or (late and count >= fewest):
                    break
        return results


def _timed(name: str, depth: int, results: list[DecisionResults]) -> DepthRow:
    count = sum(len(batch.losses) for batch in results)
    row = DepthRow(evaluator=name, depth=depth, decisions=count)
    if not count:
        return row
    seconds, nodes, table_hits = (sum(costs) / count for costs in zip(*(batch[1:] for batch in results), strict=True))
    return replace(row, seconds=seconds, nodes=nodes, table_hits=table_hits)
