"""A policy's exact loss against perfect play."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import agents
from ..errors import IllegalMoveError, UrError
from ..rules import State, Variant, seed_stream
from ..solver.policy import SolutionLike, Wait, require
from ..solver.table import Table
from ..support.checks import checked_progress, flag, integer, one_of, shown
from . import _formatting, _playout, sampling
from ._decisions import DecisionJob, by_game
from ._jobs import in_batches, worker_count
from ._match_runner import checked_seed
from .statistics import Interval

BatchedPolicy = Callable[[NDArray[np.uint64]], ArrayLike]

BATCH = 4096


@dataclass(frozen=True, kw_only=True)
class Regret:
    """How much win chance a policy gives up at a decision."""

    loss: float
    interval: Interval
    """At 95%, with games as the independent unit."""
    best_rate: float
    """The share of its moves that gave up nothing."""
    decisions: int
    games: int
    """Those in which the decisions arose."""

    def __str__(self) -> str:
        return (
            f"{_formatting.points(self.loss, self.interval)} points a move, over {self.decisions:,} decisions "
            f"from {self.games:,} games; {self.best_rate:.1%} were best"
        )


def regret(
    policy: "agents.AgentLike | BatchedPolicy",
    variant: Variant | str = "finkel",
    *,
    batched: bool = False,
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
    policy the same ones. Without a `solution`, the cached one serves, and a game no larger than Finkel's is solved if
    need be. `workers` and `progress` are as for `match`.
    """
    rules, report = Variant.named(variant), checked_progress(progress)
    count = integer(decisions, "decisions", 1, sampling.MOST_POSITIONS)
    source, seed = one_of(positions, "positions", ("perfect", "random")), checked_seed(seed)
    given: Any = policy
    if flag(batched, "batched") and (isinstance(policy, agents.Agent) or not callable(policy)):
        raise UrError(f"a batched policy is a function from an array of keys to one of actions, not {shown(policy)}")
    agent = None if batched else agents.as_agent(given)
    threads = worker_count(workers, calls_python=agent is None or agent._calls_python)
    sampling.require_choices(rules)
    solved = require(rules, Wait.SECONDS, solution)

    player = agents.agent(evaluator=solved) if source == "perfect" else source
    keys, games = sampling.self_play(player, rules, count, seed, choices_only=True)
    if agent is None:
        batches = _batched_losses(given, solved._compiled_for(rules), keys)
    else:
        batches = _agent_losses(DecisionJob(agent, rules, keys, seed_stream(seed), solved), threads)
    losses, done = np.empty(count), 0
    for batch in batches:
        losses[done : done + len(batch)] = batch
        done += len(batch)
        report(done / count)
    groups = by_game(losses, games)
    loss, interval = groups.loss()
    best_rate = float(np.mean(losses == 0))
    return Regret(loss=loss, interval=interval, best_rate=best_rate, decisions=count, games=groups.count)


def _agent_losses(job: DecisionJob, threads: int) -> Iterator[NDArray[np.float64]]:
    with closing(in_batches(job, len(job.keys), threads)) as batches:
        for answers in batches:
            yield answers.losses


def _batched_losses(policy: BatchedPolicy, table: Table, keys: NDArray[np.uint64]) -> Iterator[NDArray[np.float64]]:
    for start in range(0, len(keys), BATCH):
        batch = keys[start : start + BATCH]
        answer = policy(batch.copy())
        try:
            actions = np.asarray(answer)
        except (TypeError, ValueError) as error:
            raise UrError(f"the policy must return an array of actions, not {shown(answer)}") from error
        if actions.shape != batch.shape or actions.dtype.kind not in "iu":
            raise UrError(
                f"the policy must return one integer action for each of the {len(batch)} keys, "
                f"not {actions.dtype} of shape {actions.shape}"
            )
        losses = np.empty(len(batch))
        illegal = _playout.weigh(table, batch, np.ascontiguousarray(actions, np.int64), losses)
        if illegal >= 0:
            state = State.from_key(batch[illegal], table.variant)
            raise IllegalMoveError(
                f"the policy's action {actions[illegal]} at index {illegal} is illegal in '{state.notation()}': "
                f"the legal ones are {', '.join(str(move.src) for move in state.legal_moves())}"
            )
        yield losses
