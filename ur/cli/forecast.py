"""`ur forecast`: what happens when two agents play, with no dice thrown."""

import json

import click

from ..agents import expert_warning
from ..agents.loading import explaining_failures
from ..console.agents import agents_for
from ..console.progress import progress_bar
from ..errors import UrError
from ..exact.forecasts import Forecaster, side_by_side
from ..exact.strategies import most_calls
from ..records.record import starting_state
from ..rules import Variant
from ..solver import Solution, policy
from ..support.progress import shares
from ._options import AGENT_HELP, VARIANT_HELP, VariantType, workers_option

_NOVICES = ("greedy", "random")


@click.command(epilog=AGENT_HELP)
@click.argument("names", nargs=-1, metavar="[LIGHT DARK]")
@click.option("--variant", "-v", "variants", type=VariantType(), multiple=True, help=f"{VARIANT_HELP} May repeat.")
@click.option("--start", metavar="POSITION", help="Begin from this position.")
@click.option("--no-loss", is_flag=True, help="Do without a solution, and so without loss.")
@workers_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON, one line a variant.")
def command(
    names: tuple[str, ...],
    variants: tuple[Variant, ...],
    start: str | None,
    no_loss: bool,
    workers: int | None,
    as_json: bool,
) -> None:
    """Work out who wins, and how long a game lasts, exactly.

    With no agents it is a fact sheet: perfect play against itself, and how often it beats greedy and random.

    \b
      ur forecast hard easy -v quick
      ur forecast -v quick -v quick,safe_rosettes=no
    """
    if len(names) not in (0, 2):
        raise UrError("name two agents, light and then dark, or none for a fact sheet")
    if no_loss and not names:
        raise UrError("a fact sheet is about perfect play, so it cannot do without a solution")
    starts = [starting_state(variant, start) for variant in dict.fromkeys(variants) or [None]]
    forecasts, skills = [], []
    pairs = [agents_for(names or ("perfect", "perfect"), state.variant, workers) for state in starts]
    for forecaster in [
        Forecaster(light, dark, state, workers) for (light, dark), state in zip(pairs, starts, strict=True)
    ]:
        variant = forecaster.start.variant
        for side, agent in zip(("light", "dark"), forecaster.agents, strict=True):
            if agent._calls_python or agent._selective:
                click.echo(
                    f"{agent} will be asked for up to {most_calls(forecaster.layers):,} moves as {side}.", err=True
                )
        solution: policy.SolutionLike = False if no_loss else _solution(forecaster)
        novices = () if names else _NOVICES
        with progress_bar(f"Forecasting {variant}") as progress, explaining_failures(forecaster.agents):
            first, *others = shares(progress, *[1] * (1 + len(novices)))
            forecasts.append(forecaster.run(solution, first))
            skills.append(
                {
                    novice: Forecaster("perfect", novice, forecaster.start, workers).over_both_colours(solution, step)
                    for novice, step in zip(novices, others, strict=True)
                }
            )
        if as_json:
            click.echo(json.dumps(forecasts[-1].as_dict() | ({} if names else {"perfect_beats": skills[-1]})))
            for line in expert_warning(forecasts[-1].names, variant):  # Otherwise the report says it.
                click.echo(line, err=True)
    if not as_json:
        more = [{f"perfect beats {novice}": f"{chance:.3%}" for novice, chance in skill.items()} for skill in skills]
        click.echo(side_by_side(forecasts, None if names else more))


def _solution(forecaster: Forecaster) -> Solution:
    variant = forecaster.start.variant
    try:
        with progress_bar(f"Solving {variant}") as progress:
            return policy.require(variant, policy.Wait.SECONDS, progress=progress)
    except UrError as error:
        if any(agent._is_perfect for agent in forecaster.agents):
            raise
        raise UrError(f"{error}; only the loss needs a solution, and --no-loss does without") from error
