"""The opening book: the best move for each roll in the first plies."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, SupportsIndex

from ..display.formatting import Result, percentage
from ..display.notebook import Block
from ..evaluation.choice import Choice
from ..evaluation.evaluator import EvaluatorLike
from ..reviews.explanations import wrapped
from ..reviews.judge import Judge
from ..rules import Move, State, Variant
from ..support.checks import integer
from ..support.naming import public

MAX_PLIES = 8

_KEY = (
    "A position gives light's squares / dark's, and who rolls. Under each roll is the best move, with its lead over "
    "the runner-up in points of win chance; a move without one is forced. Both sides play these moves, and `arises` is "
    "how many times the position then comes up in 100 games. Positions that offer no choice are left out."
)


@public()
@dataclass(frozen=True, repr=False)
class Openings(Result):
    """What `openings` finds. `str` and a notebook give a line for each position, with a column for each roll.

    Attributes
    ----------
    variant : Variant
        The rules.
    plies : int
        How far it goes.
    method : str
        Where the figures come from: the solution, or a search.
    """

    variant: Variant
    plies: int
    method: str
    _rows: tuple[dict[str, Any], ...] = field(hash=False)

    def rows(self) -> list[dict[str, Any]]:
        """A flat dict for each position and roll, earliest and likeliest first.

        It has `ply` (the first at which it can arise), `position` (notation, with the roll), `best`, `win_chance` (the
        mover's, after `best`), `margin` (its lead, or 0), `forced` and `chance` (how often it arises in a
        game, summed over every line that reaches it). Chances run from 0 to 1.

        Examples
        --------
        >>> [(row["position"], row["best"], row["chance"]) for row in ur.openings(plies=1).rows()][2]
        ('finkel 0/0 light 2', '0-2', 0.375)
        """
        return list(map(dict, self._rows))

    def as_dict(self) -> dict[str, Any]:
        """The attributes and the `rows` in JSON's types, as `ur openings --json` prints them.

        Examples
        --------
        >>> len(ur.openings(plies=1).as_dict()["rows"])
        5
        """
        return super().as_dict() | {"rows": self.rows()}

    def _blocks(self) -> list[Block]:
        by_position = defaultdict(list)
        for row in self._rows:
            by_position[State.parse(row["position"]).without_roll()].append(row)
        rolls = list(self.variant._rolls)
        passes = int(rolls[0] == 0)  # A roll of 0 needs no column.
        table = [["position", "ply", "arises", *(f"roll {roll}" for roll in rolls[passes:])]]
        for state, rows in by_position.items():
            if not all(row["forced"] for row in rows):
                arises = percentage(sum(row["chance"] for row in rows), 2).removesuffix("%")
                position, moves = state.notation().removeprefix(f"{self.variant} "), map(_cell, rows[passes:])
                table.append([position, str(rows[0]["ply"]), arises, *moves])
        title = wrapped(f"The openings of {self.variant}, by {self.method}.")
        if len(table) == 1:
            return [title, "Every move is forced so far: ask for more plies."]
        return [title, table, wrapped(_KEY)]

    def __repr__(self) -> str:
        return f"<ur.openings of {self.variant}, {self.plies} plies>"


def openings(
    variant: Variant | str = "finkel",
    plies: SupportsIndex = 3,
    *,
    evaluator: EvaluatorLike = None,
    depth: SupportsIndex | None = None,
) -> Openings:
    """The best move for each roll in the first plies, with its lead and how often it arises when both play best.

    A position that several lines reach is given once. With neither `evaluator` nor `depth`, moves are weighed by the
    solution if it is cached or takes only a moment, and otherwise by a search.

    Parameters
    ----------
    variant : Variant or str, default "finkel"
    plies : int, default 3
        From 1 to 8. A ply is a roll and its move or pass.
    evaluator : optional
        As for `best_move`.
    depth : int, optional
        Moves to look ahead, 5 by default.

    Returns
    -------
    Openings

    Examples
    --------
    >>> book = {row["position"]: row["best"] for row in ur.openings("finkel", plies=2).rows()}
    >>> book["finkel 4/0 light 4"]
    '4-8'
    """
    variant, plies = Variant.named(variant), integer(plies, "plies", 1, MAX_PLIES)
    judge = Judge(variant, evaluator, depth)
    rows: dict[State, dict[str, Any]] = {}
    best: dict[State, Move] = {}
    reached = {State(variant): 1.0}
    for ply in range(1, plies + 1):
        following: dict[State, float] = defaultdict(float)
        for position in sorted(reached, key=reached.__getitem__, reverse=True):
            for roll, chance in variant._rolls.items():
                state = position.with_roll(roll)
                if state not in rows:
                    choices = judge.analyse(state)
                    rows[state], best[state] = _row(ply, state, choices), choices[0].move
                rows[state]["chance"] += reached[position] * chance
                if not (after := state.play(best[state])).winner:
                    following[after] += reached[position] * chance
        reached = following
    return Openings(variant, plies, judge.method, tuple(rows.values()))


def _row(ply: int, state: State, choices: list[Choice]) -> dict[str, Any]:
    (best, top), *others = choices
    figures = {"win_chance": top, "margin": top - others[0].win_chance if others else 0.0, "forced": not others}
    return {"ply": ply, "position": state.notation(), "best": str(best), **figures, "chance": 0.0}


def _cell(row: dict[str, Any]) -> str:
    return str(row["best"]) if row["forced"] else f"{row['best']} ({100 * row['margin']:.2f})"
