"""What a match reports."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..display import formatting
from ..display.notebook import Block
from ..errors import UrError
from ..records import Game
from ..rules import State, Variant
from ..support.forks import cached_property
from ..support.interval import Interval
from ..support.naming import public
from ..support.text import plural, printable
from . import statistics
from ._game_log import MAX_LOGGED, NET_GAMES, GameLog, Records
from .statistics import SPRT_BOUND

_VERDICTS = {"H0": "H0, the lower Elo", "H1": "H1, the higher Elo"}


@public()
@dataclass(frozen=True, kw_only=True)
class MatchResult(formatting.Result):
    """A match, from the side of its first agent. `str` gives a report, and a notebook shows it as a table.

    A pair of figures has the first agent's and then the second's. Intervals are at 95%. Figures that need a solution
    are None without one, and those by colour are None in the oldest pickles.

    Attributes
    ----------
    names : tuple of str
        The two agents' names.
    variant : Variant
        The rules of the games.
    seed : int
        Pass it as `seed` to get the same dice again.
    starts : tuple of State
        The positions that were given as `start`.
    games, wins, losses : int
        The games played, and those that the first agent won and lost.
    cut_short : int
        The games that reached `max_plies`. Each counts as half a win.
    distinct_games : int
        `games`, or the number of pairs if the agents chose alike throughout, so that every game was played twice.
    repeatable : bool
        False if an agent has a time limit, so that the seed fixes only the dice.
    caveats : tuple of str
        What `expert` or a level played by, where that depends on the tables and nets that are stored.
    self_play : bool
        Whether one agent had both seats. The report then gives no Elo.
    plies, turns, captures : int
        In all the games. A turn is a side's plies until the other side rolls. `turns` is None in older pickles.
    lead_changes : int or None
        The plies after which the other side was the favourite.
    lead_changes_by : {"solution", "net", None}
        What named the favourite. A net counts the first 2,000 games, and a longer match's total is scaled up.
    win_rate : float
        The first agent's share of the games, as played.
    interval : Interval
        That of `win_rate`, with the pair as the independent unit. It adds one won pair and one lost, so that a short
        or one-sided match claims no certainty.
    adjusted_win_rate, adjusted_interval : float and Interval, or None
        Each result less the luck of its rolls, by the solution. It estimates the same win rate with far less noise.
    light_wins, light_win_rate, light_interval : int, float and Interval
        The same games by colour, whichever agent had it.
    loss, loss_interval : pairs of float and of Interval, or of None
        The win chance given up at a decision. These decisions depend on the opponent: `ur.regret` compares agents.
    seconds_per_move : pair of float or None
        Over the moves that were not forced. Processor time, but wall time on Windows or if a user's function plays.
    verdict : {"H0", "H1", None}
        Which hypothesis a sequential test accepted, if it settled.
    llr : float or None
        A sequential test's log-likelihood ratio, which settles it on reaching either of `llr_bounds`.
    """

    names: tuple[str, str]
    variant: Variant
    seed: int
    games: int
    wins: int
    losses: int
    cut_short: int
    plies: int
    win_rate: float
    interval: Interval
    adjusted_win_rate: float | None
    adjusted_interval: Interval | None
    loss: tuple[float | None, float | None]
    loss_interval: tuple[Interval | None, Interval | None]
    seconds_per_move: tuple[float | None, float | None] = field(compare=False)
    verdict: str | None
    llr: float | None = None
    light_wins: int | None = None
    light_win_rate: float | None = None
    light_interval: Interval | None = None
    captures: int | None = None
    lead_changes: int | None = None
    lead_changes_by: str | None = None
    turns: int | None = None
    self_play: bool = field(default=False, compare=False)
    starts: tuple[State, ...] = field(default=(), repr=False)
    distinct_games: int | None = None
    repeatable: bool = True
    caveats: tuple[str, ...] = field(default=(), repr=False)
    _log: GameLog | None = field(default=None, compare=False, repr=False)

    @property
    def dark_wins(self) -> int | None:
        """The games that dark won, whichever agent had it."""
        return None if self.light_wins is None else self.wins + self.losses - self.light_wins

    @property
    def llr_bounds(self) -> tuple[float, float] | None:
        """Where a sequential test accepts H0, and where H1."""
        return None if self.llr is None else (-SPRT_BOUND, SPRT_BOUND)

    @property
    def elo(self) -> float:
        """How far the first agent is rated above the second, by `win_rate`. After a clean sweep it is infinite."""
        return statistics.elo(self.win_rate)

    @property
    def elo_interval(self) -> Interval:
        """The 95% interval of `elo`."""
        return statistics.elo_interval(self.interval)

    @cached_property
    def records(self) -> Sequence[Game]:
        """With `records=True`, the games in order. The first agent has light in the first game of each pair.

        Each is built when it is first asked for. One that repeats its twin has a Repeats tag: see `distinct_games`.
        """
        return Records([self._log])

    def each_record(self) -> Iterator[Game]:
        """The records, without holding on to them.

        :meta private:
        """
        return map(self._log.replay, range(self._log.kept)) if self._log else iter(())

    def rows(self) -> list[dict[str, Any]]:
        """Return a flat dict for each game, which `pandas.DataFrame` takes as it is.

        The keys are `game`, `pair`, `start`, the agents' names as `first`, `second`, `light` and `dark`, `winner`
        ("light", "dark" or "neither"), the first agent's `score`, `plies`, `turns`, `captures` and `repeat` (see
        `distinct_games`). A solution or a net adds `lead_changes`. A solution adds the totals `first_loss`,
        `second_loss`, `first_decisions` and `second_decisions`.

        Raises
        ------
        UrError
            If there were more than a million games in all. Only their totals are kept.

        Examples
        --------
        >>> [row["light"] for row in ur.match("easy", "greedy", "quick", games=2).rows()]
        ['easy', 'greedy']
        """
        if self._log is None:
            raise UrError(f"this result holds only totals: rows are kept for up to {MAX_LOGGED:,} games in all")
        return self._log.rows()

    def as_dict(self) -> dict[str, Any]:
        """Return the figures in JSON's types, as `--json` prints them. An infinite Elo is None."""
        derived = {name: getattr(self, name) for name in ("elo", "elo_interval", "dark_wins", "llr_bounds")}
        return super().as_dict() | dict(formatting.plain(derived))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "records"}  # The logs hold them.

    def _blocks(self) -> list[Block]:
        first, second = map(printable, self.names)
        lines = [
            f"{first} {self.wins:,}, {second} {self.losses:,}, in {plural(self.games, 'game')} "
            f"of {self.variant} (seed {self.seed})",
            *self._starts_in_words(),
            *cautions([self]),
        ]
        if self.cut_short:
            lines.append(f"Cut short, and scored as half a win: {self.cut_short:,}")
        if self.verdict or self.llr is not None:
            outcome = f"accepted {_VERDICTS[self.verdict]}" if self.verdict else "has not settled"
            lines.append(f"The sequential test {outcome}." + ("" if self.llr is None else f" {evidence(self.llr)}"))
        if not self.games:
            return ["\n".join(lines)]
        rates = [f"Win rate of {first}, with 95% intervals"]
        rates.append(f"  as played      {formatting.percent(self.win_rate, self.interval)}")
        if self.adjusted_interval:
            rates.append(f"  luck-adjusted  {formatting.percent(self.adjusted_win_rate, self.adjusted_interval)}")
        if not self.self_play:
            rates.append(f"  in Elo         {formatting.rating(self.elo, self.elo_interval)}")
        times = map(formatting.duration, self.seconds_per_move)
        rows = zip(self.names, times, map(formatting.points, self.loss, self.loss_interval), strict=True)
        agents = formatting.filled([("agent", "time a move", "loss, points"), *rows])
        return ["\n".join(lines), "\n".join(rates), *self._games_in_words(), agents]

    def _starts_in_words(self) -> list[str]:
        if len(self.starts) < 2:
            return [f"From '{start.notation()}'" for start in self.starts]
        used = (self.games + 1) // 2
        which = f"the first {used:,} of " if used < len(self.starts) else ""
        return [f"From {which}{len(self.starts):,} positions in turn"]

    def _games_in_words(self) -> list[str]:
        if self.light_wins is None:
            return []
        changes = "changes of the favourite"
        if self.lead_changes_by == "net":
            changes += " (by the net)" if self.games <= NET_GAMES else f" (by the net, in the first {NET_GAMES:,})"
        totals = {"plies": self.plies, "turns": self.turns, "captures": self.captures, changes: self.lead_changes}
        means = ", ".join(f"{total / self.games:.1f} {name}" for name, total in totals.items() if total is not None)
        rate = formatting.percent(self.light_win_rate, self.light_interval)
        return [f"By colour: light {self.light_wins:,}, dark {self.dark_wins:,}, so light {rate}\nA game has {means}"]


