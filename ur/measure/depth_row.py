"""What the depth benchmark reports."""

from dataclasses import dataclass
from typing import Any

from ..display import formatting
from ..support.interval import Interval
from ..support.naming import public


@public()
@dataclass(frozen=True, kw_only=True)
class DepthRow:
    """One evaluator at one depth. Losses and rates are chances from 0 to 1, and what was not measured is None.

    Attributes
    ----------
    evaluator : str
        Its name.
    depth : int
        The moves that each search looked ahead.
    selective : bool
        Whether it used the selective search.
    decisions : int
        The searches that were timed. They are also the sample of a sampled row.
    seconds, nodes, table_hits : float
        The means of those searches, on one core.
    method : str
        "exact" if the next five figures cover every decision of perfect self-play, and otherwise "sampled".
    loss : float
        The win chance that a move gives up against perfect play.
    loss_interval : Interval
        At 95%. An exact one is `(loss, loss)`.
    best_rate : float
        The share of its moves that gave up nothing.
    worst_loss : float
        The largest loss of any one move.
    worst_position : str
        Where it made its worst mistake, in notation with the roll.
    games : int
        Those played against the same evaluator at depth 1.
    win_rate, adjusted_win_rate : float
        In those games, as in `MatchResult`.
    interval, adjusted_interval : Interval
        Those of the two win rates, at 95%.
    """

    evaluator: str
    depth: int
    decisions: int
    seconds: float | None = None
    nodes: float | None = None
    table_hits: float | None = None
    loss: float | None = None
    loss_interval: Interval | None = None
    games: int = 0
    win_rate: float | None = None
    interval: Interval | None = None
    adjusted_win_rate: float | None = None
    adjusted_interval: Interval | None = None
    method: str = "sampled"
    best_rate: float | None = None
    worst_loss: float | None = None
    worst_position: str | None = None
    selective: bool = False

    def as_dict(self) -> dict[str, Any]:
        """Return the figures in JSON's types."""
        return formatting.fields_of(self)
