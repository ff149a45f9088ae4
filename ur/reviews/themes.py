"""The themes: the closed set of reasons why one move beats another. `reasons.py` puts them into words.

A theme compares the facts of two moves, and weighs how far they favour the first, in squares of progress. The heaviest
theme is the reason. The weights only rank true statements: they are rounded from a least-squares fit of win chance to
the facts, over the decisions of the presets.
"""

from ..rules import Move, State
from ..support.checks import one_of
from .facts import Chances, Facts, facts_of

DEEPER = "deeper"
ADVICE = {
    "capture": "Look for captures first, above all of pieces that have run far.",
    "extra roll": "Check every piece for a move that rolls again: it is a free turn.",
    "middle rosette": "Take the middle rosette when you can, and be slow to leave it.",
    "safety": "Before you move, count the rolls that could hit your furthest pieces.",
    "threat": "Keep pieces a likely roll behind the opponent's, ready to hit.",
    "race": "When a roll can bring a piece home, think twice before you spend it elsewhere.",
    "next roll": "Leave pieces where likely rolls reach a rosette, and few are blocked.",
    "development": "Bring on new pieces: more in play give you more good rolls.",
    DEEPER: "No simple fact decides these. Compare what each next roll would do after either move.",
}
THEMES = tuple(ADVICE)

_EXTRA_ROLL = 3.0
_STRONGHOLD = 6.0
_BEAR_OFF = 3.0
_ENTRY = 1.25
_BLOCKED = 4.0  # For a certainty of having no move.
_RISK = 0.7  # For each square of progress that the opponent's next roll can expect to capture.
_SHOT = 0.5  # The same for the mover's next roll. It is less, since the target may move first.
_NOTABLE = 0.5  # A lighter difference explains nothing.


def shots_gained(this: Facts, other: Facts) -> Chances:
    """How much likelier a hit is after `this`, on each of the opponent's pieces that neither move captures."""
    targets = (this.shots.keys() | other.shots.keys()) - {this.captured, other.captured}
    return {square: this.shots.get(square, 0) - other.shots.get(square, 0) for square in sorted(targets)}


def next_roll_weights(this: Facts, other: Facts) -> tuple[float, float]:
    """The two parts of the theme: a likelier extra roll, and less chance of having no move."""
    return (
        _EXTRA_ROLL * (this.extra_roll_chance - other.extra_roll_chance),
        _BLOCKED * (other.blocked_chance - this.blocked_chance),
    )


def _squares_at_stake(chances: Chances) -> float:
    return sum(square * chance for square, chance in chances.items())


def checked_theme(theme: object) -> str:
    """The one of `THEMES` that `theme` spells, with hyphens or underscores for spaces if need be."""
    return one_of(theme.replace("-", " ").replace("_", " ") if isinstance(theme, str) else theme, "theme", THEMES)


def theme_of(state: State, best: Move, other: Move) -> str:
    """The theme that most favours `best` over `other`, which are two of `state.legal_moves()`."""
    return next(iter(weights(facts_of(state, best), facts_of(state, other))), DEEPER)


def weights(this: Facts, other: Facts) -> dict[str, float]:
    """The themes that notably favour `this`, heaviest first."""
    found = {
        "capture": this.captured - other.captured,
        "extra roll": _EXTRA_ROLL * (this.move.extra_roll - other.move.extra_roll),
        "middle rosette": _STRONGHOLD if len(this.strongholds) > len(other.strongholds) else 0,
        "safety": _RISK * (_squares_at_stake(other.risks) - _squares_at_stake(this.risks)),
        "threat": _SHOT * _squares_at_stake(shots_gained(this, other)),
        "race": _BEAR_OFF * (this.bears_off - other.bears_off),
        "next roll": sum(next_roll_weights(this, other)),
        "development": 0 if this.move.src else _ENTRY,
    }
    return {theme: found[theme] for theme in sorted(found, key=lambda theme: -found[theme]) if found[theme] >= _NOTABLE}
