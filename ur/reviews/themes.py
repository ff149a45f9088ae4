"""The themes: the closed set of reasons why one move beats another, each with its definition and its words.

A theme compares the facts of two moves. Where they favour the better move, it gives a clause that states them, and a
weight in squares of progress. The heaviest theme is the reason. The weights only rank true statements: they are rounded
from a least-squares fit of win chance to the facts, over the decisions of the presets.
"""

from collections.abc import Callable
from typing import NamedTuple

from ..evaluation.classic import MIDDLE
from ..rules import Move, State
from ..support.checks import one_of
from .facts import Facts, facts_of

DEEPER = "deeper"

_EXTRA_ROLL = 3.0
_STRONGHOLD = 6.0
_BEAR_OFF = 3.0
_ENTRY = 1.25
_BLOCKED = 4.0  # For a certainty of having no move.
_RISK = 0.7  # For each square of progress that the opponent's next roll can expect to capture.
_SHOT = 0.5  # The same for the mover's next roll. It is less, since the target may move first.
_NOTABLE = 0.5  # A lighter difference explains nothing.
_WORTH_ADDING = 0.25  # A second theme is mentioned if it has this share of the first one's weight.


class Reason(NamedTuple):
    """The main theme, and one or two sentences."""

    theme: str
    text: str


class _Point(NamedTuple):
    weight: float
    clause: str  # It follows the name of the move that it favours.


def _capture(state: State, this: Facts, other: Facts) -> _Point | None:
    if this.captured <= other.captured:
        return None
    squares = f"{this.captured} square{'s' * (this.captured > 1)}"
    clause = f"captures on {_at(state, this.move.dst)}, which sets {state.turn.other} back {squares}"
    return _Point(this.captured - other.captured, clause + f" rather than {other.captured}" * bool(other.captured))


def _extra_roll(state: State, this: Facts, other: Facts) -> _Point | None:
    return _Point(_EXTRA_ROLL, "earns an extra roll") if this.move.extra_roll > other.move.extra_roll else None


def _middle_rosette(state: State, this: Facts, other: Facts) -> _Point | None:
    if len(this.strongholds) <= len(other.strongholds):
        return None
    taken = this.move.dst in this.strongholds and this.move.src not in other.strongholds
    square = this.move.dst if taken else other.move.src
    rosette = "the middle rosette" if square == MIDDLE else f"the safe rosette on {_at(state, square)}"
    clause = f"takes {rosette}, where it cannot be hit" if taken else f"keeps {rosette}, which {other.move} gives up"
    return _Point(_STRONGHOLD, clause)


def _safety(state: State, this: Facts, other: Facts) -> _Point | None:
    def risk(facts: Facts, piece: int) -> float:
        """The risk to the piece that stood on square `piece` before the move."""
        return facts.risks.get(facts.move.dst if piece == facts.move.src else piece, 0)

    endangered = (other.move.src if square == other.move.dst else square for square in other.risks)
    gain, piece = max(((risk(other, piece) - risk(this, piece), piece) for piece in endangered), default=(0, 0))
    if gain <= 0:
        return None
    here, there = risk(this, piece), risk(other, piece)
    if not here and piece == other.move.src:
        clause = f"avoids {_at(state, other.move.dst)}, where {other.move} would face {_chance(there)} of being hit"
    elif not here and piece == this.move.src:
        clause = f"rescues the piece on {_at(state, piece)}, which {other.move} leaves {_chance(there)} of being hit"
    else:
        clause = f"leaves the piece now on {_at(state, piece)} {_chance(here)} of being hit, {_against(there, other)}"
    weight = _RISK * (_squares_at_stake(other.risks) - _squares_at_stake(this.risks))
    return _Point(weight, clause + " unless the extra roll saves it" * other.move.extra_roll)


def _threat(state: State, this: Facts, other: Facts) -> _Point | None:
    gains = {
        square: this.shots.get(square, 0) - other.shots.get(square, 0)
        for square in this.shots | other.shots
        if square not in (this.captured, other.captured)
    }
    if (weight := _SHOT * _squares_at_stake(gains)) <= 0:
        return None
    them, target = state.turn.other, max(gains, key=lambda square: square * gains[square])
    square = state.variant._squares_on(state.turn, state.variant.tile(them, target))[0]
    odds = f"{_chance(this.shots[target])} of hitting it if it stays, {_against(other.shots.get(target, 0), other)}"
    return _Point(weight, f"threatens {them}'s piece on {_at(state, square)}, with {odds}")


def _race(state: State, this: Facts, other: Facts) -> _Point | None:
    return _Point(_BEAR_OFF, "brings a piece home") if this.move.dst > state.variant.length >= other.move.dst else None


