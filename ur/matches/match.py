"""Matches between two agents."""

import dataclasses
import itertools
import pickle
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from typing import Any, SupportsIndex, TypeAlias

from ..agents import Agent, AgentLike, as_agent
from ..agents.sampling import DEFAULT_MAX_PLIES, MAX_PLIES
from ..errors import UrError
from ..evaluation.evaluator import EvaluatorLike
from ..records.record import starting_state
from ..rules import State, Variant, as_state
from ..search.evaluators import default_name, kept_net
from ..solver.on_demand import SolutionLike, find
from ..support.checks import flag, integer, real, shown
from ..support.progress import checked_progress
from ._game_log import MAX_LOGGED
from .jobs import worker_count
from .results import MatchResult
from .runner import MAX_GAMES, MatchRunner, MatchSettings, checked_seed

MAX_ELO = 1000
MAX_STARTS = 1_000_000

Starts: TypeAlias = State | str | Iterable[State | str] | None


class SequentialProgress(float):
    """The fraction done, with the log-likelihood ratio so far."""

    llr: float


def match(
    first: AgentLike,
    second: AgentLike,
    variant: Variant | str | None = None,
    *,
    start: Starts = None,
    records: bool = False,
    games: SupportsIndex = 1000,
    seed: SupportsIndex | None = None,
    sprt: tuple[float, float] | None = None,
    solution: SolutionLike = None,
    max_plies: SupportsIndex = DEFAULT_MAX_PLIES,
    workers: SupportsIndex | None = None,
    executor: Executor | None = None,
    progress: Callable[[float], object] | None = None,
) -> MatchResult:
    """Play games between two agents, in pairs that swap colours on the same dice.

    Parameters
    ----------
    first, second : Agent, str or callable
        Anything that `ur.agent` takes. Any randomness in a function of your own is yours to seed.
    variant : Variant or str, optional
        By default that of `start`, or "finkel".
    start : State, str or an iterable of them, optional
        An unfinished position or its notation, or up to a million that the pairs take in turn. A roll is kept.
    records : bool, default False
        Keep every game, as the result's `records`. The limits are a million games, and the default `max_plies`.
    games : int, default 1,000
        With an odd number, the last game has no twin.
    seed : int, optional
        Gives the same dice whoever plays, and the same result for any number of workers. By default a fresh one, which
        the result reports.
    sprt : (float, float), optional
        Two Elo differences, such as (0, 20). The match stops once a sequential test can tell by which of them `first`
        is better, with a chance of 5% for either error. `games` is then the most that it may take.
    solution : Solution or False, optional
        Scores every move. By default the cached one; if there is none, any net counts lead changes. False does
        neither. A match never solves.
    max_plies : int, default 10,000
        Where a game is cut short. It then counts as half a win.
    workers : int, optional
        Threads: by default one a core, but the caller's alone for a function of your own. With an `executor`, how many
        workers that has: by default 32.
    executor : concurrent.futures.Executor, optional
        Plays the batches of games, for instance in other processes.
    progress : callable, optional
        Called with the fraction done. In a sequential test that has the attribute `llr`.

    Returns
    -------
    MatchResult

    Raises
    ------
    MatchError
        If an agent raises an exception or gives an illegal move.

    Examples
    --------
    >>> result = ur.match("normal", "easy", "quick", games=1000, seed=1)
    >>> result.wins, result.losses, round(result.elo)
    (670, 330, 123)
    """
    agents = as_agent(first), as_agent(second)
    bounds, report = _checked_bounds(sprt), checked_progress(progress)
    settings = checked_settings(agents, variant, start, records, games, seed, solution, max_plies, workers, executor)
    runner = MatchRunner(agents, settings, bounds)

    def tell(done: float) -> None:
        if runner.llr is not None:
            done = SequentialProgress(done)
            done.llr = runner.llr
        report(done)

    result = runner.play(lambda outcomes: tell(runner.scores.size / settings.games))
    if result.verdict:
        tell(1.0)
    return result


def checked_settings(
    agents: Sequence[Agent],
    variant: Variant | str | None,
    start: Starts,
    records: object,
    games: object,
    seed: object,
    solution: SolutionLike,
    max_plies: object,
    workers: object,
    executor: Executor | None,
) -> MatchSettings:
    """The arguments that matches and tournaments share, checked before any game is played."""
    starts, keeps = _checked_starts(start, variant), flag(records, "records")
    rules = starting_state(variant, starts[0] if starts else None).variant
    if keeps:
        integer(games, "games, where they are kept,", 1, MAX_LOGGED)
        integer(max_plies, "max_plies, where games are kept,", 1, DEFAULT_MAX_PLIES)
    settings = MatchSettings(
        variant=rules,
        games=integer(games, "games", 1, MAX_GAMES),
        seed=checked_seed(seed),
        max_plies=integer(max_plies, "max_plies", 1, MAX_PLIES),
        workers=worker_count(workers, executor, calls_python=any(agent.calls_python for agent in agents)),
        executor=executor,
        solution=find(rules, given=solution),
        starts=starts,
        records=keeps,
    )
    for agent in agents:
        agent.player(rules)  # It may need a table or weights that these rules lack.
        if isinstance(executor, ProcessPoolExecutor) and agent.calls_python:
            try:
                pickle.dumps(agent)
            except Exception as error:
                raise UrError(
                    f"{agent.name} cannot be sent to another process ({error}): define it at the top of a module"
                ) from error
    found = find(rules, given=solution)  # An agent may just have solved them.
    net: EvaluatorLike = None
    if found is None and solution is not False:
        net = "net" if default_name(rules) == "net" else kept_net(rules)
    return dataclasses.replace(settings, solution=found, net=net)


def _checked_starts(start: Starts, variant: Variant | str | None) -> tuple[State, ...]:
    if start is None:
        return ()
    several = isinstance(start, Iterable) and not isinstance(start, str)
    given: list[Any] = list(itertools.islice(start, MAX_STARTS + 1)) if several else [start]  # type: ignore[arg-type]
    if not 1 <= len(given) <= MAX_STARTS:
        raise UrError(f"start must hold from 1 to {MAX_STARTS:,} positions")
    starts = tuple(starting_state(variant, one if isinstance(one, str) else as_state(one)) for one in given)
    for state in starts:
        if state.variant is not starts[0].variant:
            raise UrError(f"the starting positions must share their rules, not {starts[0].variant} and {state.variant}")
        if state.winner is not None:
            raise UrError(f"no game can start from '{state.notation()}': {state.winner} has won")
    return starts


def _checked_bounds(sprt: object) -> tuple[float, float] | None:
    if sprt is None:
        return None
    bounds = [real(bound, "each bound of sprt") for bound in sprt] if isinstance(sprt, Iterable) else []
    if len(bounds) != 2 or not -MAX_ELO <= bounds[0] < bounds[1] <= MAX_ELO:
        raise UrError(
            f"sprt must be a lower and a higher Elo, such as (0, 20), within {MAX_ELO} of 0, not {shown(sprt)}"
        )
    return bounds[0], bounds[1]
