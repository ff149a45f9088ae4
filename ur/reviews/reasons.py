"""Why one move beats another, in sentences. Every statement is a fact about the two moves, or about the tree."""

from collections.abc import Callable
from typing import NamedTuple

from ..display.formatting import percentage
from ..evaluation.classic import MIDDLE
from ..rules import PASS, Move, Side, State
from ..search.nodes import Node
from ..support.text import plural
from .facts import Chances, Facts, facts_of, landing_on
from .themes import DEEPER, next_roll_weights, shots_gained, weights

_OBVIOUS = ("capture", "extra roll", "middle rosette", "race")  # Players see these at once, so both moves' are stated.
_BARE = ("extra roll", "race", "development")  # Their words only restate the move.
_STRONG = 1.5  # A lighter theme does not explain a choice by itself.
_CONTESTED = 0.5  # Nor does one that is opposed by a theme with this share of its weight.
_WORTH_ADDING = 0.25  # A second theme needs this share of the first one's weight.

Squares = tuple[tuple[Side, int], ...]


class Naming(NamedTuple):
    """How a reason names things. By default they read as "2-5" and "5 (B1)".

    Each function takes a position, and a move or a square of the side whose turn it is. A move's name is the subject of
    a verb, and follows "after": both "2-5" and "entering on 3" will do.
    """

    move: Callable[[State, Move], str] = lambda state, move: str(move)
    square: Callable[[State, int], str] = lambda state, square: f"{square} ({state.variant.tile(state.turn, square)})"


NOTATION = Naming()


class Reason(NamedTuple):
    """The main theme, the sentences, and the squares that they name, each with the side whose path it is counted on."""

    theme: str | None
    text: str
    squares: Squares


