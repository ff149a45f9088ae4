"""A policy's loss against perfect play."""

from __future__ import annotations  # So that help() shows NumPy's types by their short names.

import warnings
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any, SupportsIndex

import numpy as np

from .. import agents
from ..agents import batching, sampling
from ..display import formatting
from ..display.notebook import Block
from ..exact import strategies
from ..exact.flow import Arrival, Totals, flow, flow_bytes
from ..exact.layers import Layers
from ..matches.jobs import worker_count
from ..matches.runner import checked_seed
from ..rules import State, Variant, seed_stream
from ..solver.on_demand import SolutionLike, Wait, require
from ..solver.table import Table
from ..support.checks import flag, integer, one_of
from ..support.interval import Interval
from ..support.naming import public
from ..support.progress import Report, checked_progress, shares
from ._decisions import DecisionJob, by_game

_DECISIONS = 50_000


@public()
@dataclass(frozen=True, kw_only=True)
class Regret(formatting.Result):
    """How much win chance a policy gives up at a decision. `str` gives it in a line, in percentage points.

    Attributes
    ----------
    loss : float
        The mean, as a chance from 0 to 1.
    interval : Interval
        At 95%, with games as the independent unit. An exact one is `(loss, loss)`.
    best_rate : float
        The share of its moves that gave up nothing.
    decisions, games : int
        The size of the sample, and the games that it came from. Both are 0 for an exact result.
    method : str
        "sampled" or "exact".
    """

    loss: float
    interval: Interval
    best_rate: float
    decisions: int
    games: int
    method: str = "sampled"

    def _blocks(self) -> list[Block]:
        return [str(self)]

    def __str__(self) -> str:
        if self.method == "exact":
            return (
                f"{formatting.points(self.loss, self.interval)} points a move, exactly; {self.best_rate:.1%} were best"
            )
        return (
            f"{formatting.points(self.loss, self.interval)} points a move, over {self.decisions:,} decisions "
            f"from {self.games:,} games; {self.best_rate:.1%} were best"
        )


def regret(
    policy: agents.AgentLike | batching.BatchedPolicy,
    variant: Variant | str = "finkel",
    *,
    batched: bool = False,
    exact: bool = False,
    decisions: SupportsIndex = _DECISIONS,
    positions: str = "perfect",
    seed: SupportsIndex | None = 0,
    solution: SolutionLike = None,
    workers: SupportsIndex | None = None,
    progress: Callable[[float], object] | None = None,
) -> Regret:
    """Measure the mean win chance that a policy gives up against perfect play, at a decision with two or more moves.

    Parameters
    ----------
    policy : Agent, str or callable
        Anything that `ur.agent` takes.
    variant : Variant or str, default "finkel"
    batched : bool, default False
        Short for `ur.batched(policy)`: it is a function from an array of keys to one of actions.
    exact : bool, default False
        Take no sample: every decision counts by how often it arises. This costs about half a `forecast`, and takes
        agents as that does. `decisions` and `seed` then have no use, and changing them gives a warning.
    decisions : int, default 50,000
        How many to put to it.
    positions : str, default "perfect"
        The games that the decisions come from: "perfect" self-play, "random" play, or the policy's "own" games against
        itself.
    seed : int or None, default 0
        Fixes the dice, and so gives every policy the same decisions, unless they are its own. None draws fresh ones.
    solution : Solution, optional
        By default the cached one. Without one, a game no larger than Finkel's is solved and cached (on a path that
        crosses itself, one of up to a million positions). A table in single precision holds steps of 0.0015 points, so
        to see smaller mistakes, pass `ur.solve(variant, precision="double")`.
    workers : int, optional
        Threads. By default one a core, but the caller's alone for a function of your own.
    progress : callable, optional
        Called with the fraction done.

    Returns
    -------
    Regret

    Raises
    ------
    NotSolvedError
        If there is no solution, and the game is too large to solve unasked.

    Examples
    --------
    >>> print(ur.regret("greedy", "quick"))
    1.36 (1.33-1.39) points a move, over 50,000 decisions from 1,125 games; 62.9% were best
    >>> print(ur.regret("greedy", "finkel,pieces=2", exact=True, positions="own"))
    1.42 points a move, exactly; 53.6% were best
    """
    rules, report = Variant.named(variant), checked_progress(progress)
    count = integer(decisions, "decisions", 1, sampling.MAX_POSITIONS)
    source, seed = one_of(positions, "positions", ("perfect", "random", "own")), checked_seed(seed)
    given: Any = policy
    agent = batching.batched(given) if flag(batched, "batched") else agents.as_agent(given)
    threads, exact = worker_count(workers, calls_python=agent.calls_python), flag(exact, "exact")
    sampling.require_choices(rules)
    if exact:
        strategies.require_untimed(agent)
        if ignored := [name for name, given in {"decisions": count != _DECISIONS, "seed": seed != 0}.items() if given]:
            warnings.warn(f"exact=True takes no sample, so it ignores {' and '.join(ignored)}", stacklevel=2)
    solved = require(rules, Wait.SECONDS, solution)
    if exact:
        layers = Layers(State(rules), workers, strategies.asks_python(agent, rules))
        return _exact(agent, layers, solved.compiled_for(rules), source, report)

    if agent.is_perfect:  # By any other moves it would seem to err in the near-ties that the table rounds wrongly.
        agent = agents.agent(evaluator=solved)
    player = agents.agent(evaluator=solved) if source == "perfect" else agent if source == "own" else source
    keys, games = sampling.self_play(player, rules, count, seed, choices_only=True)
    job, losses, done = DecisionJob(agent, rules, keys, seed_stream(seed), solved), np.empty(count), 0
    with closing(job.batches(threads)) as batches:
        for batch in batches:
            losses[done : done + len(batch.losses)] = batch.losses
            done += len(batch.losses)
            report(done / count)
    groups = by_game(losses, games)
    loss, interval = groups.loss()
    best_rate = float(np.mean(losses == 0))
    return Regret(loss=loss, interval=interval, best_rate=best_rate, decisions=count, games=groups.count)


def _exact(agent: agents.Agent, layers: Layers, solved: Table, source: str, report: Report) -> Regret:
    mover = agent if source == "own" else agents.agent(source)
    size = partial(flow_bytes, layers, 1 + agent.sees_colour, 2 * mover.chooses_at_random)
    strategies.require_room(layers, [agent], solved, size, "regret")
    strategies.warn_of_calls([agent], layers)
    sweeping, flowing = shares(report, strategies.effort(agent, layers.variant, solved), 30)
    judged, loss, best_rate = strategies.strategy(agent, layers, solved, sweeping), 0.0, 1.0
    if judged is not None:  # Otherwise it plays the solution's moves, and loses nothing.
        playing = {"own": judged, "perfect": None}.get(source, mover)
        scored = None if source == "own" else judged  # By default the losses are those of the side that plays.
        starts, colours = [Arrival(layers.start)], 1 + judged.sees_colour
        sides = flow(layers, [playing] * 2, solved, starts, flowing, judged=[scored] * 2, colours=colours)
        both = Totals(*sides.sum(axis=0).tolist())
        loss, best_rate = both.loss / (both.decisions or 1), 1 - both.mistakes / (both.decisions or 1)
    report(1)
    return Regret(loss=loss, interval=Interval(loss, loss), best_rate=best_rate, decisions=0, games=0, method="exact")
