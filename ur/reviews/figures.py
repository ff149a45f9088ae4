"""The figures of a review: what each move lost, and what each roll was worth."""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from ..errors import UrError
from ..evaluation.choice import Choice
from ..records import Game
from ..rules import LIGHT, Move, Side, State, as_side
from ..support.forks import cached_property
from ..support.naming import public
from .explanations import Explanation, explanation
from .judge import Judge, method_in_words
from .themes import theme_of

CUT_OFFS = {"blunder": 0.05, "mistake": 0.025, "inaccuracy": 0.01}
"""The least loss that earns each verdict."""

_TURNING_POINTS = 5
_LEAST_SWING = 0.05


def verdict_on(loss: float) -> str | None:
    """The gravest of `CUT_OFFS` that this loss reaches."""
    for verdict, least in CUT_OFFS.items():
        if loss >= least:
            return verdict
    return None


def accuracy_of(lost: float, at_stake: float) -> float:
    """`at_stake` is what the worst move at every decision would have lost."""
    return 1 - lost / at_stake if lost else 1.0


class _PlyFields(NamedTuple):
    number: int
    state: State
    move: Move
    choices: tuple[Choice, ...]
    before_roll: float
    win_chance: float


@public()
class ReviewedPly(_PlyFields):
    """A ply with its figures. Every chance is the mover's, from 0 to 1.

    Attributes
    ----------
    number : int
        Counted from 1, as in the record.
    state : State
        The position before the move, with its roll.
    move : Move
        The move that was played.
    choices : tuple of Choice
        Every legal move, best first.
    before_roll : float
        The chance before the dice were thrown.
    win_chance : float
        The chance after the move that was played.
    """

    _why: Explanation | None = None  # Kept beside the tuple, whose six fields programs may unpack.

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
        """`inaccuracy` for a loss of at least 1 point, `mistake` from 2.5, `blunder` from 5, and otherwise None."""
        return verdict_on(self.loss)

    @property
    def theme(self) -> str | None:
        """For a move that lost anything, the one of `THEMES` that most favours the best move. Otherwise None."""
        return theme_of(self.state, self.best, self.move) if self.loss else None

    @property
    def reason(self) -> str | None:
        """For a move with a verdict, why the best one is better, in the words of `explain`. Otherwise None."""
        return self.explained("").text if self.verdict else None

    def explained(self, judge: Judge | str) -> Explanation:
        """As `explanation` of the move played. What a judge explains is kept, since a review outlives its judge.

        :meta private:
        """
        why = self._why or explanation(self.state, self.choices, self.move, judge)
        if isinstance(judge, Judge):
            self._why = why
        return why

    def _for_light(self, chance: float) -> float:
        return chance if self.side is LIGHT else 1 - chance


@public()
class Summary(NamedTuple):
    """How one side played and rolled. Loss and luck are chances of winning, from 0 to 1.

    Attributes
    ----------
    decisions : int
        The plies with at least two legal moves.
    mean_loss : float or None
        The loss per decision. None without any.
    total_loss : float
        What all its moves gave up against the best ones.
    accuracy : float or None
        1 for the best move at every decision, and 0 for the worst. None without any.
    inaccuracies, mistakes, blunders : int
        How many of its moves have that verdict.
    luck : float
        What all its rolls gained, or lost if negative.
    rolls : tuple of int
        How often it had each roll, from 0 to 4 or to the highest.
    expected_rolls : tuple of float
        How often fair dice give each, on average, in as many throws.
    """

    decisions: int
    mean_loss: float | None
    total_loss: float
    accuracy: float | None
    inaccuracies: int
    mistakes: int
    blunders: int
    luck: float
    rolls: tuple[int, ...]
    expected_rolls: tuple[float, ...]


class BySide(dict[Side, Summary]):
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


@public()
class TurningPoint(NamedTuple):
    """A ply that moved the game a long way.

    Attributes
    ----------
    ply : ReviewedPly
        The ply, with its figures.
    swing : float
        The mover's luck less its loss.
    cause : str
        `roll` or `move`, whichever did more of it.
    """

    ply: ReviewedPly
    swing: float
    cause: str


@dataclass(frozen=True, repr=False)
class ReviewFigures:
    """The figures of a whole game, from which the reports are made."""

    game: Game
    evaluator: str
    depth: int | None
    start_chance: float
    plies: tuple[ReviewedPly, ...]
    advice: str = ""

    def __getstate__(self) -> dict[str, Any]:
        """A pickle leaves out the cached figures."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @property
    def method(self) -> str:
        """Where the figures come from, in words."""
        return method_in_words(self.evaluator, self.depth)

    @property
    def end_chance(self) -> float:
        """Light's, after the last move: 0 or 1 if the game was played out."""
        return self.plies[-1]._for_light(self.plies[-1].win_chance) if self.plies else self.start_chance

    @cached_property
    def sides(self) -> BySide:
        """Each side's totals, by `Side` or by its name."""
        chances = self.game.variant.roll_chances
        return BySide({side: _summary([ply for ply in self.plies if ply.side is side], chances) for side in Side})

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


def _summary(plies: list[ReviewedPly], roll_chances: tuple[float, ...]) -> Summary:
    decisions = [ply for ply in plies if not ply.forced]
    lost = sum((ply.loss for ply in decisions), 0.0)
    at_stake = sum(ply.after_roll - ply.choices[-1].win_chance for ply in decisions)
    verdicts, rolls = [ply.verdict for ply in decisions], [ply.state.roll for ply in plies]
    return Summary(
        decisions=len(decisions),
        mean_loss=lost / len(decisions) if decisions else None,
        total_loss=lost,
        accuracy=accuracy_of(lost, at_stake) if decisions else None,
        inaccuracies=verdicts.count("inaccuracy"),
        mistakes=verdicts.count("mistake"),
        blunders=verdicts.count("blunder"),
        luck=sum((ply.luck for ply in plies), 0.0),
        rolls=tuple(map(rolls.count, range(len(roll_chances)))),
        expected_rolls=tuple(chance * len(plies) for chance in roll_chances),
    )
