"""Rules, positions and moves in plain words."""

from typing import TYPE_CHECKING

from .variant import Variant

if TYPE_CHECKING:
    from .state import Move, State


def explain(variant: Variant) -> list[str]:
    """How to play, a sentence or two for each rule."""
    dice = variant._roll_by_tips
    return [
        f"Each side races {variant.pieces} {'piece' if variant.pieces == 1 else 'pieces'} along {variant.length} "
        "squares. The first to bring every piece home wins.",
        f"Roll {len(dice) - 1} dice, count the marked tips, and move one piece that far. "
        + (f"No marked tip counts as {dice[0]}." if dice[0] else "A roll of 0 passes the turn."),
        "You must move if you can. You may pass over any piece, but not land on your own.",
        "Land on a rival's piece to capture it: it goes back to wait"
        + (", and you roll again." if variant.capture_rolls else "."),
        "Land on a rosette to roll again." if variant.rosette_rolls else "A rosette gives no extra roll.",
        "A piece on a rosette cannot be captured." if variant.safe_rosettes else "A rosette gives no protection.",
        "Bringing a piece home needs the exact roll.",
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
