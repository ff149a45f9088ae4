"""Matches between two agents."""

import pickle
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from typing import SupportsIndex

from ..agents import Agent, AgentLike, as_agent
from ..errors import UrError
from ..rules import Variant
from ..solver.policy import SolutionLike, find
from ..support.checks import checked_progress, integer, real, shown
from ._jobs import worker_count
from ._match_runner import MOST_GAMES, MatchRunner, MatchSettings, checked_seed
from .results import MatchResult
from .sampling import MAX_PLIES, MOST_PLIES

MOST_ELO = 1000


def match(
    first: AgentLike,
    second: AgentLike,
    variant: Variant | str = "finkel",
    *,
    games: SupportsIndex = 1000,
    seed: SupportsIndex | None = None,
    sprt: tuple[float, float] | None = None,
    solution: SolutionLike = None,
    max_plies: SupportsIndex = MAX_PLIES,
    workers: SupportsIndex | None = None,
    executor: Executor | None = None,
    progress: Callable[[float], object] | None = None,
) -> MatchResult:
    """Plays `games` between two agents, in pairs that swap colours on the same dice.

    A `seed` gives the same dice whoever plays, and the same result for any number of `workers`. These are threads (by
    default one a core, but one alone for a function of your own), or with an `executor`, how many it has.

    `sprt=(0, 20)` stops as soon as a sequential test can tell whether `first` is better by 0 Elo or by 20.
    `solution` scores every move: by default the cached one if there is one, and with False none.
    A game is cut short after `max_plies`. `progress` is called with the fraction done.
    An agent that raises or gives an illegal move ends the match with a `MatchError`.
    """
    agents = as_agent(first), as_agent(second)
    bounds, report = _checked_bounds(sprt), checked_progress(progress)
    settings = checked_settings(agents, variant, games, seed, solution, max_plies, workers, executor)
    runner = MatchRunner(agents, settings, bounds)

    def watch(outcomes: object) -> None:
        report(runner.scores.size / settings.games)

    result = runner.play(watch)
    if result.verdict:
        report(1.0)
    return result


def checked_settings(
    agents: Sequence[Agent],
    variant: Variant | str,
    games: object,
    seed: object,
    solution: SolutionLike,
    max_plies: object,
    workers: object,
    executor: Executor | None,
) -> MatchSettings:
    """The arguments that matches and tournaments share, checked before any game is played."""
    rules = Variant.named(variant)
    settings = MatchSettings(
        variant=rules,
        games=integer(games, "games", 1, MOST_GAMES),
        seed=checked_seed(seed),
        max_plies=integer(max_plies, "max_plies", 1, MOST_PLIES),
        workers=worker_count(workers, executor, calls_python=any(agent._calls_python for agent in agents)),
        executor=executor,
        solution=find(rules, given=solution),
    )
    for agent in agents:
        agent._player(rules)  # It may need a table or weights that these rules lack.
        if isinstance(executor, ProcessPoolExecutor) and agent._calls_python:
            try:
                pickle.dumps(agent)
            except Exception as error:
                raise UrError(
                    f"{agent.name} cannot be sent to another process ({error}): define it at the top of a module"
                ) from error
    return settings


def _checked_bounds(sprt: object) -> tuple[float, float] | None:
    if sprt is None:
        return None
    bounds = [real(bound, "each bound of sprt") for bound in sprt] if isinstance(sprt, Iterable) else []
    if len(bounds) != 2 or not -MOST_ELO <= bounds[0] < bounds[1] <= MOST_ELO:
        raise UrError(
            f"sprt must be a lower and a higher Elo, such as (0, 20), within {MOST_ELO} of 0, not {shown(sprt)}"
        )
    return bounds[0], bounds[1]
