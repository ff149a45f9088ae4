"""Rules, positions and plies as the page is told of them: with everything worked out, since it holds no rules."""

import functools

from .._notation import describe, status
from ..choice import move_json
from ..draw import _layout
from ..side import Side
from ..state import Move, State, hit_chance
from ..variant import Variant
from ._fair import ROLLS
from ._message import Json
from ._opponents import rivals

_TITLES = {
    "finkel": ("Finkel", "The classic game"),
    "quick": ("Quick", "Over in a few minutes"),
    "blitz": ("Blitz", "Fast, and nowhere is safe"),
    "royalur-blitz": ("Long Blitz", "Blitz as RoyalUr.net plays it"),
    "masters": ("Masters", "A long fight with three dice"),
    "aseb": ("Aseb", "Egypt's twenty squares"),
}


@functools.cache
def rules(variant: Variant) -> Json:
    """How to draw a variant and explain it."""
    title, note = _TITLES.get(variant.name, (variant.name, "Custom rules"))
    tiles: dict[_layout.Cell, Json] = {}
    for side in Side:
        for square in range(1, variant.length + 1):
            cell = _layout.cell(variant, side, square)
            tile = {"cell": cell, "name": variant.tile(side, square), "rosette": square in variant.rosettes}
            tiles.setdefault(cell, {**tile, "squares": {"light": [], "dark": []}})["squares"][str(side)].append(square)
    return {
        "name": variant.name,
        "title": title,
        "note": note,
        "pieces": variant.pieces,
        "tiles": list(tiles.values()),
        "cells": {
            str(side): [_layout.cell(variant, side, square) for square in range(variant.length + 2)] for side in Side
        },
        "rolls": ROLLS[variant.dice],
        "odds": variant.roll_chances,
        "sentences": _sentences(variant),
        "rivals": rivals(variant),
    }


def _sentences(variant: Variant) -> list[str]:
    dice = ROLLS[variant.dice]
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


@functools.lru_cache(maxsize=2048)
def view(state: State) -> Json:
    """A position, with its moves if it has a roll. Cached, since each step of an online roll sends it again."""
    return {
        "position": state.notation(),
        "variant": state.variant.name,
        "turn": str(state.turn),
        "roll": state.roll,
        "winner": state.winner and str(state.winner),
        "pieces": {str(side): state.pieces(side) for side in Side},
        "risks": {
            str(side): {square: risk for square in state.squares(side) if (risk := hit_chance(state, side, square))}
            for side in Side
        },
        "moves": [] if state.roll is None else [move(state, legal) for legal in state.legal_moves()],
        "words": " ".join([*(_whereabouts(state, side) for side in Side), f"{status(state).capitalize()}."]),
    }


def _whereabouts(state: State, side: Side) -> str:
    squares = ", ".join(map(str, state.squares(side)))
    tally = _layout.tally(state.variant, side, state.pieces(side)).capitalize()
    return f"{tally}, on {squares}." if squares else f"{tally}."


def move(state: State, made: Move) -> Json:
    """A legal move."""
    home = made.dst > state.variant.length
    label = f"{made.src or 'in'} → {'home' if home else made.dst}" if made.dst else "pass"
    return {**move_json(made), "label": label, "words": describe(state, made)}


def ply(state: State, made: Move) -> Json:
    """A move, with who made it, from where and with what roll."""
    return {**move(state, made), "side": str(state.turn), "roll": state.roll, "position": state.notation()}
