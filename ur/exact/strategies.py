"""Agents made ready to answer at every position, and the graphs of their moves."""

import warnings
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..agents import Agent
from ..agents.batching import Batched
from ..agents.players import Player
from ..evaluation.compiled import CompiledEvaluator
from ..rules import Variant
from ..search.evaluators import resolve
from ..solver import policy
from ..solver.table import Table
from ..support.progress import Report, shares
from . import _cells, _graph, sweeps
from .layers import LayerKey, Layers, Part
from .lookup import ScriptedPlayer

Strategy = Callable[[], Player] | Batched | None
"""What makes a player for each thread; a policy to ask beforehand; or None for the best move by the solution."""

_MANY_CALLS = 20_000_000


def _evaluator(agent: Agent, variant: Variant, solved: Table | None) -> CompiledEvaluator | None:
    if (search := agent._full_search(variant)) is None:
        return None
    return solved if solved and agent._is_perfect else resolve(search[0], variant)


def table_of_perfect(agent: Agent, variant: Variant) -> Table | None:
    """The solution, if `agent` is the one called perfect. It is solved where `regret` would solve it."""
    if agent._is_perfect:
        return policy.require(variant, policy.Wait.SECONDS)._compiled_for(variant)
    return None


def sweeps_for(agent: Agent, variant: Variant, solved: Table | None) -> int:
    """How many passes over the table `strategy` will make."""
    search, evaluator = agent._full_search(variant), _evaluator(agent, variant, solved)
    return search[1] if search and evaluator and not evaluator.exact else 0


def strategy(agent: Agent, layers: Layers, solved: Table | None, report: Report) -> Strategy:
    """A search becomes a table. Any other agent is asked at each decision."""
    evaluator, depth = _evaluator(agent, layers.variant, solved), sweeps_for(agent, layers.variant, solved)
    if evaluator and depth:
        first, *others = shares(report, *[1] * depth)
        search = sweeps.Sweeps(layers, evaluator, first)
        for step in others:
            search.sweep(step)
        agent = search.agent()
    elif solved and evaluator is solved:
        return None
    return agent if isinstance(agent, Batched) else lambda: agent._player(layers.variant)


def graph_bytes(layers: Layers, every_move: int, cells: int) -> int:
    """The memory for graphs of so many `cells`, where `every_move` of the sides have an edge for each legal move."""
    rolls, pieces = len(layers.variant.roll_chances) - 1, layers.variant.pieces
    edges = rolls * (2 + every_move * pieces / 3)
    return int(cells * (2 * _graph.NODE_BYTES + edges * _graph.EDGE_BYTES))


def require_room(
    layers: Layers, agents: Sequence[Agent], solved: Table | None, more: Callable[[int], int], purpose: str
) -> None:
    """As `Layers.require`, for the agents' tables and `more` bytes. It also verifies the solution's checksums."""
    tables = sum(bool(sweeps_for(agent, layers.variant, solved)) for agent in agents)
    size = layers.ranker.slots * sweeps.TABLE_BYTES
    layers.require(lambda cells: tables * size + max(more(cells), bool(tables) * size), purpose)
    if solved:
        solved.verify()


def most_calls(layers: Layers) -> int:
    """How often a user's function may be asked for one colour's move: once for each position and roll above 0."""
    return sum(layers.sizes.values()) * sum(map(bool, layers.variant.roll_chances[1:]))


def warn_of_calls(agents: Sequence[Agent], layers: Layers) -> None:
    """Warns if a user's function will be called so often that it takes minutes."""
    for agent in agents:
        if agent._calls_python and not isinstance(agent, Batched) and (calls := most_calls(layers)) > _MANY_CALLS:
            message = f"{agent} will be asked for up to {calls:,} moves a colour; ur.batched takes thousands in a call"
            warnings.warn(message, RuntimeWarning, stacklevel=4)


class GraphShape(NamedTuple):
    """The arguments of `Graph`."""

    offset: int
    solved: Table | None
    first_dark: bool = False
    responding: bool = False


class Graphs:
    """Builds the graph of any layer, on any thread. `strategies` are as the players of `Graph.add`."""

    def __init__(self, layers: Layers, shape: GraphShape, strategies: Sequence[Strategy]) -> None:
        self._layers, self._shape, self._strategies = layers, shape, strategies
        self._idle: list[_graph.Graph] = []

    def build(self, layer: LayerKey) -> _graph.Graph:
        """The graph, which is unfinished if the layers were stopped. `recycle` takes it back."""
        ranker = self._layers.ranker
        try:
            graph = self._idle.pop()
        except IndexError:
            graph = _graph.Graph(ranker, max(self._layers.sizes.values()), *self._shape)
        players = [None if made is None or isinstance(made, Batched) else made() for made in self._strategies]
        playing = set(filter(None, players))
        self._layers.playing |= playing
        for part in self._layers.parts(layer, 1000):
            if self._layers.stopped.is_set():
                break
            for seat, agent in enumerate(self._strategies):
                if isinstance(agent, Batched):
                    players[seat] = self._scripted(agent, part, second=seat % 2 == 1)
            graph.add(*part, players)
        self._layers.playing -= playing
        return graph

    def recycle(self, graph: _graph.Graph) -> None:
        graph.clear()
        self._idle.append(graph)

    def _scripted(self, agent: Batched, part: Part, second: bool) -> Player:
        variant = self._layers.variant
        keys = np.empty(_cells.count_cells(self._layers.ranker, *part) * len(variant.roll_chances), np.uint64)
        total = _cells.decisions(self._layers.ranker, *part, second, second != self._shape.first_dark, keys)
        return ScriptedPlayer(variant, agent.actions(keys[:total], variant))
