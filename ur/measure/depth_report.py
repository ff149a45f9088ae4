"""The rows of the depth benchmark as a table, JSON, CSV and a plot."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from ..display import formatting, notebook, plots, tables
from ..display.formatting import FORMAT_VERSION
from ..errors import UrError
from ..rules import Variant
from ..support.checks import one_of, shown
from ..support.files import StrPath, atomic_write
from ..support.naming import public
from ..support.text import printable
from .depth_row import DepthRow

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FEW_DECISIONS = 500  # Most loss comes from a few mistakes, so a smaller sample may well put depths in the wrong order.


def _is_rough(row: DepthRow) -> bool:
    return row.method == "sampled" and row.loss is not None and row.decisions < FEW_DECISIONS


class TextTable:
    """The table for people to read, a line at a time. The flags say which columns it needs, and so how wide it is."""

    def __init__(self, names: Iterable[str], solved: bool, sampled: bool, played: bool) -> None:
        self._solved, self._name_width = solved, max(map(len, ["evaluator", *map(printable, names)]))
        self._columns = {"depth": 5, "time": 8, "nodes": 11, "table hits": 10}
        self._columns |= {"loss": 28 if sampled else 12, "method": 7 + sampled, "best": 8, "worst": 5} if solved else {}
        self._columns |= {"decisions": 9}
        self._columns |= {"wins v. depth 1": 26, "games": 6} if played else {}

    def heading(self) -> str:
        return self._line("evaluator", {name: name for name in self._columns})

    def line(self, row: DepthRow) -> str:
        return self._line(printable(row.evaluator), self._cells(row))

    def grid(self, rows: Sequence[DepthRow]) -> list[list[str]]:
        """The heading and the lines, cell by cell."""
        cells = [(row.evaluator, self._cells(row)) for row in rows]
        body = [[name, *(found.get(column, formatting.MISSING) for column in self._columns)] for name, found in cells]
        return [["evaluator", *self._columns], *body]

    def _cells(self, row: DepthRow) -> dict[str, str]:
        win_rate = (row.adjusted_win_rate, row.adjusted_interval) if self._solved else (row.win_rate, row.interval)
        cells = {
            "depth": f"{row.depth}s" if row.selective else str(row.depth),
            "time": "too slow",
            "wins v. depth 1": formatting.percent(*win_rate),
        }
        if row.seconds is not None:
            cells |= {"time": formatting.duration(row.seconds), "decisions": f"{row.decisions:,}"}
            cells |= {"nodes": f"{row.nodes:,.0f}", "table hits": f"{row.table_hits:,.0f}"}
        if row.worst_loss is not None:
            cells |= {
                "loss": formatting.points(row.loss, row.loss_interval),
                "method": f"{row.method}?" if _is_rough(row) else row.method,
            }
            cells |= {"best": f"{row.best_rate:.3%}", "worst": f"{100 * row.worst_loss:.2f}"}
        return cells | ({"games": f"{row.games:,}"} if row.games else {})

    def ending(self, rows: Sequence[DepthRow], variant: Variant) -> str:
        """Where each evaluator made its worst mistake, and a key."""
        lines = [
            f"The worst move of {printable(row.evaluator)} at depth {row.depth} is in '{row.worst_position}'."
            for row in {row.evaluator: row for row in rows if not row.selective}.values()
            if row.worst_position
        ]
        lines.append(f"Time (on one core), nodes and table hits are for one search in {variant}.")
        lines.append("Decisions counts the searches that were timed. Brackets hold 95% intervals.")
        if self._solved:
            lines.append("Loss is the win chance that a move gives up, in points, and worst the most.")
            lines.append("Best is the share of moves that gave up none.")
        if any(map(_is_rough, rows)):
            lines.append(f"A ? marks a loss from under {FEW_DECISIONS} decisions, too few to rank depths by.")
        if any(row.selective for row in rows):
            lines.append("An s after the depth marks the selective search.")
        if self._solved and "games" in self._columns:
            lines.append("Wins have the luck of the dice taken out.")
        return "\n".join(["", *lines])

    def _line(self, name: str, cells: dict[str, str]) -> str:
        figures = (cells.get(column, formatting.MISSING) for column in self._columns)
        return tables.text_line([name, *figures], [self._name_width, *self._columns.values()])


@public()
class DepthRows(list[DepthRow], formatting.Result):
    """What `compare_depths` returns: a list of `DepthRow`. `str` gives the table of `ur depths`, as does a notebook.

    Attributes
    ----------
    variant : Variant
        The rules under which the rows were measured.
    """

    def __init__(self, rows: Iterable[DepthRow] = (), variant: Variant | str = "finkel") -> None:
        super().__init__(rows)
        self.variant = Variant.named(variant)

    def as_dict(self) -> dict[str, Any]:
        """Return the figures in JSON's types, as `--json` prints them: `version`, `variant`, `partial` and `rows`."""
        rows = [row.as_dict() for row in self]
        return {"version": FORMAT_VERSION, "variant": self.variant.name, "partial": False, "rows": rows}

    def rows(self) -> list[dict[str, Any]]:
        """Return a flat dict for each row, for a data frame. An interval takes two columns, such as `loss_low`.

        Examples
        --------
        >>> rows = ur.compare_depths("finkel,pieces=2", [1], evaluators=["classic"]).rows()
        >>> rows[0]["evaluator"], rows[0]["loss_low"] == rows[0]["loss_high"]
        ('classic', True)
        """
        return [_flat(row, self.variant) for row in self]

    def plot(self, path: StrPath | None = None, *, x: str = "time", ax: "Axes | None" = None) -> "Axes | bytes | None":
        """Draw loss against time or depth, with a line for each evaluator. It needs the `plot` extra.

        Parameters
        ----------
        path : str or path, optional
            A .png, .svg or .pdf file to write.
        x : {"time", "depth"}, default "time"
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default a new figure.

        Returns
        -------
        Axes, bytes or None
            `ax`, if it is given. With neither that nor a `path`, a PNG, which a notebook shows.

        Raises
        ------
        UrError
            If no row has the figures to draw.

        Examples
        --------
        >>> ur.compare_depths("finkel,pieces=2", [1, 2], decisions=50, games=0).plot()
        <a PNG of ... bytes>
        """
        return plot(self, self.variant, path, x=x, ax=ax)

    def _blocks(self) -> list[notebook.Block]:
        solved, played = any(row.loss is not None for row in self), any(row.games for row in self)
        table = TextTable([], solved, True, played)
        return [table.grid(self), table.ending(self, self.variant).strip()]


