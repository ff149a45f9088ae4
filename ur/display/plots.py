"""Charts, which need the `plot` extra."""

import io
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..support.checks import checked_path, one_of
from ..support.extras import needs_extra
from ..support.files import StrPath

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = ("png", "svg", "pdf")
CREATOR = "royal-game-of-ur depths"  # In a plot's metadata, so that a command knows which pictures it may replace.
_COLOURS = ("#b4532a", "#1f4e9c", "#2a7f62", "#7a4e9c", "#555555")
_TIMES = {1e-9 * 10**power: f"{10 ** (power % 3)} {('ns', 'µs', 'ms', 's')[power // 3]}" for power in range(12)}


class Point(NamedTuple):
    """One depth's place on the x axis, and its loss (a chance) with the ends of its interval."""

    depth: int
    x: float
    loss: float
    low: float
    high: float


def check_can_plot(path: StrPath | None) -> str:
    """The format that the suffix of `path` names, if a chart can be drawn in it."""
    kind = "png" if path is None else one_of(os.path.splitext(checked_path(path))[1][1:], "suffix for a plot", FORMATS)
    with needs_extra("plot", "a plot"):
        import matplotlib  # noqa: F401
    return kind


def new_axes() -> "Axes":
    """Those of a figure of their own, which pyplot does not know."""
    from matplotlib.figure import Figure

    return Figure(figsize=(8, 4.4), layout="constrained").subplots()


def draw_losses(axes: "Axes", curves: Mapping[str, Sequence[Point]], title: str, by_time: bool) -> None:
    """Draws a curve for each evaluator, against time or depth. A depth with no mistake is a triangle at its bound."""
    from matplotlib.ticker import LogLocator, NullFormatter

    everything = [point for points in curves.values() for point in points]
    floor = 100 * min(point.loss or point.high for point in everything) / 3  # An interval may run on below it.
    ceiling = 100 * max(point.high for point in everything) * 2
    lines = []
    for index, points in enumerate(curves.values()):
        colour = _COLOURS[index % len(_COLOURS)]
        seen = [point for point in points if point.loss]
        xs, losses = [point.x for point in seen], [100 * point.loss for point in seen]
        lines += axes.plot(xs, losses, "o-", color=colour, markersize=4.5, linewidth=1.5)
        for point in points:
            place = point.x, 100 * (point.loss or point.high)
            if point.loss:
                axes.vlines(point.x, max(100 * point.low, floor), 100 * point.high, colour, alpha=0.5)
            else:
                axes.plot(*place, "v", color=colour, fillstyle="none")
            if by_time:
                axes.annotate(str(point.depth), place, xytext=(5, 5), textcoords="offset points", color=colour)
    if by_time:
        axes.set(xscale="log", xlabel="Time a decision, on one core. Numbers are depths")
        axes.xaxis.set_major_formatter(lambda seconds, _: _TIMES[min(_TIMES, key=lambda tick: abs(tick - seconds))])
        axes.xaxis.set_minor_formatter(NullFormatter())
    else:
        axes.set(xlabel="Depth", xticks=sorted({point.depth for point in everything}))
    axes.set(yscale="log", ylabel="Loss, in points a move")
    axes.yaxis.set_major_locator(LogLocator(subs=(1,) if ceiling > 1000 * floor else (1, 2, 5), numticks=30))
    axes.yaxis.set_major_formatter(lambda points, _: f"{points:.8f}".rstrip("0").rstrip("."))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.margins(x=0.06)
    axes.set_ylim(floor, ceiling)
    axes.grid(color="#e6e6e6")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_title(title, loc="left", parse_math=False)
    # The legend stands beside the axes, where it can hide no data.
    legend = axes.legend(lines, list(curves), frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    for label in legend.get_texts():
        label.set_parse_math(False)


def rendered(axes: "Axes", kind: str) -> bytes:
    """The whole figure, in the format that `kind` names."""
    drawn = io.BytesIO()
    axes.figure.figure.savefig(drawn, format=kind, dpi=130, metadata={"Creator": CREATOR})
    return drawn.getvalue()
