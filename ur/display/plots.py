"""Charts, which need the `plot` extra."""

import io
import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..support.checks import checked_path, one_of
from ..support.extras import needs_extra
from ..support.files import StrPath, atomic_write
from .notebook import Png

FORMATS = ("png", "svg", "pdf")
_COLOURS = ("#b4532a", "#1f4e9c", "#2a7f62", "#7a4e9c", "#555555")
_TIMES = {1e-9 * 10**power: f"{10 ** (power % 3)} {('ns', 'µs', 'ms', 's')[power // 3]}" for power in range(12)}


class Point(NamedTuple):
    """One depth's time a decision, and its loss (a chance) with the ends of its interval."""

    depth: int
    seconds: float
    loss: float
    low: float
    high: float


def check_can_plot(path: StrPath | None) -> str:
    """The format that the suffix of `path` names, if a chart can be drawn in it."""
    kind = "png" if path is None else one_of(os.path.splitext(checked_path(path))[1][1:], "suffix for a plot", FORMATS)
    with needs_extra("plot", "a plot"):
        import matplotlib  # noqa: F401
    return kind


def loss_against_time(curves: Mapping[str, Sequence[Point]], title: str, path: StrPath | None) -> Png | None:
    """Writes a chart with a curve for each evaluator, or with no `path` returns it.

    A depth that made no mistake is a triangle at its upper bound.
    """
    kind = check_can_plot(path)
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogLocator, NullFormatter

    figure = Figure(figsize=(7.2, 4.4), layout="constrained")
    axes = figure.subplots()
    everything = [point for points in curves.values() for point in points]
    floor = 100 * min(point.loss or point.high for point in everything) / 3  # An interval may run on below it.
    ceiling = 100 * max(point.high for point in everything) * 2
    lines = []
    for index, points in enumerate(curves.values()):
        colour = _COLOURS[index % len(_COLOURS)]
        seen = [point for point in points if point.loss]
        times, losses = [point.seconds for point in seen], [100 * point.loss for point in seen]
        lines += axes.plot(times, losses, "o-", color=colour, markersize=4.5, linewidth=1.5)
        for point in points:
            place = point.seconds, 100 * (point.loss or point.high)
            if point.loss:
                axes.vlines(point.seconds, max(100 * point.low, floor), 100 * point.high, colour, alpha=0.5)
            else:
                axes.plot(*place, "v", color=colour, fillstyle="none")
            axes.annotate(str(point.depth), place, xytext=(5, 5), textcoords="offset points", color=colour)
    axes.set(xscale="log", yscale="log", xlabel="Time a decision, on one core", ylabel="Loss, in points a move")
    axes.xaxis.set_major_formatter(lambda seconds, _: _TIMES[min(_TIMES, key=lambda tick: abs(tick - seconds))])
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.yaxis.set_major_locator(LogLocator(subs=(1,) if ceiling > 1000 * floor else (1, 2, 5), numticks=30))
    axes.yaxis.set_major_formatter(lambda points, _: f"{points:.8f}".rstrip("0").rstrip("."))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.margins(x=0.06)
    axes.set_ylim(floor, ceiling)
    axes.grid(color="#e6e6e6")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_title(title, loc="left", parse_math=False)
    legend = axes.legend(lines, list(curves), frameon=False, title="Numbers are depths", loc="lower left")
    for label in legend.get_texts():
        label.set_parse_math(False)
    drawn = io.BytesIO()
    figure.savefig(drawn, format=kind, dpi=130)
    if path is None:
        return Png(drawn.getvalue())
    with atomic_write(path) as file:
        file.write(drawn.getvalue())
    return None
