"""Round robins between several agents."""

import copy
import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from ..agents import Agent, AgentLike, as_agent, distinct
from ..agents.sampling import DEFAULT_MAX_PLIES
from ..display import formatting
from ..display.notebook import Block
from ..errors import UrError
from ..records import Game
from ..rules import Variant
from ..solver.on_demand import SolutionLike
from ..support.checks import flag, integer, shown
from ..support.forks import cached_property
from ..support.interval import Interval
from ..support.naming import public
from ..support.progress import checked_progress
from . import interrupts, statistics
from ._game_log import MAX_LOGGED, Records
from .match import Starts, checked_settings
from .results import MatchError, MatchResult, cautions
from .runner import MatchRunner, MatchSettings, by_pair
from .statistics import GroupedMean

MAX_AGENTS = 100
MAX_SEATS = 20_000_000  # Agents times games: each agent's total of every pair of games is kept.


@public()
@dataclass(frozen=True, kw_only=True)
class Standing:
    """How one agent did against all the others in a tournament.

    Attributes
    ----------
    name : str
        The agent's name.
    games, wins : int
        The games that it played, and those that it won.
    win_rate, interval : float and Interval
        At 95%. Every match has the same dice, so the independent unit is all the games on one pair's dice.
    elo, elo_interval : float and Interval
        Against the field, by `win_rate`.
    loss, loss_interval, seconds_per_move : float, Interval and float, or None
        As in `MatchResult`, for this agent.
    """

    name: str
    games: int
    wins: int
    win_rate: float
    interval: Interval
    elo: float
    elo_interval: Interval
    loss: float | None
    loss_interval: Interval | None
    seconds_per_move: float | None = field(compare=False)

    def as_dict(self) -> dict[str, Any]:
        """Return the figures in JSON's types."""
        return formatting.fields_of(self)


@public()
@dataclass(frozen=True, kw_only=True)
class TournamentResult(formatting.Result):
    """A round robin. `str` gives its tables, and a notebook shows them.

    Attributes
    ----------
    variant : Variant
        The rules of the games.
    seed : int
        Pass it as `seed` to get the same dice again.
    standings : tuple of Standing
        Best first.
    matches : tuple of MatchResult
        One for every two agents.
    """

    variant: Variant
    seed: int
    standings: tuple[Standing, ...]
    matches: tuple[MatchResult, ...]

    @cached_property
    def records(self) -> Sequence[Game]:
        """With `records=True`, the games of each match in turn."""
        return Records([match._log for match in self.matches])

    def rows(self) -> list[dict[str, Any]]:
        """Return the `rows()` of each match in turn, with its number as `match`."""
        return [{"match": number, **row} for number, match in enumerate(self.matches, 1) for row in match.rows()]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "records"}  # The logs hold them.

    def _blocks(self) -> list[Block]:
        names = [row.name for row in self.standings]
        rates = {match.names: match.win_rate for match in self.matches}
        rates |= {(second, first): 1 - rate for (first, second), rate in rates.items()}
        standings = [("agent", "win rate", "Elo against field", "loss, points", "time a move")] + [
            (
                row.name,
                formatting.percent(row.win_rate, row.interval),
                formatting.rating(row.elo, row.elo_interval),
                formatting.points(row.loss, row.loss_interval),
                formatting.duration(row.seconds_per_move),
            )
            for row in self.standings
        ]
        crosstable = [["% won against", *names]] + [
            [name, *(f"{100 * rates[name, other]:.1f}" if other != name else "" for other in names)] for name in names
        ]
        title = f"{self.matches[0].games:,} games a match of {self.variant} (seed {self.seed}), with 95% intervals"
        title = "\n".join([title, *self.matches[0]._starts_in_words(), *cautions(self.matches)])
        if cut_short := sum(match.cut_short for match in self.matches):
            title += f"\nCut short, and scored as half a win: {cut_short:,}"
        return [title, formatting.filled(standings), crosstable]


