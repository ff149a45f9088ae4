"""A policy's loss against perfect play."""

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
from ..solver.policy import SolutionLike, Wait, require
from ..solver.table import Table
from ..support.checks import flag, integer, one_of
from ..support.interval import Interval
from ..support.naming import public
from ..support.progress import Report, checked_progress, shares
from ._decisions import DecisionJob, by_game


@public()
@dataclass(frozen=True, kw_only=True)
class Regret(formatting.Result):
    """How much win chance a policy gives up at a decision."""

    loss: float
    interval: Interval
    """At 95%, with games as the independent unit."""
    best_rate: float
    """The share of its moves that gave up nothing."""
    decisions: int
    games: int
    """Those in which the decisions arose. Both are 0 if nothing was sampled."""
    method: str = "sampled"
    """Or `exact`."""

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
    decisions: SupportsIndex = 50_000,
    positions: str = "perfect",
    seed: SupportsIndex | None = 0,
    solution: SolutionLike = None,
    workers: SupportsIndex | None = None,
    progress: Callable[[float], object] | None = None,
) -> Regret:
    """The mean win chance that `policy` gives up, over `decisions` that have two or more legal moves.

    `policy` is an agent or its name. With `batched=True` it is a function from a uint64 array of keys, with their
    rolls, to an array of actions: the source square of each move, where 0 enters a piece.

    The decisions come from perfect self-play, or with `positions="random"`, from random play. A `seed` gives every
    policy the same ones. With `exact=True` there is no sample: every decision counts by how often it arises.

    Without a `solution`, the cached one serves, and a game no larger than Finkel's is solved if need be.
    `workers` and `progress` are as for `match`.
    """
    rules, report = Variant.named(variant), checked_progress(progress)
    count = integer(decisions, "decisions", 1, sampling.MAX_POSITIONS)
    source, seed = one_of(positions, "positions", ("perfect", "random")), checked_seed(seed)
    given: Any = policy
    agent = batching.batched(given) if flag(batched, "batched") else agents.as_agent(given)
    threads, exact = worker_count(workers, calls_python=agent._calls_python), flag(exact, "exact")
    sampling.require_choices(rules)
    solved = require(rules, Wait.SECONDS, solution)
    if exact:
        return _exact(
            agent, Layers(State(rules), workers, agent._calls_python), solved._compiled_for(rules), source, report
        )

    player = agents.agent(evaluator=solved) if source == "perfect" else source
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
    colours, variant = 1 + agent._sees_colour, layers.variant
    strategies.require_room(
        layers, [agent], solved, partial(flow_bytes, layers, colours, 2 * (source == "random")), "regret"
    )
    strategies.warn_of_calls([agent], layers)
    sweeping, flowing = shares(report, strategies.sweeps_for(agent, variant, solved), 8 * colours)
    judged = strategies.strategy(agent, layers, solved, sweeping)
    if judged is None and source == "random":  # None would judge the side that moves.
        return Regret(loss=0.0, interval=Interval(0.0, 0.0), best_rate=1.0, decisions=0, games=0, method="exact")
    mover = strategies.strategy(agents.agent(source), layers, solved, sweeping)
    sides = flow(layers, [mover, mover, judged, judged], solved, [Arrival(State(variant))], flowing, colours=colours)
    both = Totals(*sides.sum(axis=0).tolist())
    loss, best_rate = both.loss / both.decisions, 1 - both.mistakes / both.decisions
    return Regret(loss=loss, interval=Interval(loss, loss), best_rate=best_rate, decisions=0, games=0, method="exact")