def as_json(rows: Sequence[DepthRow], variant: Variant, partial: bool) -> str:
    """The rows, with the format's version and the variant."""
    return json.dumps(DepthRows(rows, variant).as_dict() | {"partial": partial})


def as_csv(rows: Sequence[DepthRow], variant: Variant, partial: bool) -> str:
    """A header and a line for each row, in which an interval takes two columns."""
    text = io.StringIO()
    lines = [{**_flat(row, variant), "evaluator": _as_text(row.evaluator), "partial": partial} for row in rows]
    writer = csv.DictWriter(text, list(lines[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(lines)
    return text.getvalue().rstrip("\n")


def _as_text(name: str) -> str:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{name}" if name[:1] in "=+-@\t\r" else name


def _flat(row: DepthRow, variant: Variant) -> dict[str, object]:
    cells: dict[str, object] = {}
    for name, value in vars(row).items():
        if name == "method":  # Programs may count columns, so new ones come after these.
            cells.update(variant=variant.name, version=FORMAT_VERSION)
        if name.endswith("interval"):
            figure = next(reversed(cells))
            cells[f"{figure}_low"], cells[f"{figure}_high"] = value or (None, None)
        else:
            cells[name] = value
    return cells


def plot(
    rows: Sequence[DepthRow],
    variant: Variant,
    path: StrPath | None,
    partial: bool = False,
    x: str = "time",
    ax: "Axes | None" = None,
) -> "Axes | bytes | None":
    """As `DepthRows.plot`."""
    by_time, kind = one_of(x, "x axis", ("time", "depth")) == "time", plots.check_can_plot(path)
    if ax is not None and not hasattr(ax, "plot"):
        raise UrError(f"ax must be one Matplotlib Axes, not {shown(ax)}")
    curves: dict[str, list[plots.Point]] = {}
    sound = {(row.evaluator, row.selective) for row in rows if not _is_rough(row)}
    for row in rows:
        if _is_rough(row) and (row.evaluator, row.selective) in sound:
            continue  # It would bend a line that is otherwise sound.
        place = row.seconds if by_time else row.depth
        if place and row.loss is not None and row.loss_interval and row.loss_interval.high:
            label = f"{row.evaluator}, selective" if row.selective else row.evaluator
            curves.setdefault(label, []).append(plots.Point(row.depth, place, row.loss, *row.loss_interval))
    if not curves:
        raise UrError(f"there is nothing to plot, since no row has {'both a time and ' if by_time else ''}a loss")
    title = f"Loss against perfect play in {variant}"
    if partial:
        title += " (partial)"
    if any(row.method == "sampled" for row in rows):
        title += ", with 95% intervals where sampled"
    axes = plots.new_axes() if ax is None else ax
    plots.draw_losses(axes, curves, title, by_time)
    if path is not None:
        with atomic_write(path) as file:
            file.write(plots.rendered(axes, kind))
    elif ax is None:
        return notebook.Png(plots.rendered(axes, kind))
    return ax