class Writer:
    """Writes one reason about a position, and notes each square of the board that it names."""

    def __init__(self, state: State, naming: Naming = NOTATION) -> None:
        self._state, self._naming = state, naming
        self._squares: dict[tuple[Side, int], None] = {}

    def forced(self, move: Move) -> Reason:
        if not move.dst:
            return self._reason(None, ["no piece can move, so the turn passes"])
        return self._reason(None, [f"the only legal move is {self._move(move)}"])

    def equal(self, best: Move, other: Move) -> Reason:
        return self._reason(DEEPER, [f"both {self._move(best)} and {self._move(other)} are equally good"])

    def better(self, best: Move, other: Move, root: Node | None = None) -> Reason:
        """Why `best` beats `other`, by the theme of `theme_of`. If the themes do not settle it, by `root`'s rolls."""
        better, worse = facts_of(self._state, best), facts_of(self._state, other)
        favour, against = weights(better, worse), weights(worse, better)
        conceded = [theme for theme in against if theme in _OBVIOUS]
        if stated := _worth_stating(favour, briefly=bool(conceded)):
            sentences = self._case(stated, better, worse)
        else:
            sentences = [f"no simple fact favours {self._move(best)} over {self._move(other)}"]
        if conceded:
            first, *rest = self._case(conceded, worse, better)
            sentences += [f"on the other hand, {first}", *rest]
        strength = max((favour[theme] for theme in stated if theme not in _BARE), default=0)
        contested = conceded or max(against.values(), default=0) >= _CONTESTED * max(favour.values(), default=0)
        if root and (contested or strength < _STRONG):
            sentences += self._rolls(root, best, other)
        return self._reason(next(iter(favour), DEEPER), sentences)

    def _rolls(self, root: Node, best: Move, other: Move) -> list[str]:
        """The next roll that adds most to the lead. If both moves get the same reply, a later roll that differs too."""
        if not (rolls := _key_rolls(root.after(best), root.after(other))):
            return []
        name, (here, there) = self._move(best), rolls[0]
        roll = f"{_a_roll(here)} ({percentage(here.chance or 0)} of throws)"
        lead = lead_in_words(here.win_chance - there.win_chance)
        summary = f"the next roll that does most for {name} is {roll}, which gives a lead of {lead}"
        if contrast := self._contrast(rolls[0], best, other):
            return [f"{summary}: {contrast}"]
        alike = f"either move {self._reply(here)}"
        for second in _key_rolls(here.children[0], there.children[0]):
            if contrast := self._contrast(second, best, other):
                return [f"{summary}: {alike}", f"the difference shows if {_a_roll(second[0])} follows: {contrast}"]
        return [f"{summary}: {alike}"]

    def _contrast(self, rolled: tuple[Node, Node], best: Move, other: Move) -> str | None:
        """What one roll does after each move, unless that is the same."""
        if _effect(rolled[0]) == _effect(rolled[1]):
            return None
        here, there = map(self._reply, rolled)
        return f"{self._move(best)} {here}, but {self._move(other)} {there}"

    def _reply(self, rolled: Node) -> str:
        """What the side with the roll does best, as words that follow the name of the move before."""
        state, reply = rolled.state, rolled.children[0]
        if (move := reply.move or PASS) == PASS:
            return f"leaves {state.turn} no move"
        if reply.state.winner:
            return f"lets {state.turn} win"
        if move.dst > state.variant.length:
            action = "bring a piece home"
        elif move.capture:
            action = f"capture on {self._square(move.dst, state)}"
        else:
            action = f"{'move to' if move.src else 'enter on'} {self._square(move.dst, state)}"
        return f"lets {state.turn} {action} and roll again" if move.extra_roll else f"lets {state.turn} {action}"

    def _reason(self, theme: str | None, sentences: list[str]) -> Reason:
        return Reason(theme, " ".join(map(_sentence, sentences)), tuple(self._squares))

    def _case(self, themes: list[str], this: Facts, other: Facts) -> list[str]:
        """The sentences for `this`. A clause with a comma ends its sentence, so that the next has a clear subject."""
        name = self._move(this.move)
        groups: list[list[str]] = [[]]
        for theme in themes:
            groups[-1].append(clause := _CLAUSES[theme](self, this, other))
            if "," in clause:
                groups.append([])
        first, *rest = (" and ".join(group) for group in groups if group)
        return [f"{name} {first}", *(f"{name} also {clauses}" for clauses in rest)]

    def _move(self, move: Move) -> str:
        for square in (move.src, move.dst):
            if 1 <= square <= self._state.variant.length:
                self._squares[self._state.turn, square] = None
        return self._naming.move(self._state, move)

    def _square(self, square: int, state: State | None = None) -> str:
        """A square of the side whose turn it is in `state`, or else of the mover."""
        state = state or self._state
        self._squares[state.turn, square] = None
        return self._naming.square(state, square)

    def _against(self, chance: float, other: Facts) -> str:
        return f"against {percentage(chance)} after {self._move(other.move)}"

    def _capture(self, this: Facts, other: Facts) -> str:
        clause = f"captures on {self._square(this.move.dst)}, which sets {self._state.turn.other} back "
        clause += plural(this.captured, "square")
        if other.captured:
            clause += f", against {other.captured} for the capture by {self._move(other.move)}"
        return clause

    def _middle_rosette(self, this: Facts, other: Facts) -> str:
        taken = this.move.dst in this.strongholds and this.move.src not in other.strongholds
        square = this.move.dst if taken else other.move.src
        self._squares[self._state.turn, square] = None
        rosette = "the middle rosette" if square == MIDDLE else f"the safe rosette on {self._square(square)}"
        return f"takes {rosette}" if taken else f"keeps {rosette}, which {self._move(other.move)} gives up"

    def _safety(self, this: Facts, other: Facts) -> str:
        """States every risk in which the two moves differ, so that a move's own risk is never hidden."""
        here, there = (dict(a.risks.items() - b.risks.items()) for a, b in ((this, other), (other, this)))
        if here:
            clause = f"risks less, with {self._risks(here)}, against {self._risks(there, short=True)} after "
            clause += self._move(other.move)
            if sum(here.values()) >= sum(there.values()) and max(there) > max(here):
                clause += f", where a hit would cost {max(there)} squares rather than {max(here)}"
        else:
            clause = f"avoids {self._risks(there)}, which {self._move(other.move)} allows"
        if other.move.extra_roll:
            clause += ", before the extra roll is played"
        return clause

    def _risks(self, risks: Chances, short: bool = False) -> str:
        parts: list[str] = []
        for square in sorted(risks, reverse=True):
            chance = percentage(risks[square]) if parts or short else f"{_a_chance(risks[square])} of being hit"
            parts.append(f"{chance} on {self._square(square)}")
        return " and ".join(parts)

    def _threat(self, this: Facts, other: Facts) -> str:
        gains = shots_gained(this, other)
        target = max(gains, key=lambda square: square * gains[square])
        piece = f"{self._state.turn.other}'s piece on {self._square(landing_on(self._state, this.move, target))}"
        odds = f"{_a_chance(this.shots[target])} of a hit if that piece stays"
        return f"threatens {piece}, with {odds}, {self._against(other.shots.get(target, 0), other)}"

    def _next_roll(self, this: Facts, other: Facts) -> str:
        sooner, freer = next_roll_weights(this, other)
        if sooner >= freer:
            clause = f"sets up {_a_chance(this.extra_roll_chance)} of an extra roll"
            rival = other.extra_roll_chance
        else:
            clause, rival = f"leaves {_a_chance(this.blocked_chance)} of being blocked", other.blocked_chance
        return f"{clause} on {self._state.turn}'s next throw, {self._against(rival, other)}"


