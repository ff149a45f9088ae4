"""Puzzles: positions with one clear answer, from plausible games or from a player's own."""

import bisect
import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, SupportsIndex

from ..display.formatting import FORMAT_VERSION
from ..display.notebook import as_html
from ..draw import svg_board, text_board
from ..errors import UrError
from ..evaluation.choice import Choice
from ..reviews.explanations import Explanation, explain, explanation
from ..reviews.judge import Judge
from ..reviews.themes import checked_theme, theme_of
from ..rules import Dice, Move, State, Variant, as_decision, seed_stream
from ..search.engine import DEFAULT_DEPTH, analyse
from ..support.checks import integer
from ..support.naming import public
from ._games import decisions

MAX_COUNT = 10_000
MAX_DIFFICULTY = 5
CLEAR_MARGIN = 0.0225  # Two points, with room for the search's error.

_SHALLOW_MARGIN = 0.015  # A move that leads by less at depth 1 is not worth a full search.
_NOISE = 0.05  # The players of the games misjudge each move by up to this win chance.
_A_GAME = 2  # The most puzzles from one game, whose positions resemble each other.
_BARREN_GAMES = 500  # So many games in a row without a puzzle end the search for more.

# The model of a casual player, who looks one move ahead, judges halfway between `classic` and the default evaluator,
# and overrates captures and extra rolls.
_CAPTURE_LURE, _EXTRA_ROLL_LURE, _TEMPERATURE = 0.05, 0.03, 0.04
_FAILURE_RATES = (0.11, 0.24, 0.39, 0.58)  # That player's, at the steps between the difficulties.


@public()
@dataclass(frozen=True, init=False)
class Puzzle:
    """A position to find the best move in. `str` and a notebook show the board and the question, but not the answer.

    Its figures always come from the default evaluator at depth 5, so they are the same with or without a solution.

    Parameters
    ----------
    state : State
        Any position with its roll and at least two legal moves.

    Attributes
    ----------
    best : Move
        The answer.
    margin : float
        The win chance by which it leads the runner-up, from 0 to 1.
    theme : str
        The one of `THEMES` that most favours it over the runner-up.
    difficulty : int
        From 1 to 5, by how often a model of a casual player misses the answer.
    method : str
        The search, in words.

    Examples
    --------
    >>> puzzle = ur.Puzzle(ur.State.parse("finkel 3/5 light 2"))
    >>> str(puzzle.best), puzzle.theme
    ('3-5', 'capture')
    """

    state: State
    best: Move = field(repr=False)
    margin: float = field(repr=False)
    theme: str
    difficulty: int
    method: str = field(repr=False)

    def __init__(self, state: State) -> None:
        state = as_decision(state)
        if len(state.legal_moves()) == 1:
            raise UrError(f"a puzzle needs a choice, but '{state.notation()}' has only one legal move")
        judge = Judge(state.variant, depth=DEFAULT_DEPTH)
        why = explanation(state, judge.analyse(state), None, judge.method)
        vars(self).update(state=state, best=why.best, margin=why.margin, theme=why.theme)
        vars(self).update(difficulty=_difficulty(state, why.best), method=why.method)

    def grade(self, move: Move | str) -> Explanation:
        """Judges an answer, as `explain` does but by the puzzle's own search. Its `loss` is 0 if the move is right.

        Examples
        --------
        >>> puzzle = ur.Puzzle(ur.State.parse("finkel 3/5 light 2"))
        >>> puzzle.grade("3-5").loss, puzzle.grade("0-2").loss > 0
        (0.0, True)
        """
        return explain(self.state, self.state._legal(move), DEFAULT_DEPTH)

    def as_dict(self) -> dict[str, Any]:
        """The attributes in JSON's types, with the state's notation as `position` and the answer as text.

        Examples
        --------
        >>> ur.Puzzle(ur.State.parse("3/5 light 2")).as_dict()["position"]
        'finkel 3/5 light 2'
        """
        fields = {name: value for name, value in vars(self).items() if name != "state"}
        return {"version": FORMAT_VERSION, "position": self.state.notation(), **fields, "best": str(self.best)}

    def _question(self) -> str:
        return f"You are {self.state.turn} ({self.state.turn.name[0]}), and rolled {self.state.roll}. What is best?"

    def __str__(self) -> str:
        return f"{text_board(self.state, numbers=self.state.turn)}\n{self._question()}"

    def _repr_html_(self) -> str:
        return as_html([svg_board(self.state, numbers=self.state.turn), self._question()])


