"""Rules of thumb: how often each is right, and what following it blindly costs."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, SupportsIndex

from ..display.formatting import MISSING, Result, percentage
from ..display.notebook import Block
from ..evaluation.classic import MIDDLE
from ..evaluation.evaluator import EvaluatorLike
from ..reviews.explanations import wrapped
from ..reviews.facts import hit_chances, lane
from ..reviews.judge import bulk_judge
from ..rules import Dice, Move, State, Variant
from ..support.checks import integer
from ..support.naming import public
from ..support.progress import Report, checked_progress
from ._games import decisions

DEFAULT_GAMES = 500
MIN_GAMES, MAX_GAMES = 20, 1_000_000

# Each rule scores the moves, and is followed by those that score highest. It applies if some score lower.
_RULES: dict[str, Callable[[State, Move], float]] = {
    "capture": lambda state, move: move.capture,
    "take a rosette": lambda state, move: move.dst in state.variant.rosettes,
    "take the middle rosette": lambda state, move: move.dst == MIDDLE and MIDDLE in state.variant.rosettes,
    "hold the middle rosette": lambda state, move: move.src != MIDDLE or MIDDLE not in state.variant.rosettes,
    "enter a piece": lambda state, move: move.src == 0,
    "bear off": lambda state, move: move.dst > state.variant.length,
    "leave the shared squares": lambda state, move: (
        (move.src in lane(state.variant)) > (move.dst in lane(state.variant))
    ),
    "avoid the likeliest hit": lambda state, move: -max(hit_chances(state.play(move), state.turn).values(), default=0),
    "move the leading piece": lambda state, move: move.src,
}
_KEY = (
    "A rule applies where some legal moves follow it and others do not, and is right if a best move follows it. Its "
    "cost is the win chance that you give up by always following it, on average each time that it applies, if you pick "
    "the best of the moves that follow it. Each +- spans a 95% interval."
)


@public()
@dataclass(frozen=True, repr=False)
class RulesOfThumb(Result):
    """What `rules_of_thumb` finds. `str` and a notebook give it as a table.

    Attributes
    ----------
    variant : Variant
        The rules of the game.
    games, decisions : int
        The size of the sample. A decision is a ply with at least two legal moves.
    method : str
        What played and judged the games: the solution, or a search.
    """

    variant: Variant
    games: int
    decisions: int
    method: str
    _rows: tuple[dict[str, Any], ...] = field(hash=False)

    def rows(self) -> list[dict[str, Any]]:
        """A flat dict for each rule, with its name as `rule` and three figures from 0 to 1.

        `offered` is the share of decisions in which some moves follow it and others do not. Of those, `best_share` is
        the share in which a best move follows it, and `cost` the mean win chance that the best such move gives up.
        Each has a 95% interval, as in `cost_low` and `cost_high`. The last two are None for a rule that never
        applied.

        Examples
        --------
        >>> row = ur.rules_of_thumb("quick", games=20, depth=1).rows()[0]
        >>> row["rule"], row["best_share_low"] < row["best_share"] < row["best_share_high"]
        ('capture', True)
        """
        return list(map(dict, self._rows))

    def as_dict(self) -> dict[str, Any]:
        """The attributes and the `rows` in JSON's types, as `ur strategy --json` prints them.

        Examples
        --------
        >>> ur.rules_of_thumb("quick", games=20, depth=1).as_dict()["games"]
        20
        """
        return super().as_dict() | {"rows": self.rows()}

    def _blocks(self) -> list[Block]:
        table = [["rule", "applies, %", "right, %", "cost, points"]]
        for row in sorted(self._rows, key=lambda row: (not row["offered"], -(row["best_share"] or 0))):
            places = {"offered": 1, "best_share": 1, "cost": 2}
            table.append([row["rule"], *(_with_error(row, *column) for column in places.items())])
        sample = f"{self.decisions:,} decisions in {self.games:,} games, played and judged by {self.method}"
        return [wrapped(f"Rules of thumb in {self.variant}: {sample}."), table, wrapped(_KEY)]

    def __repr__(self) -> str:
        return f"<ur.rules_of_thumb of {self.variant}, {self.games} games>"


def _with_error(row: dict[str, Any], name: str, places: int) -> str:
    if not row["offered"]:
        return MISSING
    error = max(row[f"{name}_high"] - row[name], row[name] - row[f"{name}_low"])
    return f"{percentage(row[name], places).removesuffix('%')} +-{100 * error:.{places}f}"


def rules_of_thumb(
    variant: Variant | str = "finkel",
    *,
    games: SupportsIndex = DEFAULT_GAMES,
    seed: int | None = 1,
    evaluator: EvaluatorLike = None,
    depth: SupportsIndex | None = None,
    progress: Report | None = None,
) -> RulesOfThumb:
    """For nine rules that a person could follow: how often each applies, how often it is right, and what it costs.

    The positions are those of games in which both sides play best. With neither `evaluator` nor `depth`, moves are
    weighed by the solution if it is cached or takes only a moment, and otherwise by a search.

    Parameters
    ----------
    variant : Variant or str, default "finkel"
    games : int, default 500
        From 20 to 1,000,000. Four times as many halve the intervals.
    seed : int or None, default 1
        For the dice. None gives fresh ones.
    evaluator, depth, progress : optional
        As for `habits`.

    Returns
    -------
    RulesOfThumb

    Examples
    --------
    >>> right = {row["rule"]: row["best_share"] for row in ur.rules_of_thumb(games=20, depth=1).rows()}
    >>> right["take the middle rosette"] > right["capture"] > right["bear off"]
    True
    """
    variant, games = Variant.named(variant), integer(games, "games", MIN_GAMES, MAX_GAMES)
    dice, tell = Dice(variant, seed), checked_progress(progress)
    judge = bulk_judge(variant, evaluator, depth)
    counts = [0] * games
    tallies = {rule: ([0] * games, [0] * games, [0.0] * games) for rule in _RULES}
    for game in range(games):
        for state, choices in decisions(dice, judge.analyse, lambda choices: choices[0].move):
            counts[game] += 1
            for rule, (offered, right, lost) in tallies.items():
                scores = [_RULES[rule](state, move) for move, _ in choices]
                if (highest := max(scores)) > min(scores):
                    loss = choices[0].win_chance - choices[scores.index(highest)].win_chance
                    offered[game] += 1
                    right[game] += not loss
                    lost[game] += loss
        tell((game + 1) / games)
    rows = tuple(
        {
            "rule": rule,
            **_ratio("offered", offered, counts),
            **_ratio("best_share", right, offered),
            **_ratio("cost", lost, offered, unseen=0.01),
        }
        for rule, (offered, right, lost) in tallies.items()
    )
    return RulesOfThumb(variant, games, sum(counts), judge.method, rows)


def _ratio(name: str, parts: Sequence[float], wholes: Sequence[int], unseen: float = 1) -> dict[str, float | None]:
    """The ratio of two totals, with its interval by the delta method. Games are independent; their plies are not.

    That method gives no width to a rule that was right every time. So the interval leaves room for events of size
    `unseen` that the sample missed: where none is seen, a Poisson mean is at most 3.69.
    """
    total, games = sum(wholes), len(wholes)
    if not total:
        return dict.fromkeys((name, f"{name}_low", f"{name}_high"))
    ratio = math.fsum(parts) / total
    squares = math.fsum((part - ratio * whole) ** 2 for part, whole in zip(parts, wholes, strict=True))
    error = max(1.96 * math.sqrt(squares * games / (games - 1)), 3.69 * unseen) / total
    return {name: ratio, f"{name}_low": max(0.0, ratio - error), f"{name}_high": min(1.0, ratio + error)}
