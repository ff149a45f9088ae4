"""Puzzles: positions with one clear answer from plausible games, or a player's own mistakes."""

import bisect
import itertools
import math
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, SupportsIndex

from ..display.formatting import FORMAT_VERSION, Result
from ..display.notebook import Block
from ..draw import svg_board, text_board
from ..errors import UrError
from ..evaluation.choice import Choice
from ..evaluation.evaluator import EvaluatorLike
from ..reviews.explanations import Explanation, explain
from ..reviews.figures import verdict_on
from ..reviews.judge import Judge
from ..reviews.themes import DEEPER, checked_theme, theme_of
from ..rules import Dice, Move, State, Variant, as_decision, seed_stream
from ..search.engine import DEFAULT_DEPTH, analyse
from ..search.judging import for_puzzles
from ..support.checks import integer
from ..support.naming import public
from ..support.text import plural
from ._games import decisions

MAX_COUNT = 10_000
MAX_DIFFICULTY = 5

_CLEAR_LEAD = 0.0225  # Two points, with room for the search's error.
_SHALLOW_LEAD = 0.015  # A move that leads by less at depth 1 is not worth a full search.
_NOISE = 0.05  # The players of the games misjudge each move by up to this win chance.
_MAX_PER_GAME = 2  # Positions from one game resemble each other, so few of them become puzzles.
_MAX_EMPTY_GAMES = 500  # Give up after this many games in a row that yield no puzzle.

# The model of a casual player, who looks one move ahead, judges halfway between `classic` and the puzzle's evaluator,
# and overrates captures and extra rolls.
_CAPTURE_LURE, _EXTRA_ROLL_LURE, _TEMPERATURE = 0.05, 0.03, 0.04
_FAILURE_RATES = (0.11, 0.24, 0.39, 0.58)  # How often that player misses, where difficulties 2 to 5 begin.


@public()
@dataclass(frozen=True, init=False)
class Puzzle(Result):
    """A position to find the best move in. `str` and a notebook show the board and the question, but not the answer.

    Where a net ships, its figures come from that at depth 5. Under other rules they come from the solution, which is
    worked out if that takes only seconds, or else from a kept net that learned from the solution.

    Parameters
    ----------
    state : State
        Any position with its roll and at least two legal moves.

    Attributes
    ----------
    best : Move
        The best move.
    margin : float
        Its lead over the runner-up in win chance, from 0 to 1.
    theme : str
        The one of `THEMES` that most favours it over the runner-up.
    difficulty : int
        From 1 to 5, by how often a model of a casual player misses the answer.
    method : str
        Where the figures come from, in words.

    Raises
    ------
    UrError
        If these rules have neither such a net nor a solution. The message says what to run.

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
        evaluator = for_puzzles(state.variant)
        judge = Judge(state.variant, evaluator, DEFAULT_DEPTH)
        (best, top), (second, next_best), *_ = judge.analyse(state)
        theme = theme_of(state, best, second) if top > next_best else DEEPER
        vars(self).update(state=state, best=best, margin=top - next_best, theme=theme)
        vars(self).update(difficulty=_difficulty(state, best, evaluator), method=judge.method)

    @property
    def answers(self) -> tuple[Move, ...]:
        """The moves that count as right, best first: those that lose less than 1 point. `ur.puzzles` have just one."""
        choices = analyse(self.state, DEFAULT_DEPTH, evaluator=for_puzzles(self.state.variant))
        return tuple(move for move, chance in choices if not verdict_on(choices[0].win_chance - chance))

    def grade(self, move: Move | str) -> Explanation:
        """Judges an answer, as `explain` does but by the puzzle's own figures. Its `loss` is 0 for the best move.

        Examples
        --------
        >>> puzzle = ur.Puzzle(ur.State.parse("finkel 3/5 light 2"))
        >>> puzzle.grade("3-5").loss, puzzle.grade("0-2").loss > 0
        (0.0, True)
        """
        self.state.play(move)  # This refuses None, which `explain` would take.
        return explain(self.state, move, DEFAULT_DEPTH, for_puzzles(self.state.variant))

    def as_dict(self) -> dict[str, Any]:
        """The attributes in JSON's types, with the state's notation as `position` and the moves as text.

        Examples
        --------
        >>> ur.Puzzle(ur.State.parse("3/5 light 2")).as_dict()["position"]
        'finkel 3/5 light 2'
        """
        fields = {name: value for name, value in vars(self).items() if name != "state"}
        moves = {"best": str(self.best), "answers": list(map(str, self.answers))}
        return {"version": FORMAT_VERSION, "position": self.state.notation(), **fields, **moves}

    def _question(self) -> str:
        return f"You are {self.state.turn} ({self.state.turn.name[0]}), and rolled {self.state.roll}. What is best?"

    def __str__(self) -> str:
        return f"{text_board(self.state, numbers=self.state.turn)}\n{self._question()}"

    def _blocks(self) -> list[Block]:
        return [svg_board(self.state, numbers=self.state.turn), self._question()]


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
        It gives the same puzzles on every machine, unless a kept net judges. None gives fresh ones.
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
        If these rules have too few such puzzles, as rules with no safe rosette have none on the middle rosette,
        or nothing sound to judge them by: see `Puzzle`.

    Examples
    --------
    >>> (puzzle,) = ur.puzzles("finkel", count=1, theme="safety")
    >>> puzzle.theme, puzzle.margin >= 0.02
    ('safety', True)
    """
    variant, count = Variant.named(variant), integer(count, "count", 0, MAX_COUNT)
    wanted = _Wanted(theme, difficulty)
    found = list(itertools.islice(_from_games(variant, seed_stream(seed), wanted), count))
    if count and not found:
        raise UrError(f"found no puzzles{wanted} in {variant}: ask for another kind, or use other rules")
    if len(found) < count:
        raise UrError(f"found only {plural(len(found), 'puzzle')}{wanted} in {variant}: ask for fewer, or another kind")
    return found


