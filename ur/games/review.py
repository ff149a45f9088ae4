"""Game review: what each move lost, and what each roll was worth."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsIndex

from .. import _evaluators
from .._checks import shown
from .._evaluators import Evaluator
from ..choice import Choice
from ..engine import Engine, _limits
from ..errors import UrError
from ..evaluation._judge import Judge
from ..side import LIGHT, Side, as_side
from ..state import Move, State
from ..variant import Variant
from ._reasons import reason
from .agents import name_of
from .game import Game

if TYPE_CHECKING:
    from ..solver import Solution

CUT_OFFS = {"blunder": 0.05, "mistake": 0.025, "inaccuracy": 0.01}
"""The least loss that earns each verdict."""

_TURNING_POINTS = 5
_LEAST_SWING = 0.05


class ReviewedPly(NamedTuple):
    """A ply with its figures. Every chance is the mover's."""

    number: int
    """Counted from 1, as in the record."""
    state: State
    """The position before the move, with its roll."""
    move: Move
    choices: tuple[Choice, ...]
    """Every legal move, best first."""
    before_roll: float
    win_chance: float
    """After the move that was played."""

    @property
    def side(self) -> Side:
        """The mover."""
        return self.state.turn

    @property
    def after_roll(self) -> float:
        """The chance once the dice have fallen, given the best move."""
        return self.choices[0].win_chance

    @property
    def luck(self) -> float:
        """What the roll gained, or lost if negative."""
        return self.after_roll - self.before_roll

    @property
    def loss(self) -> float:
        """What the move gave up against the best one."""
        return self.choices[0].win_chance - self.win_chance

    @property
    def best(self) -> Move:
        """The best move, which is the one played if none was better."""
        return self.choices[0].move if self.loss else self.move

    @property
    def forced(self) -> bool:
        """Whether there was only one move, or only a pass."""
        return len(self.choices) == 1

    @property
    def verdict(self) -> str | None:
        """`inaccuracy`, `mistake` or `blunder`, or None for a smaller loss."""
        loss = self.loss
        for verdict, least in CUT_OFFS.items():
            if loss >= least:
                return verdict
        return None

    @property
    def reason(self) -> str | None:
        """For a move with a verdict, what sets it apart from the best one, in plain words."""
        return reason(self.state, self.move, self.best) if self.verdict else None

    def _for_light(self, chance: float) -> float:
        return chance if self.side is LIGHT else 1 - chance


class Summary(NamedTuple):
    """How one side played and rolled."""

    decisions: int
    """The plies with at least two legal moves."""
    mean_loss: float | None
    """The loss per decision. None without any."""
    total_loss: float
    accuracy: float | None
    """1 for the best move at every decision, and 0 for the worst. None without any."""
    inaccuracies: int
    mistakes: int
    blunders: int
    luck: float
    rolls: tuple[int, ...]
    """How often it rolled 0 to 4."""
    expected_rolls: tuple[float, ...]


class _BySide(dict[Side, Summary]):
    """Its keys are `Side`s, and their names find them too."""

    def __getitem__(self, side: Side | str) -> Summary:
        return super().__getitem__(as_side(side))

    def __contains__(self, side: object) -> bool:
        try:
            return super().__contains__(as_side(side))
        except UrError:
            return False

    def get(self, side: Side | str, default: Any = None, /) -> Any:
        return self[side] if side in self else default  # noqa: SIM401


class TurningPoint(NamedTuple):
    """A ply that moved the game a long way."""

    ply: ReviewedPly
    swing: float
    """The mover's luck less its loss."""
    cause: str
    """`roll` or `move`, whichever did more of it."""