def _next_roll(state: State, this: Facts, other: Facts) -> _Point | None:
    sooner = _EXTRA_ROLL * (this.extra_roll_chance - other.extra_roll_chance)
    freer = _BLOCKED * (other.blocked_chance - this.blocked_chance)
    if sooner + freer <= 0:
        return None
    if sooner >= freer:
        clause = f"sets up {_chance(this.extra_roll_chance)} of an extra roll next throw"
        return _Point(sooner + freer, f"{clause}, {_against(other.extra_roll_chance, other)}")
    clause = f"leaves {_chance(this.blocked_chance)} of being blocked next throw"
    return _Point(sooner + freer, f"{clause}, {_against(other.blocked_chance, other)}")


def _development(state: State, this: Facts, other: Facts) -> _Point | None:
    return None if this.move.src else _Point(_ENTRY, "brings a new piece into play")


class _Theme(NamedTuple):
    compare: Callable[[State, Facts, Facts], _Point | None]
    tempting: bool  # Players see it at a glance, so an explanation owns up when it favours the worse move.
    advice: str


_THEMES = {
    "capture": _Theme(_capture, True, "Look for captures first, above all of pieces that have run far."),
    "extra roll": _Theme(_extra_roll, True, "Check every piece for a move that rolls again: it is a free turn."),
    "middle rosette": _Theme(_middle_rosette, True, "Take the middle rosette when you can, and be slow to leave it."),
    "safety": _Theme(_safety, False, "Before you move, count the rolls that could hit your furthest pieces."),
    "threat": _Theme(_threat, False, "Keep pieces a likely roll behind the opponent's, ready to hit."),
    "race": _Theme(_race, True, "When a roll can bring a piece home, think twice before you spend it elsewhere."),
    "next roll": _Theme(_next_roll, False, "Leave pieces where likely rolls reach a rosette, and few are blocked."),
    "development": _Theme(_development, False, "Bring on new pieces: more in play give you more good rolls."),
}
THEMES = (*_THEMES, DEEPER)
ADVICE = {name: theme.advice for name, theme in _THEMES.items()} | {
    DEEPER: "No simple fact decides these. Compare what each next roll would do after either move."
}


def checked_theme(theme: object) -> str:
    """The one of `THEMES` that `theme` spells, with hyphens or underscores for spaces if need be."""
    return one_of(theme.replace("-", " ").replace("_", " ") if isinstance(theme, str) else theme, "theme", THEMES)


def theme_of(state: State, best: Move, other: Move) -> str:
    """The theme that most favours `best` over `other`, which are two of `state.legal_moves()`."""
    return next(iter(_points(state, facts_of(state, best), facts_of(state, other))), DEEPER)


def reason(state: State, best: Move, other: Move) -> Reason:
    """Why `best` beats `other`. The theme is that of `theme_of`."""
    better, worse = facts_of(state, best), facts_of(state, other)
    points = _points(state, better, worse)
    lures = [point.clause for name, point in _points(state, worse, better).items() if _THEMES[name].tempting]
    even_so = f"even though {other} {lures[0]}" if lures else ""
    if not points:
        text = f"No simple fact shows why {best} beats {other}: the reason is deeper, in how the later rolls may fall."
        return Reason(DEEPER, text + f" It is better {even_so}." * bool(lures))
    main, *rest = points.values()
    also = rest[0].clause if rest and rest[0].weight >= _WORTH_ADDING * main.weight else ""
    if lures:  # They take the second sentence, so only a short clause can be added to the first.
        ending = f", and {also}" * (bool(also) and "," not in also) + f". It is better {even_so}."
    else:
        ending = f". It also {also}." if also else "."
    return Reason(next(iter(points)), f"Playing {best} {main.clause}{ending}")


def _points(state: State, this: Facts, other: Facts) -> dict[str, _Point]:
    """The themes that notably favour `this`, heaviest first."""
    found = ((name, theme.compare(state, this, other)) for name, theme in _THEMES.items())
    notable = [(name, point) for name, point in found if point and point.weight >= _NOTABLE]
    return dict(sorted(notable, key=lambda item: -item[1].weight))


def _squares_at_stake(chances: dict[int, float]) -> float:
    return sum(square * chance for square, chance in chances.items())


def _at(state: State, square: int) -> str:
    return f"{square} ({state.variant._cell(state.turn, square)})"


def _chance(chance: float) -> str:
    article = "an" if round(100 * chance) in (8, 11, 18, *range(80, 90)) else "a"
    return f"{article} {chance:.0%} chance" if chance else "no chance"


def _against(chance: float, other: Facts) -> str:
    return f"against {f'{chance:.0%}' if chance else 'none'} after {other.move}"
