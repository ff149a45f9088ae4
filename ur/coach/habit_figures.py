"""The figures of a player's habits: their losses, added up by theme, by phase and by game."""

import math
import statistics
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from types import MappingProxyType
from typing import Any, NamedTuple

from ..evaluation.choice import Choice
from ..reviews.explanations import Explanation
from ..reviews.figures import accuracy_of, verdict_on
from ..reviews.themes import THEMES, theme_of
from ..rules import DARK, LIGHT, Move, Side, State

PHASES = ("opening", "middle game", "ending")

_TREND_STEPS = 5
_FEWEST_GAMES, _CRITICAL_T = 10, 2.31  # Student's t at 5%, two-sided, for that many games. It is cautious for more.


class Decision(NamedTuple):
    """A move that was played, with every legal move ranked."""

    state: State
    move: Move
    choices: list[Choice]
    explain: Callable[[], Explanation]

    @property
    def loss(self) -> float:
        return self.choices[0].win_chance - dict(self.choices)[self.move]


class JudgedGame(NamedTuple):
    """A game with both sides' decisions."""

    winner: Side | None
    decisions: list[Decision]
    change: float  # In light's chance of winning, from the start to the end.
    method: str


class GameFigures(NamedTuple):
    """How the player did in one game."""

    won: bool
    decisions: int
    loss: float
    at_stake: float  # What the worst move at every decision would have lost.
    opponent_loss: float
    luck: float


class Tally:
    """Running totals over the games so far."""

    def __init__(self) -> None:
        self.games: list[GameFigures] = []
        self.unfinished = 0
        self.methods: dict[str, None] = {}
        self.themes = {theme: {"mistakes": 0, "loss": 0.0} for theme in THEMES}
        self.phases = {phase: {"decisions": 0, "mistakes": 0, "loss": 0.0} for phase in PHASES}
        self.mistakes: list[tuple[str, Decision]] = []

    def add(self, game: JudgedGame, side: Side) -> None:
        """Counts a game in which the player had `side`."""
        decisions, lost, at_stake, opponent_lost = 0, 0.0, 0.0, 0.0
        for ply in game.decisions:
            state, move, choices, _ = ply
            if state.turn is not side:
                opponent_lost += ply.loss
            else:
                loss, phase = ply.loss, self.phases[_phase(state)]
                decisions += 1
                lost += loss
                at_stake += choices[0].win_chance - choices[-1].win_chance
                phase["decisions"] += 1
                if loss:
                    theme, is_mistake = theme_of(state, choices[0].move, move), bool(verdict_on(loss))
                    for totals in (phase, self.themes[theme]):
                        totals["loss"] += loss
                        totals["mistakes"] += is_mistake
                    if is_mistake:
                        self.mistakes.append((theme, ply))
        change = game.change if side is LIGHT else -game.change
        luck = change + lost - opponent_lost  # Whatever the moves do not account for.
        self.games.append(GameFigures(game.winner is side, decisions, lost, at_stake, opponent_lost, luck))
        self.unfinished += game.winner is None
        self.methods[game.method] = None


def _phase(state: State) -> str:
    """By the third of the whole race that the leading side has reached."""
    run = max(sum(state.pieces(LIGHT)), sum(state.pieces(DARK)))
    return PHASES[len(PHASES) * run // (state.variant.pieces * (state.variant.length + 1))]


class HabitFigures:
    """The finished figures, from which the reports are made. `Habits` describes them."""

    left_out: Mapping[str, int] = MappingProxyType({})  # For pickles that lack it.

    def __init__(self, player: str, tally: Tally, left_out: Mapping[str, int] | None = None) -> None:
        self.left_out = dict(left_out or {})
        self.player, self.method, games = player, " and ".join(tally.methods), tally.games
        self.games, self.wins, self._unfinished = len(games), sum(game.won for game in games), tally.unfinished
        self.decisions = sum(game.decisions for game in games)
        self.total_loss = sum(game.loss for game in games)
        self.opponent_loss = sum(game.opponent_loss for game in games)
        self.luck = sum(game.luck for game in games)
        self.accuracy = _accuracy(games)

        played = [game for game in games if game.decisions]
        steps = min(_TREND_STEPS, len(played))
        ends = [0, *(len(played) * step // steps for step in range(1, steps + 1))]
        self.trend = tuple(_accuracy(played[start:end]) or 0.0 for start, end in pairwise(ends))
        self.direction = _direction([accuracy_of(game.loss, game.at_stake) for game in played])

        mistakes = sorted(tally.mistakes, key=lambda mistake: -mistake[1].loss)
        costliest: dict[str, Decision] = {}
        for theme, ply in mistakes:
            costliest.setdefault(theme, ply)
        self.examples = tuple(ply.explain() for ply in costliest.values())

        themes: list[dict[str, Any]] = [{"theme": theme, **totals} for theme, totals in tally.themes.items()]
        self._themes = sorted(themes, key=lambda row: -row["loss"])
        self._phases: list[dict[str, Any]] = [{"phase": phase, **totals} for phase, totals in tally.phases.items()]
        self._by_game = [_game_row(game) for game in games]
        self._mistakes = [(ply.state, ply.choices, theme) for theme, ply in mistakes]


def _accuracy(games: Sequence[GameFigures]) -> float | None:
    if not any(game.decisions for game in games):
        return None
    return accuracy_of(sum(game.loss for game in games), sum(game.at_stake for game in games))


def _direction(accuracies: list[float]) -> str:
    """A t-test of the correlation between the games' order and their accuracy."""
    if len(accuracies) >= _FEWEST_GAMES and len(set(accuracies)) > 1:
        r = statistics.correlation(range(len(accuracies)), accuracies)
        if abs(r) * math.sqrt(len(accuracies) - 2) > _CRITICAL_T * math.sqrt(max(0, 1 - r * r)):
            return "improving" if r > 0 else "slipping"
    return "no clear change"


def _game_row(game: GameFigures) -> dict[str, Any]:
    figures = {name: figure for name, figure in game._asdict().items() if name != "at_stake"}
    mean_loss = game.loss / game.decisions if game.decisions else None
    return figures | {"mean_loss": mean_loss, "accuracy": _accuracy([game])}
