"""Rules, positions and moves in plain words."""

from typing import TYPE_CHECKING

from .variant import Variant

if TYPE_CHECKING:
    from .state import Move, State


def rolls(variant: Variant) -> str:
    """What the dice can give, such as `0 to 4`, or `1 or 3`."""
    *lower, top = (roll for roll, chance in enumerate(variant.roll_chances) if chance)
    if len(lower) > 1 and top - lower[0] == len(lower):
        return f"{lower[0]} to {top}"
    return f"{', '.join(map(str, lower))} or {top}" if lower else f"only {top}"


def explain(variant: Variant) -> list[str]:
    """How to play, a sentence or two for each rule."""
    if tips := variant._roll_by_tips:
        dice = f"Roll {len(tips) - 1} dice, count the marked tips, and move one piece that far."
        dice += f" No marked tip counts as {tips[0]}." * bool(tips[0])
    else:
        dice = f"Roll the die, which gives {rolls(variant)}, and move one piece that far."
    rosettes = [
        "Land on a rosette to roll again." if variant.rosette_rolls else "A rosette gives no extra roll.",
        "A piece on a rosette cannot be captured." if variant.safe_rosettes else "A rosette gives no protection.",
    ]
    return [
        f"Each side races {variant.pieces} {'piece' if variant.pieces == 1 else 'pieces'} along {variant.length} "
        "squares. The first to bring every piece home wins.",
        dice + " A roll of 0 passes the turn." * bool(variant.roll_chances[0]),
        "You must move if you can. You may pass over any piece, but not land on your own.",
        "Land on a rival's piece to capture it: it goes back to wait"
        + (", and you roll again." if variant.capture_rolls else "."),
        *(rosettes if variant.rosettes else []),
        "Bringing a piece home needs the exact roll."
        if variant.exact_exit
        else "Any roll that passes the last square brings a piece home.",
    ]


def status(state: "State") -> str:
    """What happens next, in a few words."""
    if state.winner is not None:
        return f"{state.winner} has won"
    return f"{state.turn} to roll" if state.roll is None else f"{state.turn} to move, with a roll of {state.roll}"


def describe(state: "State", move: "Move") -> str:
    """A legal move in words, such as `5 to 8 (B1 to B4), rolls again`."""
    if not move.dst:
        return "pass"
    variant, turn = state.variant, state.turn
    if move.src == 0:
        words = f"enter on {move.dst} ({variant.tile(turn, move.dst)})"
    elif move.dst > variant.length:
        words = f"bear off from {move.src} ({variant.tile(turn, move.src)})"
    else:
        words = f"{move.src} to {move.dst} ({variant.tile(turn, move.src)} to {variant.tile(turn, move.dst)})"
    return words + ", captures" * move.capture + ", rolls again" * move.extra_roll
