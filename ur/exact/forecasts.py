"""What happens when two agents play, worked out with no dice thrown."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from .. import agents
from ..agents.batching import Batched
from ..display import formatting
from ..display.notebook import Block
from ..records.record import starting_state
from ..rules import DARK, LIGHT, PASS, State, Variant
from ..solver import on_demand
from ..solver.table import Table
from ..support.interval import Interval
from ..support.memory import NoRoomError
from ..support.naming import public
from ..support.progress import Report, checked_progress, shares
from ..support.text import printable
from . import strategies
from .flow import Arrival, Totals, flow, flow_bytes
from .layers import Layers

MATCH_ADVICE = "`ur match` estimates the figures of any game, by playing it"


@public()
@dataclass(frozen=True, kw_only=True)
class Forecast(formatting.Result):
    """The exact figures of two agents' games. `str` gives a report, and a notebook shows it as a table.

    The figures of "perfect" are exact for its table's way of breaking near-ties, so a table in double precision
    changes the length of a game slightly.

    Attributes
    ----------
    names : tuple of str
        Light's and dark's.
    variant : Variant
    start : State
    win_chance : float
        Light's, within 1e-5.
    plies, captures, passes : float
        The means of a game, for both sides together, within 1 part in 10,000.
    plies_sd : float
        The standard deviation of a game's length, likewise.
    loss : tuple of float or None
        The win chance that light, and dark, gives up at a decision in these games. None without a solution, or for a
        side that has no decision.
    caveats : tuple of str
        As for a match.
    """

    names: tuple[str, str]
    variant: Variant
    start: State
    win_chance: float
    plies: float
    plies_sd: float
    captures: float
    passes: float
    loss: tuple[float | None, float | None]
    caveats: tuple[str, ...] = field(default=(), repr=False)

    def rows(self) -> list[dict[str, Any]]:
        """Return one flat dict in a list, so that the lists of several forecasts add up to a data frame."""
        row = {"light": self.names[0], "dark": self.names[1], **self.as_dict()}
        row |= {"light_loss": self.loss[0], "dark_loss": self.loss[1]}
        return [{name: row[name] for name in row if name not in ("version", "names", "loss", "caveats")}]

    def _figures(self) -> dict[str, str]:
        losses = (formatting.points(loss, Interval(loss or 0, loss or 0)) for loss in self.loss)
        return {
            "light wins": f"{self.win_chance:.3%}",
            "plies": f"{self.plies:.2f}",
            "their standard deviation": f"{self.plies_sd:.2f}",
            "captures": f"{self.captures:.2f}",
            "passes": f"{self.passes:.2f}",
            **dict(zip(("light's loss, points", "dark's loss, points"), losses, strict=True)),
        }

    def _blocks(self) -> list[Block]:
        return _columns([self], [self.variant.name])


def side_by_side(
    forecasts: Sequence[Forecast], headings: Sequence[str], more: Sequence[dict[str, str]] | None = None
) -> str:
    """A report with a column for each forecast of the same two agents. `more` replaces the losses."""
    return formatting.as_text(_columns(forecasts, headings, more))


def _columns(
    forecasts: Sequence[Forecast], headings: Sequence[str], more: Sequence[dict[str, str]] | None = None
) -> list[Block]:
    (light, dark), start = map(printable, forecasts[0].names), forecasts[0].start
    columns = [found._figures() for found in forecasts]
    if more:
        columns = [dict(list(column.items())[:-2]) | extra for column, extra in zip(columns, more, strict=True)]
    rows = [["", *map(printable, headings)]]
    rows += [[label, *(column[label] for column in columns)] for label in columns[0]]
    where = "" if start == State(start.variant) else f", from '{start.notation()}'"
    warnings = [line for found in forecasts for line in found.caveats]
    return ["\n".join([f"{light} (light) against {dark} (dark){where}", *warnings]), rows]


def forecast(
    light: agents.AgentLike = "perfect",
    dark: agents.AgentLike = "perfect",
    variant: Variant | str | None = None,
    *,
    start: State | str | None = None,
    solution: on_demand.SolutionLike = None,
    workers: SupportsIndex | None = None,
    progress: Callable[[float], object] | None = None,
) -> Forecast:
    """Work out what happens when two agents play, exactly, with no dice thrown.

    Parameters
    ----------
    light, dark : Agent, str or callable, default "perfect"
        Anything that `ur.agent` takes, without a time limit. A built-in agent that chooses at random counts by the
        chance of each move, as does `ur.batched(policy, probabilities=True)`. A full search is done for every position
        at once, so depth costs little, and an evaluator of your own values each position once for each colour. A
        function of your own, or a selective search, is asked at each position and roll that leave a choice.
    variant : Variant or str, optional
        By default that of `start`, or "finkel".
    start : State or str, optional
        A state or its notation, with or without its roll. By default the usual start.
    solution : Solution or False, optional
        Gives the losses, and the moves of "perfect". By default as for `regret`. False does without.
    workers : int, optional
        Threads, which change no bit of the result. By default one a core, or as many as fit in memory; but the caller's
        alone for a function of your own that chooses moves.
    progress : callable, optional
        Called with the fraction done.

    Returns
    -------
    Forecast

    Raises
    ------
    UrError
        If the tables will not fit in memory, an agent has a time limit or chooses at random by itself, or play may
        never end. The last names a position in the cycle.
    NotSolvedError
        If a solution is needed, and the game is too large to solve unasked.

    Examples
    --------
    >>> found = ur.forecast("hard", "easy", "finkel,pieces=2")
    >>> round(found.win_chance, 3), round(found.plies, 1)
    (0.614, 39.0)
    """
    return Forecaster(light, dark, starting_state(variant, start), workers).run(solution, checked_progress(progress))


@contextmanager
def _offering_a_match() -> Iterator[None]:
    try:
        yield
    except NoRoomError as error:
        raise NoRoomError(f"{error}; {MATCH_ADVICE}") from None


class Forecaster:
    """The arguments of `forecast`, checked before anything slow begins."""

    def __init__(self, light: agents.AgentLike, dark: agents.AgentLike, start: State, workers: object) -> None:
        self.agents = [strategies.require_untimed(agents.as_agent(agent)) for agent in (light, dark)]
        self.start, self._workers = start, workers
        with _offering_a_match():
            self.layers = Layers(start, workers, any(strategies.asks_python(one, start.variant) for one in self.agents))

    def run(self, solution: on_demand.SolutionLike, report: Report) -> Forecast:
        """The forecast."""
        start, solved = self.start, self._table(solution)
        first, arrivals = self._first_ply(solved)
        sides = first + self._flow(solved, arrivals, report) if arrivals else first
        light, dark, both = (Totals(*sums.tolist()) for sums in (*sides, sides.sum(axis=0)))
        # For a game of n plies, earlier_plies is n(n - 1) / 2, and so n^2 = 2 * earlier_plies + n.
        variance = 2 * both.earlier_plies + both.plies - both.plies**2
        losses = [side.loss / side.decisions if solved and side.decisions else None for side in (light, dark)]
        return Forecast(
            names=(self.agents[0].name, self.agents[1].name),
            variant=start.variant,
            start=start,
            win_chance=light.wins / both.wins,
            plies=both.plies,
            plies_sd=math.sqrt(max(variance, 0)),
            captures=both.captures,
            passes=both.passes,
            loss=(losses[0], losses[1]),
            caveats=agents.caveats(self.agents, start.variant),
        )

    def over_both_colours(self, solution: on_demand.SolutionLike, report: Report) -> float:
        """The first agent's win chance when it may have either colour. Neither may play its colours differently."""
        if self.start != State(self.start.variant):
            swapped = Forecaster(self.agents[1], self.agents[0], self.start, self._workers)
            as_light, as_dark = shares(report, 1, 1)
            return (self.run(solution, as_light).win_chance + 1 - swapped.run(solution, as_dark).win_chance) / 2
        arrivals = [Arrival(State(self.start.variant, turn=turn), 0.5) for turn in ("light", "dark")]
        light, dark = (Totals(*sums.tolist()) for sums in self._flow(self._table(solution), arrivals, report))
        return light.wins / (light.wins + dark.wins)

    def _table(self, solution: on_demand.SolutionLike) -> Table | None:
        variant = self.start.variant
        found = None if solution is False else on_demand.require(variant, on_demand.Wait.SECONDS, solution)
        solved = None if found is None else found.compiled_for(variant)
        every_move = sum(agent.chooses_at_random for agent in self.agents)
        size = partial(flow_bytes, self.layers, 2, every_move)
        with _offering_a_match():
            strategies.require_room(self.layers, self.agents, solved, size, "a forecast")
        strategies.warn_of_calls(self.agents, self.layers)
        return solved

    def _flow(self, solved: Table | None, arrivals: list[Arrival], report: Report) -> NDArray[np.float64]:
        layers, (light, dark) = self.layers, self.agents
        search = light.full_search(layers.variant)
        alike = search is not None and search == dark.full_search(layers.variant)
        efforts = [strategies.effort(agent, layers.variant, solved) for agent in self.agents]
        for_light, for_dark, flowing = shares(report, efforts[0], 0 if alike else efforts[1], 60)
        first = strategies.strategy(light, layers, solved, for_light, (LIGHT,))
        second = first if alike else strategies.strategy(dark, layers, solved, for_dark, (DARK,))
        return flow(layers, [first, second], solved, arrivals, flowing)

    def _first_ply(self, solved: Table | None) -> tuple[NDArray[np.float64], list[Arrival]]:
        """Plays the start's roll, if it has one. Returns each side's totals so far, and where play goes on."""
        state, sides = self.start, np.zeros((2, len(Totals._fields)))
        if state.winner is not None:
            sides[int(state.winner is DARK), -1] = 1
            return sides, []
        if state.roll is None:
            return sides, [Arrival(state)]
        seat, moves = int(state.turn is DARK), state.legal_moves()
        agent = self.agents[seat]
        if solved and agent.is_perfect:
            chances = [float(move == solved.best_move(state)) for move in moves]
        elif isinstance(agent, Batched) and agent.probabilities and len(moves) > 1:
            chances = agent.move_chances(np.array([state.key], np.uint64), state.variant)[0, : len(moves)].tolist()
        else:
            chances = agent.player(state.variant).chances(state)
        values = dict(solved.analyse(state)) if solved else dict.fromkeys(moves, 0.0)
        arrivals = []
        for move, chance in zip(moves, chances, strict=True):
            after, loss = state.play(move), max(values.values()) - values[move]
            won = after.winner is not None
            sides[seat] += chance * np.array(Totals(1, 0, move.capture, move == PASS, len(moves) > 1, loss, 0, won))
            arrivals += [] if won else [Arrival(after, chance, 1)]
        return sides, arrivals