def cautions(matches: Sequence[MatchResult]) -> list[str]:
    """The lines that a reader of these results must see, however they are shown."""
    lines = list(dict.fromkeys(line for match in matches for line in match.caveats))
    if not all(match.repeatable for match in matches):
        lines.append("An agent has a time limit, so the same seed gives the same dice but will not repeat these games.")
    return lines + [
        f"{' and '.join(map(printable, match.names))} chose alike, so each game was played twice: "
        f"{match.distinct_games:,} of the {match.games:,} are distinct."
        for match in matches
        if match.distinct_games not in (None, match.games)
    ]


def evidence(llr: float) -> str:
    """Where a sequential test stands."""
    return f"LLR {llr:+.2f} (bounds {-SPRT_BOUND:+.2f}, {SPRT_BOUND:+.2f})"


@public()
class MatchError(UrError):
    """An agent raised an exception, which is this error's `__cause__`, or gave an illegal move.

    Attributes
    ----------
    state : State
        The position that the agent was given.
    result : MatchResult
        The games that were finished before.
    earlier : tuple of MatchResult
        In a tournament, the matches before that one.

    Examples
    --------
    >>> try:
    ...     ur.match(lambda state: ur.PASS, "easy", "quick", seed=1)
    ... except ur.MatchError as error:
    ...     print(error.state.notation(), "after", error.result.games, "games")
    quick 0/0 light 1 after 0 games
    """

    def __init__(self, message: str, state: State, result: MatchResult) -> None:
        super().__init__(message)
        self.state, self.result = state, result
        self.earlier: tuple[MatchResult, ...] = ()

    def __reduce__(self) -> tuple[object, ...]:
        return MatchError, (str(self), self.state, self.result), vars(self)
