"""Why the best move of a position beats another."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, SupportsIndex

from ..display.formatting import FORMAT_VERSION, Result, percentage
from ..display.notebook import Block
from ..draw import Arrow, svg_board
from ..evaluation.choice import Choice
from ..evaluation.evaluator import EvaluatorLike
from ..rules import PASS, Move, State, as_decision
from ..support.naming import public
from .judge import Judge
from .reasons import NOTATION, Naming, Squares, Writer, lead_in_words

BEST_COLOUR, OTHER_COLOUR = "#15803d", "#c2321f"
WIDTH = 79


@public()
@dataclass(frozen=True)
class Explanation(Result):
    """What `explain` finds. `str` gives it in words, and a notebook adds the board with both moves.

    Attributes
    ----------
    state : State
        The position, with its roll.
    best : Move
        The best move. Of equal moves it is the one asked about, or else the first.
    other : Move or None
        The move asked about, or the runner-up. None if `best` is forced.
    win_chance : float
        The mover's, after `best`.
    margin : float
        The lead of `best` over `other` in win chance, from 0 to 1. It is 0 for a forced move.
    loss : float
        What the move asked about gives up: `margin`, or 0 if it is the best or none was given.
    theme : str or None
        The one of `THEMES` that most favours `best`. None for a forced move.
    text : str
        The reason, in a few sentences.
    method : str
        Where the chances come from: the solution, or a search.
    squares : tuple of (Side, int)
        The squares of the board that `text` names, each with the side along whose path it is counted.
    """

    state: State
    best: Move
    other: Move | None
    win_chance: float
    margin: float
    loss: float
    theme: str | None
    text: str
    method: str
    squares: Squares = ()

    def as_dict(self) -> dict[str, Any]:
        """The attributes in JSON's types, with the state's notation as `position` and the moves as text.

        Examples
        --------
        >>> ur.explain(ur.State.parse("3/5 light 2"), depth=3).as_dict()["best"]
        '3-5'
        """
        fields = {name: value for name, value in vars(self).items() if name != "state"}
        moves = {"best": str(self.best), "other": self.other and str(self.other)}
        squares = [[str(side), square] for side, square in self.squares]
        return {"version": FORMAT_VERSION, "position": self.state.notation(), **fields, **moves, "squares": squares}

    def _headline(self) -> str:
        if not self.margin:
            return f"The chance of winning is {percentage(self.win_chance, 1)}, by {self.method}."
        return f"{self.best} beats {self.other} by {lead_in_words(self.margin)}, says {self.method}."

    def __str__(self) -> str:
        return f"{self._headline()}\n{wrapped(self.text)}"

    def _blocks(self) -> list[Block]:
        return [picture(self.state, self.best, self.other), f"{self._headline()}\n{self.text}"]


def explain(
    state: State, move: Move | str | None = None, depth: SupportsIndex | None = None, evaluator: EvaluatorLike = None
) -> Explanation:
    """Why the best move beats `move`, or the runner-up, however small its lead.

    The text states facts about the two moves, such as the exact chance of being hit. Where those pull both ways, or
    none is strong, it names the next roll that adds most to the lead, and what it does after each move.

    With neither `depth` nor `evaluator`, the moves are weighed by the solution if it is cached or takes only a moment
    to work out, and otherwise by a search.

    Parameters
    ----------
    state : State
        With its roll.
    move : Move or str, optional
        A legal move. If it is left out, or is the best, the best is compared with the runner-up.
    depth : int, optional
        Moves to look ahead, 5 by default.
    evaluator : optional
        As for `best_move`.

    Returns
    -------
    Explanation

    Raises
    ------
    IllegalMoveError
        If `move` is illegal, the state has no roll, or the game is over.

    Examples
    --------
    >>> why = ur.explain(ur.State.parse("finkel 8/0 light 1"), "8-9")
    >>> why.best, why.theme
    (ur.Move(0, 1), 'middle rosette')
    >>> why.text
    'Playing 0-1 keeps the middle rosette, which 8-9 gives up.'
    """
    state = as_decision(state)
    asked = None if move is None else state._legal(move)
    judge = Judge(state.variant, evaluator, depth)
    return explanation(state, judge.analyse(state), asked, judge)


def explanation(
    state: State, choices: Sequence[Choice], asked: Move | None, judge: Judge | str, naming: Naming = NOTATION
) -> Explanation:
    """As `explain`, where `judge` has already ranked the moves. The text names moves and squares by `naming`.

    If only the judge's `method` is left to give, the text says nothing of the next rolls.
    """
    method, root = (judge, None) if isinstance(judge, str) else (judge.method, judge.tree(state))
    chances, (best, top), writer = dict(choices), choices[0], Writer(state, naming)
    loss = 0.0 if asked is None else top - chances[asked]
    if loss:
        other = asked
    else:
        best = asked or best
        other = next((move for move in chances if move != best), None)
    if other is None:
        lead, reason = 0.0, writer.forced(best)
    else:
        lead = top - chances[other]
        reason = writer.better(best, other, root) if lead else writer.equal(best, other)
    return Explanation(state, best, other, top, lead, loss, reason.theme, reason.text, method, reason.squares)


def picture(state: State, best: Move, other: Move | None) -> str:
    """The board as SVG, numbered for the mover, with `best` in green and `other` in red."""
    moves = (other, OTHER_COLOUR), (best, BEST_COLOUR)
    arrows = [Arrow(state.turn, move.src, move.dst, colour) for move, colour in moves if move and move != PASS]
    return svg_board(state, arrows=arrows, numbers=state.turn)


def wrapped(text: str, indent: str = "") -> str:
    """`text` in lines that fit a terminal. No move, such as 2-5, is split."""
    return textwrap.fill(text, WIDTH, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False)
