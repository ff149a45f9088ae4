"""Measured figures as people read them, and as JSON holds them."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any

from ..rules import State, Variant
from ..support.interval import Interval
from .notebook import Block, as_html
from .tables import text_lines

MISSING = "-"
FORMAT_VERSION = 1


def percent(chance: float | None, interval: Interval | None) -> str:
    """A win rate with its interval, to as many places as tell the ends apart."""
    if chance is None or interval is None:
        return MISSING
    width = interval.high - interval.low
    places = max(1, math.ceil(math.log10(0.05 / width))) if width else 1
    return f"{100 * chance:.{places}f}% ({100 * interval.low:.{places}f}-{100 * interval.high:.{places}f})"


def percentage(chance: float, places: int = 0) -> str:
    """A chance or a share, with more places if `places` would round it to impossible or certain."""
    while 0 < chance < 1 and round(100 * chance, places) in (0, 100) and places < 12:
        places += 1
    return f"{100 * chance:.{places}f}%"


def points(loss: float | None, interval: Interval | None) -> str:
    """A loss in percentage points, with its interval unless it is exact."""
    if loss is None or interval is None:
        return MISSING
    if interval.low == interval.high:
        return f"{100 * loss:.{max(2, _places(loss) + 2) if loss else 0}f}"
    two_figures = min(_places((loss or interval.high) / 10), 6)
    places = max(2, two_figures, _places((interval.high - interval.low) or 1))
    return f"{100 * loss:.{places}f} ({100 * interval.low:.{places}f}-{100 * interval.high:.{places}f})"


def _places(chance: float) -> int:
    """The decimal places that show the first figure of `chance` in points."""
    return -math.floor(math.log10(100 * chance))


def rating(elo: float, interval: Interval) -> str:
    """A difference in Elo with its interval."""
    return f"{elo:+z.0f} ({interval.low:+z.0f} to {interval.high:+z.0f})"


def duration(seconds: float | None) -> str:
    """A time to two or three figures, in a unit that suits it."""
    if seconds is None:
        return MISSING
    unit, size = next((unit for unit in (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)) if seconds >= unit[1]), ("ns", 1e-9))
    return f"{seconds / size:.{1 if seconds < 9.95 * size else 0}f} {unit}"


def filled(rows: Sequence[Sequence[str]]) -> list[Sequence[str]]:
    """A table without the columns that have no figures."""
    columns = [column for column in zip(*rows, strict=True) if any(cell != MISSING for cell in column[1:])]
    return list(zip(*columns, strict=True))


def as_text(blocks: Sequence[Block]) -> str:
    """Paragraphs and tables, with empty lines between them."""
    return "\n\n".join(block if isinstance(block, str) else "\n".join(text_lines(block)) for block in blocks)


class Result:
    """A result that is shown in three ways: as text, in a notebook, and as plain data.

    `_blocks` serves the first two, unless a subclass has a `__str__` of its own.
    """

    def _blocks(self) -> list[Block]:
        raise NotImplementedError

    def as_dict(self) -> dict[str, Any]:
        """The figures in JSON's types, as `--json` prints them."""
        return {"version": FORMAT_VERSION, **fields_of(self)}

    def __str__(self) -> str:
        return as_text(self._blocks())

    def _repr_html_(self) -> str:
        return as_html(self._blocks())


def fields_of(result: Any) -> dict[str, Any]:
    """The public fields of a dataclass, in JSON's types."""
    names = (field.name for field in dataclasses.fields(result))
    return {name: plain(getattr(result, name)) for name in names if not name.startswith("_")}


def plain(value: Any) -> Any:
    """`value` in JSON's types. An infinite Elo becomes null."""
    if isinstance(value, Variant | State):
        return value.name if isinstance(value, Variant) else value.notation()
    if hasattr(value, "as_dict"):
        return value.as_dict()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
