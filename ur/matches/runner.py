"""Plays the games of a match in batches, and adds them up."""

import pickle
import secrets
import time
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..agents import Agent, caveats, playout
from ..agents.batching import BATCH, Batched, IllegalActionError
from ..agents.players import Random
from ..errors import UrError
from ..evaluation.evaluator import EvaluatorLike
from ..rules import State, Variant, seed_stream
from ..search.engine import searcher_for
from ..search.evaluators import resolve
from ..solver import Solution
from ..support import cpu
from ..support.checks import integer
from ..support.interval import Interval
from ..support.text import printable
from . import interrupts, statistics
from ._game_log import MAX_LOGGED, NET_GAMES, GameLog
from .jobs import Job, clock_for, in_batches
from .results import MatchError, MatchResult
from .statistics import GroupedMean, LuckAdjusted

MAX_GAMES = 10**12


@dataclass(frozen=True)
class MatchSettings:
    """What every game of a match or a tournament shares, checked."""

    variant: Variant
    games: int
    seed: int
    max_plies: int
    solution: Solution | None
    workers: int
    executor: Executor | None
    starts: tuple[State, ...] = ()
    records: bool = False
    max_logged: int = MAX_LOGGED
    """A longer match keeps only its totals."""
    net: EvaluatorLike = None
    """What counts lead changes where there is no solution."""


def checked_seed(seed: object) -> int:
    """The user's seed, or a fresh one that is short enough to type."""
    return secrets.randbelow(10**9) if seed is None else integer(seed, "seed")


class _Failure(NamedTuple):
    """What a user's agent did wrong."""

    seat: int
    game: int
    key: int
    message: str
    error: Exception | None

    def __reduce__(self) -> tuple[type["_Failure"], tuple[object, ...]]:
        try:  # Some exceptions cannot travel between processes, and then the message must do.
            error = pickle.loads(pickle.dumps(self.error))
        except Exception:
            error = None
        return _Failure, (*self[:4], error)


class _PlayedGames(NamedTuple):
    """Games that were finished, and what ended the batch early."""

    outcomes: NDArray[np.void]
    plies: NDArray[np.void]
    failure: _Failure | None


class _Pairs(Job[_PlayedGames]):
    """Plays pairs of games by their numbers."""

    def __init__(self, agents: tuple[Agent, Agent], settings: MatchSettings) -> None:
        super().__init__(agents, settings.variant)
        self.solution, self.records = settings.solution, settings.records
        self.net = settings.net
        self.games, self.stream, self.max_plies = settings.games, seed_stream(settings.seed), settings.max_plies
        self.starts = np.array([state.key for state in settings.starts or [State(self.variant)]], np.uint64)
        # Whether the faster loop for random players serves.
        self.plain = self.solution is None and not self.records and all(state.roll is None for state in settings.starts)
        self.fixed_batch = BATCH // 2 if any(isinstance(agent, Batched) for agent in agents) else None

    def run(self, start: int, count: int) -> _PlayedGames:
        table = None if self.solution is None else self.solution.compiled_for(self.variant)
        salts = self.agents[0].salt, self.agents[1].salt
        outcomes = np.zeros(min(2 * count, self.games - 2 * start), playout.GAME_TOTALS)
        starts = np.require(self.starts, requirements=["ALIGNED"])  # Dask may deliver it at an odd address.
        failure, clock = None, clock_for(self.agents)
        with self.players() as (first, second):
            logging = playout.Logging.EVERY_PLY if self.records else playout.Logging.NOTHING
            games = playout.GameRunner(first, second, table, self.stream, salts, self.max_plies, starts, logging)
            watched = 0 if self.net is None else max(NET_GAMES - 2 * start, 0)
            if watched:
                games.net, games.net_games = searcher_for(resolve(self.net, self.variant), 0), NET_GAMES
            wall_started, started = time.perf_counter(), clock()
            try:
                if self.plain and type(first) is type(second) is Random:
                    slow = max(watched, 2)  # The first pair gives the time a move.
                    games.play(2 * start, outcomes[:slow])
                    cpu.load("ur.matches._random_games").play(games, 2 * start + slow, outcomes[slow:])
                else:
                    games.play(2 * start, outcomes)
            except Exception as error:
                if not self.agents[games.culprit].calls_python:
                    raise
                message = str(error) if isinstance(error, UrError) else f"{type(error).__name__}: {error}"
                key = error.state.key if isinstance(error, IllegalActionError) else games.key
                outcomes = outcomes[: games.played]
                failure = _Failure(games.culprit, games.number, key, message, error)
            if clock is not time.perf_counter:
                # A thread's clock takes longer to read than many a move. So moves are timed by the wall, and scaled
                # by the share of that time for which this thread had a core.
                outcomes["seconds"] *= (clock() - started) / (time.perf_counter() - wall_started)
        if table is not None:
            table.check()
        # Where the table disagrees with a perfect move, in a near-tie, it is the table that has been rounded wrongly.
        outcomes["loss"][:, [agent.is_perfect for agent in self.agents]] = 0
        return _PlayedGames(outcomes, games.plies(), failure)