class _AgentTotals:
    """One agent's games, summed by their dice. Every match has the same dice, so those are what is independent."""

    def __init__(self, agent: Agent, games: int) -> None:
        self.agent = agent
        self.pairs = np.zeros((4, (games + 1) // 2))
        self.wins = 0
        self.seconds = self.timed = 0.0

    def add(self, outcomes: NDArray[np.void], seat: int, first_game: int) -> None:
        scores = 1 - outcomes["score"] if seat else outcomes["score"]
        columns = scores, np.ones(len(outcomes)), outcomes["loss"][:, seat], outcomes["decisions"][:, seat]
        self.pairs[:, first_game // 2 : (first_game + len(outcomes) + 1) // 2] += list(map(by_pair, columns))
        self.wins += int(np.count_nonzero(scores == 1))
        self.seconds += float(outcomes["seconds"][:, seat].sum())
        self.timed += float(outcomes["timed"][:, seat].sum())

    def standing(self) -> Standing:
        scores, losses = GroupedMean(*self.pairs[:2]), GroupedMean(*self.pairs[2:])
        win_rate, interval = scores.win_rate()
        loss, loss_interval = losses.loss() if losses.size else (None, None)
        return Standing(
            name=self.agent.name,
            games=scores.size,
            wins=self.wins,
            win_rate=win_rate,
            interval=interval,
            elo=statistics.elo(win_rate),
            elo_interval=statistics.elo_interval(interval),
            loss=loss,
            loss_interval=loss_interval,
            seconds_per_move=self.seconds / self.timed if self.timed else None,
        )


def tournament(
    agents: Iterable[AgentLike] | Mapping[str, AgentLike],
    variant: Variant | str | None = None,
    *,
    start: Starts = None,
    records: bool = False,
    games: SupportsIndex = 1000,
    seed: SupportsIndex | None = None,
    solution: SolutionLike = None,
    max_plies: SupportsIndex = DEFAULT_MAX_PLIES,
    workers: SupportsIndex | None = None,
    executor: Executor | None = None,
    progress: Callable[[float], object] | None = None,
) -> TournamentResult:
    """Play a round robin: a `match` between every two agents, all on the same dice.

    Parameters
    ----------
    agents : iterable of agents, or a mapping from names to them
        From 2 to 100.
    games : int, default 1,000
        In each match. Agents times games may be at most 20 million.
    variant, start, records, seed, solution, max_plies, workers, executor, progress
        As for `ur.match`.

    Returns
    -------
    TournamentResult

    Raises
    ------
    MatchError
        If an agent fails. Its `earlier` holds the matches that were finished.

    Examples
    --------
    >>> result = ur.tournament({"ours": "classic:2", "easy": "easy", "random": "random"}, "quick", games=200, seed=1)
    >>> [row.name for row in result.standings], len(result.matches)
    (['ours', 'easy', 'random'], 3)
    """
    entrants, report = _entrants(agents), checked_progress(progress)
    integer(games, f"games, for {len(entrants)} agents,", 1, MAX_SEATS // len(entrants))
    max_logged = MAX_LOGGED // math.comb(len(entrants), 2)
    if flag(records, "records"):
        integer(games, f"games, where those of {len(entrants)} agents are kept,", 1, max_logged)
    settings = checked_settings(entrants, variant, start, records, games, seed, solution, max_plies, workers, executor)
    settings = replace(settings, max_logged=max_logged)
    totals = [_AgentTotals(agent, settings.games) for agent in entrants]
    pairings = list(itertools.combinations(totals, 2))
    matches: list[MatchResult] = []
    try:
        for pairing in pairings:
            matches.append(_meet(pairing, settings, lambda done: report((len(matches) + done) / len(pairings))))
    except MatchError as error:
        error.earlier = tuple(matches)
        raise
    except KeyboardInterrupt as interrupt:
        interrupts.keep(interrupt, *matches)
        raise
    standings = sorted((total.standing() for total in totals), key=lambda row: -row.win_rate)
    return TournamentResult(
        variant=settings.variant, seed=settings.seed, standings=tuple(standings), matches=tuple(matches)
    )


def _meet(
    totals: tuple[_AgentTotals, _AgentTotals], settings: MatchSettings, report: Callable[[float], object]
) -> MatchResult:
    runner = MatchRunner((totals[0].agent, totals[1].agent), settings)

    def watch(outcomes: NDArray[np.void]) -> None:
        for seat, total in enumerate(totals):
            total.add(outcomes, seat, runner.scores.size - len(outcomes))
        report(runner.scores.size / settings.games)

    return runner.play(watch)


def _entrants(agents: Iterable[AgentLike] | Mapping[str, AgentLike]) -> list[Agent]:
    """The agents, each under a name of its own."""
    if isinstance(agents, str) or not isinstance(agents, Iterable):
        raise UrError(f"a tournament takes a list of agents, not {shown(agents)}")
    given = itertools.islice(agents.values() if isinstance(agents, Mapping) else agents, MAX_AGENTS + 1)
    entrants = [copy.copy(as_agent(agent)) for agent in given]
    if not 2 <= len(entrants) <= MAX_AGENTS:
        raise UrError(f"a tournament takes from 2 to {MAX_AGENTS} agents")
    names = map(str, agents) if isinstance(agents, Mapping) else [agent.name for agent in entrants]
    for agent, name in zip(entrants, distinct(names), strict=True):
        agent.name = name
    return entrants
