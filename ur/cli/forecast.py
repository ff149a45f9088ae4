"""`ur forecast`: what happens when two agents play, with no dice thrown."""

import json

import click

from ..agents.loading import explaining_failures
from ..console.agents import agents_for
from ..console.progress import progress_bar
from ..errors import UrError
from ..exact.forecasts import MATCH_ADVICE, Forecast, Forecaster, side_by_side
from ..exact.strategies import expected_calls
from ..records.record import starting_state
from ..rules import Variant
from ..solver import Solution, on_demand
from ._options import AGENT_HELP, VARIANT_HELP, VariantType, workers_option


def _as_typed(ctx: click.Context, param: click.Parameter, texts: tuple[str, ...]) -> dict[Variant, str]:
    """Each variant, with the spelling that heads its column."""
    return {VariantType().convert(text, param, ctx): text.strip() for text in texts}


@click.command(epilog=AGENT_HELP)
@click.argument("names", nargs=-1, metavar="[LIGHT DARK]")
@click.option(
    "--variant", "-v", "typed", metavar="VARIANT", multiple=True, callback=_as_typed, help=f"{VARIANT_HELP} May repeat."
)
@click.option("--start", metavar="POSITION", help="Begin from this position.")
@click.option("--no-loss", is_flag=True, help="Do without a solution, and so without loss.")
@workers_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON, one line a variant.")
def command(
    names: tuple[str, ...],
    typed: dict[Variant, str],
    start: str | None,
    no_loss: bool,
    workers: int | None,
    as_json: bool,
) -> None:
    """Work out who wins, and how long a game lasts, exactly.

    With no agents it is a fact sheet: perfect play against itself, and how often it beats greedy and random.
    The length of perfect play depends on how the table breaks near-ties, in its fourth or fifth figure.

    \b
      ur forecast hard easy -v quick
      ur forecast -v quick -v quick,safe_rosettes=no
    """
    if len(names) not in (0, 2):
        raise UrError("name two agents, light and then dark, or none for a fact sheet")
    if no_loss and not names:
        raise UrError("a fact sheet is about perfect play, so it cannot do without a solution")
    starts = [starting_state(variant, start) for variant in typed or [None]]
    pairs = [agents_for(names or ("perfect", "perfect"), state.variant, workers) for state in starts]
    forecasters = [Forecaster(light, dark, state, workers) for (light, dark), state in zip(pairs, starts, strict=True)]
    headings = [typed.get(state.variant, state.variant.name) for state in starts]
    forecasts = list[Forecast]()
    try:
        for forecaster, heading in zip(forecasters, headings, strict=True):
            forecasts.append(found := _forecast(forecaster, heading, no_loss, fact_sheet=not names))
            if as_json:
                click.echo(json.dumps(found.as_dict()))
                for line in found.caveats:  # Otherwise the report says it.
                    click.echo(line, err=True)
    finally:  # What is finished is shown, even if a later variant fails or is interrupted.
        if forecasts and not as_json:
            click.echo(side_by_side(forecasts, headings[: len(forecasts)]))


def _forecast(forecaster: Forecaster, heading: str, no_loss: bool, fact_sheet: bool) -> Forecast:
    for side, agent in zip(("light", "dark"), forecaster.agents, strict=True):
        if agent.calls_python or agent.is_selective:
            calls, answers = expected_calls(agent, forecaster.layers)
            click.echo(f"{agent} will be asked for up to {calls:,} {answers} as {side}.", err=True)
    solution: on_demand.SolutionLike = False if no_loss else _solution(forecaster, heading)
    with progress_bar(f"Forecasting {heading}") as progress, explaining_failures(forecaster.agents):
        return forecaster.fact_sheet(solution, progress) if fact_sheet else forecaster.run(solution, progress)


def _solution(forecaster: Forecaster, heading: str) -> Solution:
    variant = forecaster.start.variant
    try:
        with progress_bar(f"Solving {heading}") as progress:
            return on_demand.require(variant, on_demand.Wait.SECONDS, progress=progress)
    except UrError as error:
        if any(agent.is_perfect for agent in forecaster.agents):
            raise
        raise UrError(f"{error}; only the loss needs a solution, and --no-loss does without; {MATCH_ADVICE}") from error