def puzzles(
    variant: Variant | str = "finkel",
    count: SupportsIndex = 10,
    seed: SupportsIndex | None = 1,
    theme: str | None = None,
    difficulty: SupportsIndex | None = None,
) -> list[Puzzle]:
    """Positions from plausible games in which one move is at least 2 points ahead of every other. None comes twice.

    Parameters
    ----------
    variant : Variant or str, default "finkel"
    count : int, default 10
        How many, up to 10,000. A larger count gives the same puzzles first.
    seed : int or None, default 1
        It gives the same puzzles on every machine. None gives fresh ones.
    theme : str, optional
        One of `THEMES`.
    difficulty : int, optional
        From 1, the easiest, to 5.

    Returns
    -------
    list of Puzzle

    Raises
    ------
    UrError
        If these rules have too few such puzzles, as rules with no safe rosette have none on the middle rosette.

    Examples
    --------
    >>> (puzzle,) = ur.puzzles("finkel", count=1, theme="safety")
    >>> puzzle.theme, puzzle.margin >= 0.02
    ('safety', True)
    """
    variant, count = Variant.named(variant), integer(count, "count", 0, MAX_COUNT)
    wanted = Wanted(theme, difficulty)
    found = [puzzle for _, puzzle in zip(range(count), _from_games(variant, seed_stream(seed), wanted), strict=False)]
    if len(found) < count:
        advice = "ask for fewer, or for another kind" if found else "ask for another kind, or use other rules"
        raise UrError(f"found {f'only {len(found)}' if found else 'no'} puzzles{wanted} in {variant}: {advice}")
    return found


class Wanted:
    """Makes the puzzles of a theme and a difficulty, where None is any, and never the same one twice."""

    def __init__(self, theme: str | None = None, difficulty: SupportsIndex | None = None) -> None:
        self._theme = None if theme is None else checked_theme(theme)
        self._difficulty = None if difficulty is None else integer(difficulty, "difficulty", 1, MAX_DIFFICULTY)
        self._seen: set[tuple[object, ...]] = set()

    def puzzle_in(self, state: State, ranked: list[Choice]) -> Puzzle | None:
        """The puzzle, if this position is one that is wanted. `ranked` is a cheap opinion, which rules most out."""
        (best, top), (second, next_best) = ranked[:2]
        if top - next_best < _SHALLOW_MARGIN:
            return None
        in_either_colour = state.variant, state.pieces(state.turn), state.pieces(state.turn.other), state.roll
        if in_either_colour in self._seen:
            return None
        self._seen.add(in_either_colour)
        if self._difficulty and self._difficulty != _difficulty(state, best):
            return None
        if self._theme and self._theme != theme_of(state, best, second):
            return None
        puzzle = Puzzle(state)
        fits = self._theme in (None, puzzle.theme) and self._difficulty in (None, puzzle.difficulty)
        return puzzle if fits and puzzle.best == best and puzzle.margin >= CLEAR_MARGIN else None

    def __str__(self) -> str:
        theme = f" on {self._theme!r}" * bool(self._theme)
        return theme + f" of difficulty {self._difficulty}" * bool(self._difficulty)


def _from_games(variant: Variant, seed: int, wanted: Wanted) -> Iterator[Puzzle]:
    # Of `Random`, only `random()` is promised to give the same numbers in every version of Python.
    dice, uniform, barren = Dice(variant, seed), random.Random(seed).random, 0

    def choose(choices: list[Choice]) -> Move:
        return max(choices, key=lambda choice: choice.win_chance + _NOISE * uniform()).move

    while barren < _BARREN_GAMES:
        game = list(decisions(dice, lambda state: analyse(state, 1), choose))
        game.sort(key=lambda _: uniform())
        found = filter(None, (wanted.puzzle_in(state, ranked) for state, ranked in game))
        barren += 1
        for _, puzzle in zip(range(_A_GAME), found, strict=False):
            barren = 0
            yield puzzle


def _difficulty(state: State, best: Move) -> int:
    """Grades the chance that a casual player, who picks by a softmax over the moves' appeal, misses `best`."""
    rough, appeal = dict(analyse(state, 1, evaluator="classic")), {}
    for move, chance in analyse(state, 1):
        lure = _CAPTURE_LURE * move.capture + _EXTRA_ROLL_LURE * move.extra_roll
        appeal[move] = math.exp(((chance + rough[move]) / 2 + lure) / _TEMPERATURE)
    return 1 + bisect.bisect(_FAILURE_RATES, 1 - appeal[best] / math.fsum(appeal.values()))
