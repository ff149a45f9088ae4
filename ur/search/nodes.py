"""The search as a tree to look at. Each node asks the engine for its value, so it holds no search of its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from itertools import islice
from typing import Any, SupportsIndex

from ..display.formatting import FORMAT_VERSION, percentage
from ..display.notebook import as_html
from ..draw import svg_board
from ..errors import UrError
from ..evaluation.evaluator import EvaluatorLike
from ..rules import PASS, Move, Side, State, as_state
from ..support.checks import integer
from ..support.forks import cached_property
from ..support.naming import public
from .engine import analyse, limits, win_chance
from .evaluators import resolve

MAX_NODES = 100_000


@public()
@dataclass(frozen=True, eq=False, repr=False)
class Node:
    """A position in what `tree` gives. `str` shows two levels of it, and a notebook the board and three that fold.

    Attributes
    ----------
    state : State
        The position. It has a roll if its children are moves.
    depth : int
        The moves still to be searched from here. At 0 the evaluator gives the value.
    side : Side
        The side to move at the root. Every `win_chance` in the tree is that side's.
    move : Move or None
        The move, or `PASS`, that led here from the parent. None after a roll, and at the root.
    roll : int or None
        The roll that led here from the parent. None after a move, and at the root.
    chance : float or None
        The chance of that roll.
    """

    state: State
    depth: int
    side: Side
    _evaluator: EvaluatorLike
    move: Move | None = None
    roll: int | None = None
    chance: float | None = None

    @cached_property
    def win_chance(self) -> float:
        """The chance of `side`, from 0 to 1: that of the mover's best child, or else the children's mean."""
        return win_chance(self.state, self.depth, evaluator=self._evaluator, side=self.side)

    @cached_property
    def children(self) -> tuple["Node", ...]:
        """With a roll, one for each move, best for its mover first. Before it, one for each roll. A leaf has none."""
        state, side, evaluator = self.state, self.side, self._evaluator
        if state.roll is None:
            if self.depth == 0 or state.winner is not None:
                return ()
            rolls = state.variant._rolls.items()
            return tuple(Node(state.with_roll(roll), self.depth, side, evaluator, None, roll, p) for roll, p in rolls)
        children = []
        for move, chance in analyse(state, self.depth, evaluator=evaluator):
            children.append(child := self.after(move))
            vars(child)["win_chance"] = chance if state.turn is side else 1 - chance
        return tuple(children)

    def after(self, move: Move) -> "Node":
        """The child for one of `state.legal_moves()`, without a search of the others.

        :meta private:
        """
        return Node(self.state.play(move), self.depth - 1, self.side, self._evaluator, move=move)

    def as_dict(self, levels: SupportsIndex = 2) -> dict[str, Any]:
        """The attributes in JSON's types, with the state's notation as `position`, and `children` for `levels` levels.

        A move and a roll are a level each. A request for more than 100,000 nodes raises `UrError`, before any search.

        Examples
        --------
        >>> root = ur.tree(ur.State.parse("finkel 3/5 light 2")).as_dict(levels=1)
        >>> [(child["move"], child["children"]) for child in root["children"]]
        [('3-5', []), ('0-2', [])]
        """
        levels = integer(levels, "levels", 0, 10**6)
        if next(islice(_positions(self.state, self.depth, levels), MAX_NODES, None), None):
            raise UrError(f"{levels} levels hold more than {MAX_NODES:,} nodes: ask for fewer, or start at a child")
        return {"version": FORMAT_VERSION, "side": str(self.side), **self._data(levels)}

    def _data(self, levels: int) -> dict[str, Any]:
        return {
            "position": self.state.notation(),
            "depth": self.depth,
            "win_chance": self.win_chance,
            "move": None if self.move is None else str(self.move),
            "roll": self.roll,
            "chance": self.chance,
            "children": [child._data(levels - 1) for child in self.children] if levels else [],
        }

    def _title(self) -> str:
        return f"{self.state.notation()}, depth {self.depth}: {self.side} wins {percentage(self.win_chance, 2)}"

    def _label(self) -> str:
        """The step from the parent. A roll comes with its best reply."""
        if self.move is not None:
            flags = {"captures": self.move.capture, "rolls again": self.move.extra_roll, "wins": self.state.winner}
            return ", ".join([str(self.move), *(words for words, applies in flags.items() if applies)])
        return f"{self.state.turn} rolls {self.roll} ({percentage(self.chance or 0)}): {self.children[0]._label()}"

    def _lines(self, levels: int, indent: str) -> Iterator[tuple[str, str]]:
        for child in self.children if levels else ():
            yield indent + child._label(), percentage(child.win_chance, 2)
            yield from child._lines(levels - 1, indent + "  ")

    def __str__(self) -> str:
        lines = list(self._lines(2, "  "))
        width = max((len(label) for label, _ in lines), default=0)
        return "\n".join([self._title(), *(f"{label:<{width}}  {figure:>7}" for label, figure in lines)])

    def _list(self, levels: int, unfolded: bool = False) -> str:
        items = []
        for child in self.children:
            item = f"<b>{percentage(child.win_chance, 2)}</b> {escape(child._label())}"
            if levels > 1 and child.children:
                tag = "<details open>" if unfolded else "<details>"
                item = f"{tag}<summary>{item}</summary>{child._list(levels - 1)}</details>"
            items.append(f"<li>{item}</li>")
        return f'<ul style="list-style:none">{"".join(items)}</ul>'

    def _repr_html_(self) -> str:
        moves = [child.move for child in self.children if child.move and child.move != PASS]
        board = svg_board(self.state, arrows=moves, numbers=self.state.turn)
        return as_html([board, self._title()]) + self._list(3, unfolded=True)

    def __repr__(self) -> str:
        return f"<ur.Node {self._title()}>"


def _positions(state: State, depth: int, levels: int) -> Iterator[State]:
    """Those of a node and of its next `levels` levels, by the rules alone."""
    yield state
    if levels and depth and state.winner is None:
        if state.roll is None:
            for roll in state.variant._rolls:
                yield from _positions(state.with_roll(roll), depth, levels - 1)
        else:
            for move in state.legal_moves():
                yield from _positions(state.play(move), depth - 1, levels - 1)


def tree(state: State, depth: SupportsIndex = 3, evaluator: EvaluatorLike = None) -> Node:
    """Return the search as a tree: moves, then rolls with their odds, then replies, down to the evaluator.

    A node is worked out only when it is looked at, so a deep tree opens at once. The values are those of `analyse`.

    Parameters
    ----------
    state : State
        Any position: before its roll, after it, or finished.
    depth : int, default 3
        The moves to look ahead, up to 32. It may be 0 before the roll.
    evaluator : optional
        As for `best_move`.

    Returns
    -------
    Node

    Examples
    --------
    >>> root = ur.tree(ur.State.parse("finkel 3/5 light 2"), depth=2)
    >>> capture = root.children[0]
    >>> str(capture.move), capture.win_chance == root.win_chance
    ('3-5', True)
    >>> [(child.roll, child.chance, str(child.children[0].move)) for child in capture.children][:3]
    [(0, 0.0625, 'pass'), (1, 0.25, '0-1'), (2, 0.375, '0-2')]
    """
    state = as_state(state)
    resolve(evaluator, state.variant)  # A bad evaluator is refused now, and not at the first look.
    return Node(state, limits(depth, None, 0 if state.roll is None else 1)[0], state.turn, evaluator)