def by_pair(games: NDArray[np.float64]) -> NDArray[np.float64]:
    """The sums over each pair of games. An odd one at the end stands alone."""
    pairs = games[::2].copy()
    pairs[: len(games) // 2] += games[1::2]
    return pairs


class MatchRunner:
    """The games of a match so far."""

    def __init__(
        self, agents: tuple[Agent, Agent], settings: MatchSettings, sprt: tuple[float, float] | None = None
    ) -> None:
        self.agents, self.settings, self.sprt = agents, settings, sprt
        self.names = agents[0].name, agents[1].name
        self.wins = self.losses = self.light_wins = self.plies = self.turns = self.captures = self.lead_changes = 0
        self.light_scores = GroupedMean()
        self.scores, self.adjusted, self.loss = GroupedMean(), LuckAdjusted(), (GroupedMean(), GroupedMean())
        self.seconds, self.timed = np.zeros(2), np.zeros(2)
        self.repeated = not any(agent.chooses_at_random for agent in agents)  # until a pair's games differ
        self.verdict: str | None = None
        self.llr = 0.0 if sprt else None
        starts, scored = settings.starts or [State(settings.variant)], settings.solution is not None
        too_long = settings.games > settings.max_logged and not sprt
        self.log = None if too_long else GameLog(self.names, starts, scored)

    def play(self, watch: Callable[[NDArray[np.void]], object]) -> MatchResult:
        """Plays the match. `watch` sees each batch once it is counted, and may end the match by returning True."""
        settings, job = self.settings, _Pairs(self.agents, self.settings)
        try:
            with closing(in_batches(job, (settings.games + 1) // 2, settings.workers, settings.executor)) as batches:
                for outcomes, plies, failure in batches:
                    with interrupts.uninterrupted():
                        self._add(outcomes, plies)
                    if self.verdict:
                        break
                    if failure:
                        raise self._error(failure) from failure.error
                    if watch(outcomes) is True:
                        break
        except KeyboardInterrupt as interrupt:
            interrupts.keep(interrupt, self.result())
            raise
        return self.result()

    def _add(self, outcomes: NDArray[np.void], plies: NDArray[np.void]) -> None:
        if self.sprt and len(outcomes) > 1:
            whole = outcomes["score"][: len(outcomes) // 2 * 2]
            running = self.scores.running(by_pair(whole), np.full(len(whole) // 2, 2))[:, 1:]
            evidence = statistics.log_likelihood_ratio(running, self.sprt)
            if settled := statistics.sequential_test(evidence):
                outcomes, self.verdict = outcomes[: 2 * settled[0] + 2], settled[1]
            self.llr = float(evidence[len(outcomes) // 2 - 1])
        scores, sizes = outcomes["score"], by_pair(np.ones(len(outcomes)))
        self.wins += int(np.count_nonzero(scores == 1))
        self.losses += int(np.count_nonzero(scores == 0))
        self.plies += int(outcomes["plies"].sum())
        self.turns += int(outcomes["turns"].sum())
        self.captures += int(outcomes["captures"].sum())
        self.lead_changes += int(outcomes["lead_changes"].sum())
        self.repeated &= np.array_equal(outcomes["digest"][:-1:2], outcomes["digest"][1::2])
        light = scores.copy()
        light[1::2] = 1 - light[1::2]
        self.light_wins += int(np.count_nonzero(light == 1))
        self.light_scores.add(by_pair(light), sizes)
        self.seconds += [seconds.sum() for seconds in outcomes["seconds"].T]
        self.timed += [timed.sum() for timed in outcomes["timed"].T]
        self.scores.add(by_pair(scores), sizes)
        if self.settings.solution is not None:
            loss, decisions = by_pair(outcomes["loss"]), by_pair(outcomes["decisions"])
            for seat, groups in enumerate(self.loss):
                groups.add(loss[:, seat], decisions[:, seat])
            self.adjusted.add(loss[:, 0], loss[:, 1], sizes)
        if self.log and self.scores.size <= self.settings.max_logged:
            self.log.add(outcomes, plies)
        else:
            self.log = None

    def result(self) -> MatchResult:
        """The report on the games so far."""
        games = self.scores.size
        (win_rate, interval), light = (
            scores.win_rate() if games else (0.5, Interval(0.0, 1.0)) for scores in (self.scores, self.light_scores)
        )
        adjusted = self.adjusted.estimate() if games and self.settings.solution is not None else (None, None)
        first, second = (groups.loss() if groups.size else (None, None) for groups in self.loss)
        seconds = [
            float(spent / timed) if timed else None for spent, timed in zip(self.seconds, self.timed, strict=True)
        ]
        repeated = self.repeated and games > 1
        if self.log:
            self.log.repeated, self.log.by_net = repeated, self.settings.net is not None
        lead_changes, judge = None, None
        if self.settings.solution is not None:
            lead_changes, judge = self.lead_changes, "solution"
        elif self.settings.net is not None:
            lead_changes, judge = round(self.lead_changes * max(games / NET_GAMES, 1)), "net"
        return MatchResult(
            names=self.names,
            variant=self.settings.variant,
            seed=self.settings.seed,
            games=games,
            wins=self.wins,
            losses=self.losses,
            cut_short=games - self.wins - self.losses,
            plies=self.plies,
            win_rate=win_rate,
            interval=interval,
            adjusted_win_rate=adjusted[0],
            adjusted_interval=adjusted[1],
            loss=(first[0], second[0]),
            loss_interval=(first[1], second[1]),
            seconds_per_move=(seconds[0], seconds[1]),
            verdict=self.verdict,
            llr=self.llr,
            light_wins=self.light_wins,
            light_win_rate=light[0],
            light_interval=light[1],
            captures=self.captures,
            turns=self.turns,
            lead_changes=lead_changes,
            lead_changes_by=judge,
            self_play=self.agents[0].plays_like(self.agents[1]),
            starts=self.settings.starts,
            distinct_games=(games + 1) // 2 if repeated else games,
            repeatable=not any(agent.has_time_limit for agent in self.agents),
            caveats=caveats(self.agents, self.settings.variant),
            _log=self.log,
        )

    def _error(self, failure: _Failure) -> MatchError:
        result, state = self.result(), State.from_key(failure.key, self.settings.variant)
        place = "" if state.notation() in failure.message else f", at '{state.notation()}'"
        when = f"game {failure.game + 1} (seed {result.seed}){place}"
        if isinstance(self.agents[failure.seat], Batched):
            when = f"a call for several games (seed {result.seed})"
        return MatchError(f"{printable(result.names[failure.seat])} failed in {when}: {failure.message}", state, result)
