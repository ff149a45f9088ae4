"""Agents made ready to answer at every position, and the graphs of their moves.

A strategy is an agent that is quick to ask, or None for the solution's best move, which a graph finds by itself.
"""

import warnings
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..agents import Agent
from ..agents.batching import Batched
from ..agents.players import Player
from ..errors import UrError
from ..evaluation.compiled import CompiledEvaluator
from ..rules import Side, Variant
from ..search.evaluators import resolve
from ..solver import on_demand
from ..solver.table import Table
from ..support.progress import Report, shares
from . import _cells, _graph, sweeps, user_code
from .layers import LayerKey, Layers, Part
from .lookup import ScriptedPlayer

Strategy = Agent | None

_MANY_CALLS = 20_000_000


def require_untimed(agent: Agent) -> Agent:
    """`agent`, unless its moves depend on the clock."""
    if agent.has_time_limit:
        raise UrError(
            f"{agent} has a time limit, so its moves vary and no result can be exact: give it a depth, or play a match"
        )
    return agent


def asks_python(agent: Agent, variant: Variant) -> bool:
    """Whether a user's function will be called for the agent's moves while graphs are built."""
    return agent.calls_python and agent.full_search(variant) is None


def _evaluator(agent: Agent, variant: Variant, solved: Table | None) -> CompiledEvaluator | None:
    if (search := agent.full_search(variant)) is None:
        return None
    return solved if solved and agent.is_perfect else resolve(search[0], variant)


def table_of_perfect(agent: Agent, variant: Variant) -> Table | None:
    """The solution, if `agent` is the one called perfect. It is solved where `regret` would solve it."""
    if agent.is_perfect:
        return on_demand.require(variant, on_demand.Wait.SECONDS).compiled_for(variant)
    return None


def sweeps_for(agent: Agent, variant: Variant, solved: Table | None) -> int:
    """The depth of the search that `strategy` will turn into a table, or 0."""
    search, evaluator = agent.full_search(variant), _evaluator(agent, variant, solved)
    return search[1] if search and evaluator and not evaluator.exact else 0


def effort(agent: Agent, variant: Variant, solved: Table | None) -> int:
    """Roughly how long `strategy` takes, in sweeps, for sharing out a progress bar."""
    depth = sweeps_for(agent, variant, solved)
    return depth + sweeps.FUNCTION_EFFORT if depth and agent.calls_python else depth


def strategy(
    agent: Agent, layers: Layers, solved: Table | None, report: Report, sides: tuple[Side, ...] = tuple(Side)
) -> Strategy:
    """A search becomes a table. Any other agent is asked at each decision of `sides`."""
    evaluator, depth = _evaluator(agent, layers.variant, solved), sweeps_for(agent, layers.variant, solved)
    if evaluator and depth:
        first, *others = shares(report, effort(agent, layers.variant, solved) - depth + 1, *[1] * (depth - 1))
        search = sweeps.Sweeps(layers, evaluator, first)
        for step in others:
            search.sweep(step)
        return search.agent()
    if agent.calls_python:
        user_code.require_repeatable(agent, layers.start, sides)
    return None if solved and evaluator is solved else agent


def graph_bytes(layers: Layers, every_move: int, cells: int) -> int:
    """The memory for graphs of so many `cells`, where `every_move` of the sides have an edge for each legal move."""
    rolls, pieces = len(layers.variant.roll_chances) - 1, layers.variant.pieces
    edges = rolls * (2 + every_move * pieces / 3)
    return int(cells * (2 * _graph.NODE_BYTES + edges * _graph.EDGE_BYTES))


def require_room(
    layers: Layers, agents: Sequence[Agent], solved: Table | None, more: Callable[[int], int], purpose: str
) -> None:
    """As `Layers.require`, for the agents' tables and `more` bytes. It also verifies the solution's checksums."""
    swept = [agent for agent in agents if sweeps_for(agent, layers.variant, solved)]
    # A search keeps a table, and needs a spare until it is done. A user's function may need both for each colour.
    sizes = [layers.ranker.slots * sweeps.TABLE_BYTES * (1 + agent.sees_colour) for agent in swept]
    layers.require(lambda cells: sum(sizes) + max([more(cells), *sizes]), purpose)
    if solved:
        solved.verify()


def expected_calls(agent: Agent, layers: Layers) -> tuple[int, str]:
    """At most how often a user's function or a selective search is asked, when it plays one colour; and what for."""
    positions = sum(layers.sizes.values())
    if agent.full_search(layers.variant):
        return 2 * positions, "values"
    return positions * sum(map(bool, layers.variant.roll_chances[1:])), "moves"


def warn_of_calls(agents: Sequence[Agent], layers: Layers) -> None:
    """Warns if a user's function of one state will be called so often that it takes minutes."""
    for agent in agents:
        if not agent.calls_python or isinstance(agent, Batched):
            continue
        evaluator, (calls, answers) = _evaluator(agent, layers.variant, None), expected_calls(agent, layers)
        if calls > _MANY_CALLS and not (evaluator and evaluator.batched):
            advice = "; ur.batched_evaluator" if evaluator else " a colour; ur.batched"
            message = f"{agent} will be asked for up to {calls:,} {answers}{advice} takes thousands in a call"
            warnings.warn(message, RuntimeWarning, stacklevel=4)


class GraphShape(NamedTuple):
    """The arguments of `Graph`, which _graph.pxd describes."""

    offset: int
    solved: Table | None
    first_dark: bool = False
    responding: bool = False


class Graphs:
    """Builds the graph of any layer, on any thread.

    `playing` has the strategies of the first side and the second. `judged` has, for each side, one whose loss is
    measured in the same positions instead of the player's, or None.
    """

    def __init__(
        self, layers: Layers, shape: GraphShape, playing: Sequence[Strategy], judged: Sequence[Strategy] = (None, None)
    ) -> None:
        self._layers, self._shape, self._strategies = layers, shape, [*playing, *judged]
        self._idle: list[_graph.Graph] = []

    def build(self, layer: LayerKey) -> _graph.Graph:
        """The graph, which is unfinished if the layers were stopped. `recycle` takes it back."""
        layers = self._layers
        try:
            graph = self._idle.pop()
        except IndexError:
            graph = _graph.Graph(layers.ranker, max(layers.sizes.values()), *self._shape)
        players = [None if agent is None else agent.player(layers.variant) for agent in self._strategies]
        playing = set(filter(None, players))
        layers.playing |= playing
        for part in layers.parts(layer, 1000):
            if layers.stopped.is_set():
                break
            for seat, agent in enumerate(self._strategies):
                if isinstance(agent, Batched):
                    players[seat] = self._scripted(agent, part, second=seat % 2 == 1)
            graph.add(*part, players)
        layers.playing -= playing
        return graph

    def recycle(self, graph: _graph.Graph) -> None:
        graph.clear()
        self._idle.append(graph)

    def _scripted(self, agent: Batched, part: Part, second: bool) -> Player:
        """Asks the policy beforehand for all that `Graph.add` will ask of it."""
        ranker, variant = self._layers.ranker, self._layers.variant
        keys = np.empty(_cells.count_cells(ranker, *part) * len(variant.roll_chances), np.uint64)
        keys = keys[: _cells.decisions(ranker, *part, second, second != self._shape.first_dark, keys)]
        if agent.probabilities:
            return ScriptedPlayer(variant, None, agent.move_chances(keys, variant))
        return ScriptedPlayer(variant, agent.actions(keys, variant), None)