# What follows the name of the move that a theme favours.
_CLAUSES: dict[str, Callable[[Writer, Facts, Facts], str]] = {
    "capture": Writer._capture,
    "extra roll": lambda *_: "earns an extra roll",
    "middle rosette": Writer._middle_rosette,
    "safety": Writer._safety,
    "threat": Writer._threat,
    "race": lambda *_: "brings a piece home",
    "next roll": Writer._next_roll,
    "development": lambda *_: "brings a new piece into play",
}


def _key_rolls(better: Node, worse: Node) -> list[tuple[Node, Node]]:
    """The two children for each roll that adds to the lead of `better`. The roll that adds most comes first."""
    gains = {
        (here, there): (here.chance or 0) * (here.win_chance - there.win_chance)
        for here, there in zip(better.children, worse.children, strict=False)
    }
    return sorted((pair for pair in gains if gains[pair] > 0), key=gains.__getitem__, reverse=True)


def _effect(rolled: Node) -> object:
    """All that a reason says of the best reply to a roll."""
    move = rolled.children[0].move or PASS
    return rolled.state.turn, move.dst, move.capture, move.extra_roll


def _worth_stating(favour: dict[str, float], briefly: bool) -> list[str]:
    """The heaviest theme and the obvious ones. Unless it must be brief, also the second if that weighs enough."""
    leading = list(favour)[: 1 if briefly else 2]
    least = _WORTH_ADDING * max(favour.values(), default=0)
    return [theme for theme in favour if theme in _OBVIOUS or (theme in leading and favour[theme] >= least)]


def _a_chance(chance: float) -> str:
    return f"{_article(percentage(chance))} {percentage(chance)} chance" if chance else "no chance"


def _a_roll(rolled: Node) -> str:
    return f"{_article(str(rolled.roll))} {rolled.roll}"


def _article(figure: str) -> str:
    return "an" if figure.startswith(("8", "11", "18")) else "a"


def _sentence(text: str) -> str:
    """With a capital and a full stop. It never starts with a figure."""
    return f"Playing {text}." if text[0].isdigit() else f"{text[0].upper()}{text[1:]}."


def lead_in_words(lead: float) -> str:
    """A difference in win chance, in points. A small one is not rounded to nothing."""
    return "under 0.01 points" if 0 < lead < 0.00005 else f"{100 * lead:.2f} points"
