"""What a match reports."""

from dataclasses import dataclass, field

from ..errors import UrError
from ..rules import State, Variant
from ..support.text import printable
from . import _formatting, statistics
from .statistics import Interval

FORMAT_VERSION = 1
_VERDICTS = {"H0": "H0, the lower Elo", "H1": "H1, the higher Elo"}


@dataclass(frozen=True, kw_only=True)
class MatchResult:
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

    @property
    def elo(self) -> float:
        """How far the first agent is rated above the second, by `win_rate`."""
        return statistics.elo(self.win_rate)

    @property
    def elo_interval(self) -> Interval:
        """That of `elo`."""
        return statistics.elo_interval(self.interval)

    def _as_json(self) -> object:
        figures = {"version": FORMAT_VERSION, **vars(self), "elo": self.elo, "elo_interval": self.elo_interval}
        return _formatting.plain(figures)

    def __str__(self) -> str:
        first, second = map(printable, self.names)
        lines = [
            f"{first} {self.wins:,}, {second} {self.losses:,}, in {self.games:,} game{'s' * (self.games != 1)} "
            f"of {self.variant} (seed {self.seed})"
        ]
        if self.cut_short:
            lines.append(f"Cut short, and scored as half a win: {self.cut_short:,}")
        if self.verdict:
            lines.append(f"The sequential test accepted {_VERDICTS[self.verdict]}.")
        if not self.games:
            return lines[0]
        lines += ["", f"Win rate of {first}, with 95% intervals"]
        lines.append(f"  as played      {_formatting.percent(self.win_rate, self.interval)}")
        if self.adjusted_interval:
            lines.append(f"  luck-adjusted  {_formatting.percent(self.adjusted_win_rate, self.adjusted_interval)}")
        lines.append(f"  in Elo         {_formatting.rating(self.elo, self.elo_interval)}")
        times = map(_formatting.duration, self.seconds_per_move)
        rows = zip(self.names, times, map(_formatting.points, self.loss, self.loss_interval), strict=True)
        return "\n".join([*lines, "", _formatting.table([("agent", "time a move", "loss, points"), *rows])])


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
