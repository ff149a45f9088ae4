"""What happens when two agents play, worked out with no dice thrown."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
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
_NOVICES = ("greedy", "random")
_NOT_IN_ROWS = ("version", "names", "loss", "perfect_beats", "caveats")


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
        The rules of the games.
    start : State
        The position from which they begin.
    win_chance : float
        Light's, within 1e-5.
    plies, turns, captures, passes : float
        The means of a game, for both sides together, within 1 part in 10,000. A turn is a side's plies until the other
        side rolls. Pickles from before 0.4.0 have None for `turns`.
    lead_changes : float or None
        Likewise, the plies after which the solution has the other side as favourite. None without a solution.
    plies_sd : float
        The standard deviation of a game's length, likewise.
    loss : tuple of float or None
        The win chance that light, and dark, gives up at a decision in these games. None without a solution, or for a
        side that has no decision.
    perfect_beats : dict or None
        In a fact sheet, how much skill matters: perfect play's win chance against "greedy" and "random", over both
        colours.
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
    turns: float | None = None
    lead_changes: float | None = None
    perfect_beats: dict[str, float] | None = field(default=None, compare=False)
    caveats: tuple[str, ...] = field(default=(), repr=False)

    def rows(self) -> list[dict[str, Any]]:
        """Return one flat dict in a list, so that the lists of several forecasts add up to a data frame.

        A fact sheet's has `perfect_beats_greedy` and `perfect_beats_random`.
        """
        row = {"light": self.names[0], "dark": self.names[1], **self.as_dict()}
        row |= {"light_loss": self.loss[0], "dark_loss": self.loss[1]}
        row |= {f"perfect_beats_{novice}": chance for novice, chance in (self.perfect_beats or {}).items()}
        return [{name: row[name] for name in row if name not in _NOT_IN_ROWS}]

    def _figures(self) -> dict[str, str]:
        means = {
            "plies": self.plies,
            "their standard deviation": self.plies_sd,
            "turns": self.turns,
            "captures": self.captures,
            "passes": self.passes,
            "lead changes": self.lead_changes,
        }
        figures = {"light wins": f"{self.win_chance:.3%}"}
        figures |= {label: f"{mean:.2f}" for label, mean in means.items() if mean is not None}
        if self.perfect_beats:
            return figures | {f"perfect beats {name}": f"{chance:.3%}" for name, chance in self.perfect_beats.items()}
        for side, loss in zip(("light", "dark"), self.loss, strict=True):
            figures[f"{side}'s loss, points"] = formatting.points(loss, Interval(loss or 0, loss or 0))
        return figures

    def _blocks(self) -> list[Block]:
        return _columns([self], [self.variant.name])


def side_by_side(forecasts: Sequence[Forecast], headings: Sequence[str]) -> str:
    """A report with a column for each forecast of the same two agents."""
    return formatting.as_text(_columns(forecasts, headings))


def _columns(forecasts: Sequence[Forecast], headings: Sequence[str]) -> list[Block]:
    (light, dark), start = map(printable, forecasts[0].names), forecasts[0].start
    columns = [found._figures() for found in forecasts]
    rows = [["", *map(printable, headings)]]
    rows += [[label, *(column[label] for column in columns)] for label in columns[0]]
    where = "" if start == State(start.variant) else f", from '{start.notation()}'"
    warnings = [line for found in forecasts for line in found.caveats]
    return ["\n".join([f"{light} (light) against {dark} (dark){where}", *warnings]), rows]


def forecast(
    light: agents.AgentLike | None = None,
    dark: agents.AgentLike | None = None,
    variant: Variant | str | None = None,
    *,
    start: State | str | None = None,
    solution: on_demand.SolutionLike = None,
    workers: SupportsIndex | None = None,
    progress: Callable[[float], object] | None = None,
) -> Forecast:
    """Work out what happens when two agents play, exactly, with no dice thrown.

    With neither agent it gives the fact sheet of the rules, as `ur forecast` does: perfect play against itself, with
    `perfect_beats`. That takes about three times as long.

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
    >>> [sheet] = ur.forecast(variant="finkel,pieces=2").rows()
    >>> round(sheet["turns"], 1), round(sheet["perfect_beats_random"], 2)
    (31.5, 0.74)
    """
    named = ("perfect" if light is None else light), ("perfect" if dark is None else dark)
    forecaster = Forecaster(*named, starting_state(variant, start), workers)
    work_out = forecaster.fact_sheet if light is None and dark is None else forecaster.run
    return work_out(solution, checked_progress(progress))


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
            turns=both.plies - both.extra_rolls,
            lead_changes=both.lead_changes if solved else None,
            captures=both.captures,
            passes=both.passes,
            loss=(losses[0], losses[1]),
            caveats=agents.caveats(self.agents, start.variant),
        )

    def fact_sheet(self, solution: on_demand.SolutionLike, report: Report) -> Forecast:
        """The forecast, with how often perfect play beats each novice."""
        first, *others = shares(report, *[1] * (1 + len(_NOVICES)))
        found, beats = self.run(solution, first), {}
        for novice, step in zip(_NOVICES, others, strict=True):
            beats[novice] = Forecaster("perfect", novice, self.start, self._workers).over_both_colours(solution, step)
        return replace(found, perfect_beats=beats)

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
            amounts = Totals(
                plies=1,
                captures=move.capture,
                passes=move == PASS,
                decisions=len(moves) > 1,
                loss=loss,
                extra_rolls=move.extra_roll,
                lead_changes=(values[move] > 0.5) != (max(values.values()) > 0.5),
                wins=won,
            )
            sides[seat] += chance * np.array(amounts)
            arrivals += [] if won else [Arrival(after, chance, 1)]
        return sides, arrivals
