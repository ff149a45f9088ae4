"""`ur depths`: what each depth of search costs, and how well it plays."""

from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

import click

from ..agents.loading import evaluator_named
from ..console.progress import progress_bar
from ..display.plots import check_can_plot
from ..errors import NotSolvedError, UrError
from ..measure import depth_report
from ..measure.depth_row import DepthRow
from ..measure.depths import Benchmark
from ..solver import on_demand
from ..support.checks import one_of
from ..support.files import write_text
from ..support.text import printable
from ._options import read_depths, variant_option, workers_option
from ._outputs import DEPTHS, PLOT, check_output

_WRITERS = {"json": depth_report.as_json, "csv": depth_report.as_csv}
_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@variant_option
@click.option("--depths", "-d", default="1-7", show_default=True, help="A range, or a list such as 1,3,5-7.")
@click.option(
    "--evaluator",
    "-e",
    "evaluators",
    multiple=True,
    help="classic, net, a .urnet file or your own module:function. May repeat. By default classic, and any net.",
)
@click.option(
    "--exact/--sampled", default=None, help="How to find the loss. By default exactly, where that can be done."
)
@click.option("--selective", is_flag=True, help="Add sampled rows for the selective search.")
@click.option("--seconds", type=float, help="Sample for this long. By default about 16 an evaluator.")
@click.option("--decisions", type=int, help="Sample this many decisions at each depth, however long it takes.")
@click.option("--games", type=int, help="Play this many games at each depth, however long it takes. 0 plays none.")
@click.option("--seed", type=int, default=0, show_default=True, help="Fixes the positions and the dice.")
@click.option("--no-loss", is_flag=True, help="Do without a solution, and so without loss.")
@workers_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@click.option("--output", "-o", type=_FILE, help="Also write the rows to a .json or .csv file.")
@click.option("--plot", type=_FILE, help="Draw loss against time in a .png, .svg or .pdf file.")
def command(
    depths: str,
    evaluators: tuple[str, ...],
    no_loss: bool,
    as_json: bool,
    as_csv: bool,
    output: Path | None,
    plot: Path | None,
    **options: Any,
) -> None:
    """Compare depths of search by time, nodes, loss and win rate.

    Loss is measured against perfect play, so the first run solves the game if it is no larger than Finkel's.
    It is exact at every depth, since every position is searched at once.

    \b
      ur depths -v quick
      ur depths --depths 1-5 -e classic --plot depths.png
    """
    if as_json and as_csv:
        raise UrError("choose --json or --csv, not both; --output FILE writes the other to a file")
    named = {name.strip(): evaluator_named(name.strip()) for name in evaluators}
    benchmark = Benchmark(depths=read_depths(depths), evaluators=named or None, **options)
    write = _WRITERS[one_of(output.suffix[1:], "suffix for --output", _WRITERS)] if output else depth_report.as_json
    if output:
        check_output(output, DEPTHS)
    if plot:
        check_can_plot(plot)
        check_output(plot, PLOT)
    if no_loss and (plot or benchmark.exact):
        raise UrError(f"{'--plot draws' if plot else '--exact measures'} loss, which --no-loss leaves out")

    with progress_bar(f"Solving {benchmark.variant}") as progress:
        solution = None if no_loss else on_demand.find(benchmark.variant, on_demand.Wait.SECONDS, progress=progress)
    if solution is None and not no_loss:
        advice = f"loss needs a solution, and this game is large: run `ur solve {benchmark.variant}` first"
        if plot or benchmark.exact:
            raise NotSolvedError(advice)
        click.echo(f"Note: {advice}.", err=True)
    swept, rows = benchmark.swept(solution), list[DepthRow]()
    for name, seconds in benchmark.too_slow.items():
        note = f"{printable(name)} needs about {seconds / 60:,.0f} min to value every position, so its loss is sampled"
        click.echo(f"Note: {note}. --exact waits for that; ur.batched_evaluator or fewer pieces cut it.", err=True)
    sampled = benchmark.selective or len(swept) < len(benchmark.evaluators)
    played = benchmark.games != 0 and benchmark.depths != [1]
    table = depth_report.TextTable(benchmark.evaluators, bool(solution), sampled, played)

    def finish(partial: bool) -> None:
        try:
            show = _WRITERS["json"] if as_json else _WRITERS["csv"]
            variant = benchmark.variant
            click.echo(show(rows, variant, partial) if as_json or as_csv else table.ending(rows, variant))
        finally:
            if output:
                write_text(output, write(rows, benchmark.variant, partial) + "\n")
            if plot:
                depth_report.plot(rows, benchmark.variant, plot, partial)

    try:
        with progress_bar("Measuring") as progress:
            progress(0)
            for row in benchmark.rows(solution, swept, progress):
                rows.append(row)
                if not (as_json or as_csv):
                    # The files are still wanted if the reader has gone, as with `| head`. `finish` meets that again.
                    with suppress(OSError) if output or plot else nullcontext():
                        if len(rows) == 1:
                            progress.echo(table.heading())
                        progress.echo(table.line(row))
    except (KeyboardInterrupt, UrError):
        if rows:
            finish(partial=True)
            wanted = len(benchmark.evaluators) * len(benchmark.depths) * (1 + benchmark.selective)
            click.echo(f"Partial: stopped after {len(rows)} of {wanted} rows.", err=as_json or as_csv)
        raise
    finish(partial=False)
