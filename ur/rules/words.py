"""Rules, positions and moves in plain words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..support.text import plural
from .settings import SETTINGS, Phrases, phrase
from .variant import Variant

if TYPE_CHECKING:
    from .state import Move, State


def listed(numbers: Sequence[int], conjunction: str) -> str:
    """Such as `1, 2 or 4`."""
    *others, last = map(str, numbers)
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def rolls(variant: Variant) -> str:
    """What the dice can give, such as `0 to 4`, or `1 or 3`."""
    given = list(variant._rolls)
    if len(given) > 2 and given[-1] - given[0] == len(given) - 1:
        return f"{given[0]} to {given[-1]}"
    return listed(given, "or") if len(given) > 1 else f"only {given[0]}"


def changes(variant: Variant) -> list[str]:
    """How the rules differ from the classic game's, such as `4 pieces` and `unsafe rosettes`."""
    changed = (name for name, value in variant._settings.items() if value != SETTINGS[name].default)
    return [_in_words(SETTINGS[name].title, variant, name) for name in changed]


def explain(variant: Variant) -> list[str]:
    """How to play, a sentence or two for each rule."""
    if tips := variant._roll_by_tips:
        dice = f"Roll {len(tips) - 1} dice, count the marked tips, and move one piece that far."
        if tips[0]:
            dice += f" No marked tip counts as {tips[0]}."
    else:
        dice = f"Roll the die, which gives {rolls(variant)}, and move one piece that far."
    if variant.roll_chances[0]:
        dice += " A roll of 0 passes the turn."
    in_effect = [setting for setting in SETTINGS.values() if not setting.needs or getattr(variant, setting.needs)]
    return [
        f"Each side races {plural(variant.pieces, 'piece')} along {variant.length} squares. "
        "The first to bring every piece home wins.",
        dice,
        "You must move if you can. You may pass over any piece, but not land on your own.",
        "Land on a rival's piece to capture it: it goes back to wait.",
        *filter(None, (_in_words(setting.help, variant, setting.name) for setting in in_effect)),
    ]


def _in_words(phrases: Phrases, variant: Variant, name: str) -> str:
    value = variant._settings[name]
    if value and isinstance(value, tuple):
        return phrase(phrases, value, listed(value, "and" if SETTINGS[name].kind == "squares" else "or"))
    return phrase(phrases, value)


def status(state: "State") -> str:
    """What happens next, in a few words."""
    if state.winner is not None:
        return f"{state.winner} has won"
    return f"{state.turn} to roll" if state.roll is None else f"{state.turn} to move, with a roll of {state.roll}"


def describe(state: "State", move: "Move", *, tiles: bool = True) -> str:
    """A legal move in words, such as `5 to 8 (B1 to B4), rolls again`. The `tiles` are the part in brackets."""
    if not move.dst:
        return "pass"
    variant, turn = state.variant, state.turn
    if move.src == 0:
        words = f"enter on {move.dst}"
    elif move.dst > variant.length:
        words = f"bear off from {move.src}"
    else:
        words = f"{move.src} to {move.dst}"
    if tiles:
        ends = (variant.tile(turn, square) for square in (move.src, move.dst) if 1 <= square <= variant.length)
        words += f" ({' to '.join(ends)})"
    if move.capture:
        words += ", captures"
    if move.extra_roll:
        words += f", rolls again for the {state.roll}" if state.roll in variant.repeat_rolls else ", rolls again"
    return words


def why_no_entry(state: "State") -> str | None:
    """Why the roll enters no waiting piece, if the reason is that it is no entry roll."""
    if not state.roll or state.roll in state.variant.entry_rolls or not state.waiting(state.turn):
        return None
    return f"a piece enters only on a roll of {listed(state.variant.entry_rolls, 'or')}"
