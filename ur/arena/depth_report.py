"""The rows of the depth benchmark as a table, JSON, CSV and a plot."""

import csv
import io
import json
from collections.abc import Sequence

from ..draw import plots
from ..rules import Variant
from ..support.files import StrPath
from . import _formatting
from .depths import DepthRow
from .results import FORMAT_VERSION


def as_table(rows: Sequence[DepthRow], variant: Variant) -> str:
    """The figures for people to read, with a key."""
    solved = any(row.loss is not None for row in rows)
    lines = [("evaluator", "depth", "time", "nodes", "table hits", "loss", "decisions", "wins v. depth 1", "games")]
    for row in rows:
        win_rate = (row.adjusted_win_rate, row.adjusted_interval) if solved else (row.win_rate, row.interval)
        cost = _formatting.duration(row.seconds), f"{row.nodes:,.0f}", f"{row.table_hits:,.0f}"
        loss = _formatting.points(row.loss, row.loss_interval), f"{row.decisions:,}"
        wins = _formatting.percent(*win_rate), f"{row.games:,}" if row.games else _formatting.MISSING
        lines.append((row.evaluator, str(row.depth), *cost, *loss, *wins))
    key = [f"Time (on one core), nodes and table hits are for one decision in {variant}. Brackets hold 95% intervals."]
    if solved:
        key.append("Loss is the win chance that a move gives up, in points. Wins have the luck of the dice taken out.")
    return "\n".join([_formatting.table(lines), "", *key])


def as_json(rows: Sequence[DepthRow], variant: Variant) -> str:
    """The rows, with the format's version and the variant."""
    return json.dumps(_formatting.plain({"version": FORMAT_VERSION, "variant": variant, "rows": list(map(vars, rows))}))


def as_csv(rows: Sequence[DepthRow], variant: Variant) -> str:
    """A header and a line for each row, in which an interval takes two columns."""
    text = io.StringIO()
    lines = [{**_flat(row), "variant": variant.name, "version": FORMAT_VERSION} for row in rows]
    writer = csv.DictWriter(text, list(lines[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(lines)
    return text.getvalue().rstrip("\n")


def _flat(row: DepthRow) -> dict[str, object]:
    cells: dict[str, object] = {}
    for name, value in vars(row).items():
        if name.endswith("interval"):
            figure = next(reversed(cells))
            cells[f"{figure}_low"], cells[f"{figure}_high"] = value or (None, None)
        else:  # A spreadsheet would run text that starts like a formula.
            cells[name] = f"'{value}" if isinstance(value, str) and value[:1] in "=+-@\t\r" else value
    return cells


def plot(rows: Sequence[DepthRow], variant: Variant, path: StrPath) -> None:
    """Writes the chart of loss against time."""
    curves: dict[str, list[plots.Point]] = {}
    for row in rows:
        if row.loss is not None and row.loss_interval is not None:
            point = plots.Point(row.depth, row.seconds, row.loss, *row.loss_interval)
            curves.setdefault(row.evaluator, []).append(point)
    plots.loss_against_time(curves, f"Loss against perfect play in {variant}, with 95% intervals", path)
