"""What the depth benchmark reports."""

from dataclasses import dataclass
from typing import Any

from ..display import formatting
from ..support.interval import Interval
from ..support.naming import public


@public()
@dataclass(frozen=True, kw_only=True)
class DepthRow:
    """One evaluator at one depth. Intervals are at 95%, and what was not measured is None."""

    evaluator: str
    depth: int
    decisions: int
    """The searches that were timed. The next three figures are means over them, and so is a sampled loss."""
    seconds: float | None = None
    nodes: float | None = None
    table_hits: float | None = None
    loss: float | None = None
    loss_interval: Interval | None = None
    games: int = 0
    """Those played against the same evaluator at depth 1. The figures for them are as in `MatchResult`."""
    win_rate: float | None = None
    interval: Interval | None = None
    adjusted_win_rate: float | None = None
    adjusted_interval: Interval | None = None
    method: str = "sampled"
    """Or `exact`, where the loss and the next three figures cover every decision of perfect self-play."""
    best_rate: float | None = None
    """The share of its moves that gave up nothing."""
    worst_loss: float | None = None
    worst_position: str | None = None
    """Where it made its worst mistake, in notation with the roll."""
    selective: bool = False

    def as_dict(self) -> dict[str, Any]:
        """The figures in JSON's types."""
        return formatting.fields_of(self)