def puzzles_in(states: Iterable[State]) -> list[Puzzle]:
    """A puzzle for each position, in order. None comes twice."""
    distinct: dict[object, State] = {}
    for state in states:
        distinct.setdefault(_in_either_colour(state), state)
    return list(map(Puzzle, distinct.values()))


def _in_either_colour(state: State) -> object:
    return state.variant, state.pieces(state.turn), state.pieces(state.turn.other), state.roll


class _Wanted:
    """Makes the puzzles of a theme and a difficulty, where None is any, and never the same one twice."""

    def __init__(self, theme: str | None = None, difficulty: SupportsIndex | None = None) -> None:
        self._theme = None if theme is None else checked_theme(theme)
        self._difficulty = None if difficulty is None else integer(difficulty, "difficulty", 1, MAX_DIFFICULTY)
        self._seen: set[object] = set()

    def puzzle_in(self, state: State, ranked: list[Choice], evaluator: EvaluatorLike) -> Puzzle | None:
        """The puzzle, if this position is one that is wanted. `ranked` is a cheap opinion, which rules most out."""
        (best, top), (second, next_best) = ranked[:2]
        if top - next_best < _SHALLOW_LEAD or _in_either_colour(state) in self._seen:
            return None
        self._seen.add(_in_either_colour(state))
        if self._difficulty and self._difficulty != _difficulty(state, best, evaluator):
            return None
        if self._theme and self._theme != theme_of(state, best, second):
            return None
        puzzle = Puzzle(state)
        fits = self._theme in (None, puzzle.theme) and self._difficulty in (None, puzzle.difficulty)
        return puzzle if fits and puzzle.best == best and puzzle.margin >= _CLEAR_LEAD else None

    def __str__(self) -> str:
        theme = f" on {self._theme!r}" if self._theme else ""
        return f"{theme} of difficulty {self._difficulty}" if self._difficulty else theme


def _from_games(variant: Variant, seed: int, wanted: _Wanted) -> Iterator[Puzzle]:
    evaluator = for_puzzles(variant)
    # Of `Random`, only `random()` is promised to give the same numbers in every version of Python.
    dice, uniform, empty_games = Dice(variant, seed), random.Random(seed).random, 0

    def choose(choices: list[Choice]) -> Move:
        return max(choices, key=lambda choice: choice.win_chance + _NOISE * uniform()).move

    while empty_games < _MAX_EMPTY_GAMES:
        game = list(decisions(dice, lambda state: analyse(state, 1, evaluator=evaluator), choose))
        game.sort(key=lambda _: uniform())
        found = filter(None, (wanted.puzzle_in(state, ranked, evaluator) for state, ranked in game))
        empty_games += 1
        for puzzle in itertools.islice(found, _MAX_PER_GAME):
            empty_games = 0
            yield puzzle


def _difficulty(state: State, best: Move, evaluator: EvaluatorLike) -> int:
    """Grades the chance that a casual player, who picks by a softmax over the moves' appeal, misses `best`."""
    rough, appeal = dict(analyse(state, 1, evaluator="classic")), {}
    for move, chance in analyse(state, 1, evaluator=evaluator):
        lure = _CAPTURE_LURE * move.capture + _EXTRA_ROLL_LURE * move.extra_roll
        appeal[move] = math.exp(((chance + rough[move]) / 2 + lure) / _TEMPERATURE)
    return 1 + bisect.bisect(_FAILURE_RATES, 1 - appeal[best] / math.fsum(appeal.values()))