@dataclass(frozen=True, repr=False)
class Review:
    """What `review` finds. `str` gives it as a table."""

    game: Game
    evaluator: str
    depth: int | None
    """None when the figures come from the solution, and are exact."""
    start_chance: float
    """Light's, before the first roll."""
    plies: tuple[ReviewedPly, ...]

    @property
    def method(self) -> str:
        """Where the figures come from, in words."""
        return "perfect play (exact)" if self.depth is None else f"{self.evaluator} at depth {self.depth} (estimates)"

    @property
    def end_chance(self) -> float:
        """Light's, after the last move: 0 or 1 if the game was played out."""
        return self.plies[-1]._for_light(self.plies[-1].win_chance) if self.plies else self.start_chance

    @cached_property
    def sides(self) -> _BySide:
        """Each side's totals, by `Side` or by its name."""
        chances = self.game.variant.roll_chances
        return _BySide({side: _summary([ply for ply in self.plies if ply.side is side], chances) for side in Side})

    @cached_property
    def mistakes(self) -> tuple[ReviewedPly, ...]:
        """The plies with a verdict, from inaccuracies to blunders, in the order played."""
        return tuple(ply for ply in self.plies if ply.verdict)

    @cached_property
    def turning_points(self) -> tuple[TurningPoint, ...]:
        """The five largest swings of at least 5 points, in the order played."""
        points = [
            TurningPoint(ply, swing, "move" if ply.loss > abs(ply.luck) else "roll")
            for ply in self.plies
            if abs(swing := ply.win_chance - ply.before_roll) >= _LEAST_SWING
        ]
        largest = sorted(points, key=lambda point: -abs(point.swing))[:_TURNING_POINTS]
        return tuple(sorted(largest, key=lambda point: point.ply.number))

    def as_dict(self) -> dict[str, Any]:
        """Everything as plain data, ready for JSON."""
        from ._report.data import as_dict

        return as_dict(self)

    def html(self) -> str:
        """One page, which needs no other file, with the graph and a board for each mistake."""
        from ._report.page import page

        return page([self])

    def __str__(self) -> str:
        from ._report.table import table

        return table(self)

    def __repr__(self) -> str:
        return f"<ur.review of {len(self.plies)} plies by {self.method}>"


def review(
    game: Game,
    *,
    evaluator: Evaluator = None,
    depth: SupportsIndex | None = None,
    progress: Callable[[float], None] | None = None,
) -> Review:
    """Weighs every roll and move of `game`.

    With neither `evaluator` nor `depth` it uses the solution. If there is none yet it solves the game's rules first,
    and tells `progress` the fraction done. With either, it weighs the moves as `analyse` does, and never solves.
    """
    if not isinstance(game, Game):
        raise UrError(f"expected a Game, not {shown(game)}; Game.load(path) reads one")
    if evaluator is None and depth is None:
        evaluator = _solution(game.variant, progress)
    depth, _ = _limits(depth, None)
    judge = _evaluators.resolve(evaluator, game.variant)
    if not isinstance(judge, Judge):
        return _weighed(game, "perfect", None, judge.analyse, judge.win_chance)
    name, engine = name_of(_evaluators.checked(evaluator) or _evaluators.default_name(game.variant)), Engine(evaluator)
    return _weighed(game, name, depth, partial(engine.analyse, depth=depth), partial(engine.win_chance, depth=depth))


def _weighed(
    game: Game,
    evaluator: str,
    depth: int | None,
    analyse: Callable[[State], list[Choice]],
    win_chance: Callable[..., float],
) -> Review:
    plies = []
    for number, (state, move, _) in enumerate(game.plies, 1):
        choices = tuple(analyse(state))
        played = next(choice.win_chance for choice in choices if choice.move == move)
        plies.append(ReviewedPly(number, state, move, choices, win_chance(state.without_roll()), played))
    return Review(game.copy(), evaluator, depth, win_chance(game.start, side=LIGHT), tuple(plies))


def _solution(variant: Variant, progress: Callable[[float], None] | None) -> "Solution":
    """As `ur.solve`, with the way out if these rules are too large for it."""
    from ..solver import solve

    try:
        return solve(variant, progress=progress)
    except UrError as error:
        raise UrError(f"{error}. A search needs no table: give a depth, such as 5") from None


def _summary(plies: list[ReviewedPly], roll_chances: tuple[float, ...]) -> Summary:
    decisions = [ply for ply in plies if not ply.forced]
    lost = sum((ply.loss for ply in decisions), 0.0)
    at_stake = sum(ply.after_roll - ply.choices[-1].win_chance for ply in decisions)
    verdicts, rolls = [ply.verdict for ply in decisions], [ply.state.roll for ply in plies]
    return Summary(
        decisions=len(decisions),
        mean_loss=lost / len(decisions) if decisions else None,
        total_loss=lost,
        accuracy=None if not decisions else 1 - lost / at_stake if lost else 1.0,
        inaccuracies=verdicts.count("inaccuracy"),
        mistakes=verdicts.count("mistake"),
        blunders=verdicts.count("blunder"),
        luck=sum((ply.luck for ply in plies), 0.0),
        rolls=tuple(map(rolls.count, range(len(roll_chances)))),
        expected_rolls=tuple(chance * len(plies) for chance in roll_chances),
    )
