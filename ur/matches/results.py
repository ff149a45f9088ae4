"""What a match reports."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..agents import expert_warning
from ..display import formatting
from ..display.notebook import Block
from ..errors import UrError
from ..records import Game
from ..rules import State, Variant
from ..support.forks import cached_property
from ..support.interval import Interval
from ..support.naming import public
from ..support.text import printable
from . import statistics
from ._game_log import MAX_LOGGED, GameLog
from .statistics import SPRT_BOUND

_VERDICTS = {"H0": "H0, the lower Elo", "H1": "H1, the higher Elo"}


@public()
@dataclass(frozen=True, kw_only=True)
class MatchResult(formatting.Result):
    """A match, from the side of its first agent. A pair of figures has the first agent's and then the second's.

    Intervals are at 95%. Figures that need a solution are None without one. `str` gives a report.
    """

    names: tuple[str, str]
    variant: Variant
    seed: int
    games: int
    wins: int
    losses: int
    cut_short: int
    """The games that reached `max_plies`. Each counts as half a win."""
    plies: int
    win_rate: float
    interval: Interval
    """That of `win_rate`."""
    adjusted_win_rate: float | None
    """The win rate with the luck of the dice taken out."""
    adjusted_interval: Interval | None
    loss: tuple[float | None, float | None]
    """The win chance given up at a decision, in these games."""
    loss_interval: tuple[Interval | None, Interval | None]
    seconds_per_move: tuple[float | None, float | None] = field(compare=False)
    """Over the moves that were not forced. Processor time, but wall time on Windows or if a user's function plays."""
    verdict: str | None
    """Which hypothesis a sequential test accepted, H0 or H1, if it settled."""
    llr: float | None = None
    """A sequential test's log-likelihood ratio, which settles it on reaching either of `llr_bounds`."""
    light_wins: int | None = None
    """Whichever agent had light. This figure and those below are None in a result that release 0.1 pickled."""
    light_win_rate: float | None = None
    light_interval: Interval | None = None
    captures: int | None = None
    """In all the games, as are `plies` and `lead_changes`."""
    lead_changes: int | None = None
    """The plies after which the solution had a new favourite."""
    starts: tuple[State, ...] = field(default=(), repr=False)
    """The positions that were given as `start`."""
    _log: GameLog | None = field(default=None, compare=False, repr=False)

    @property
    def dark_wins(self) -> int | None:
        """As `light_wins`."""
        return None if self.light_wins is None else self.wins + self.losses - self.light_wins

    @property
    def llr_bounds(self) -> tuple[float, float] | None:
        """Where a sequential test accepts H0, and where H1."""
        return None if self.llr is None else (-SPRT_BOUND, SPRT_BOUND)

    @property
    def elo(self) -> float:
        """How far the first agent is rated above the second, by `win_rate`."""
        return statistics.elo(self.win_rate)

    @property
    def elo_interval(self) -> Interval:
        """That of `elo`."""
        return statistics.elo_interval(self.interval)

    @cached_property
    def records(self) -> tuple[Game, ...]:
        """With `records=True`, the games in order. The first agent has light in the first game of each pair."""
        return tuple(self._each_record())

    def _each_record(self) -> Iterator[Game]:
        return self._log.records() if self._log else iter(())

    def rows(self) -> list[dict[str, Any]]:
        """A flat dict for each game, for a data frame."""
        if self._log is None:
            raise UrError(f"this result holds only totals: rows are kept for up to {MAX_LOGGED:,} games in all")
        return self._log.rows()

    def as_dict(self) -> dict[str, Any]:
        """The figures in JSON's types, as `--json` prints them."""
        derived = {name: getattr(self, name) for name in ("elo", "elo_interval", "dark_wins", "llr_bounds")}
        return super().as_dict() | dict(formatting.plain(derived))

    def _blocks(self) -> list[Block]:
        first, second = map(printable, self.names)
        lines = [
            f"{first} {self.wins:,}, {second} {self.losses:,}, in {self.games:,} game{'s' * (self.games != 1)} "
            f"of {self.variant} (seed {self.seed})",
            *self._starts_in_words(),
            *expert_warning(self.names, self.variant),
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
        rates.append(f"  in Elo         {formatting.rating(self.elo, self.elo_interval)}")
        times = map(formatting.duration, self.seconds_per_move)
        rows = zip(self.names, times, map(formatting.points, self.loss, self.loss_interval), strict=True)
        agents = formatting.filled([("agent", "time a move", "loss, points"), *rows])
        return ["\n".join(lines), "\n".join(rates), *self._games_in_words(), agents]

    def _starts_in_words(self) -> list[str]:
        if len(self.starts) < 2:
            return [f"From '{start.notation()}'" for start in self.starts]
        used = (self.games + 1) // 2
        return [f"From {f'the first {used:,} of ' * (used < len(self.starts))}{len(self.starts):,} positions in turn"]

    def _games_in_words(self) -> list[str]:
        if self.light_wins is None:
            return []
        totals = {"plies": self.plies, "captures": self.captures, "changes of the favourite": self.lead_changes}
        means = ", ".join(f"{total / self.games:.1f} {name}" for name, total in totals.items() if total is not None)
        rate = formatting.percent(self.light_win_rate, self.light_interval)
        return [f"By colour: light {self.light_wins:,}, dark {self.dark_wins:,}, so light {rate}\nA game has {means}"]


def evidence(llr: float) -> str:
    """Where a sequential test stands."""
    return f"LLR {llr:+.2f} (bounds {-SPRT_BOUND:+.2f}, {SPRT_BOUND:+.2f})"


@public()
class MatchError(UrError):
    """An agent raised an exception, which is this error's `__cause__`, or gave an illegal move.

    `state` is the position that it was given, and `result` reports the games that were finished before. In a
    tournament, `earlier` holds the matches before that one.
    """

    def __init__(self, message: str, state: State, result: MatchResult) -> None:
        super().__init__(message)
        self.state, self.result = state, result
        self.earlier: tuple[MatchResult, ...] = ()

    def __reduce__(self) -> tuple[object, ...]:
        return MatchError, (str(self), self.state, self.result), vars(self)
