"""Rules, positions and plies as the page is told of them: with everything worked out, since it holds no rules."""

import functools
import math

from ..draw import layout
from ..reviews.facts import hit_chances
from ..rules import Move, Side, State, Variant
from ..rules.as_json import variant_json
from ..rules.deadlock import DEADLOCK, deadlocked
from ..rules.settings import SETTINGS
from ..rules.words import changes, describe, explain, status, why_no_entry
from ..search.evaluators import default_name
from ._opponents import rivals
from .message import Json

_ARROW = "\xa0→\xa0"  # No line breaks within a move.
_TITLES = {
    "finkel": ("Finkel", "The classic game"),
    "quick": ("Quick", "Over in a few minutes"),
    "blitz": ("Blitz", "Fast, and nowhere is safe"),
    "royalur-blitz": ("Long Blitz", "Blitz as RoyalUr.net plays it"),
    "masters": ("Masters", "A long fight with three dice"),
    "aseb": ("Aseb", "Egypt's twenty squares"),
}


def form() -> list[Json]:
    """The controls of the form for house rules."""
    fields = "name", "kind", "label", "choices", "limits", "shared"
    return [{field: getattr(setting, field) for field in fields} for setting in SETTINGS.values()]


@functools.lru_cache(maxsize=256)
def rules(variant: Variant) -> Json:
    """How to draw a variant and explain it."""
    title, note = _TITLES.get(variant.name) or (f"House rules ({', '.join(changes(variant))})", "")
    tiles: dict[layout.Cell, Json] = {}
    for side in Side:
        for square in range(1, variant.length + 1):
            cell = layout.cell(variant, side, square)
            marks = {"rosette": square in variant.rosettes, "safe": square in variant.safe_squares}
            tile = {"cell": cell, "name": variant.tile(side, square), **marks}
            tiles.setdefault(cell, {**tile, "squares": {"light": [], "dark": []}})["squares"][str(side)].append(square)
    return {
        **variant_json(variant),
        "title": title,
        "note": note,
        "tiles": list(tiles.values()),
        "cells": {
            str(side): [layout.cell(variant, side, square) for square in range(variant.length + 2)] for side in Side
        },
        "rolls": variant._roll_by_tips,
        "odds": [throws // math.gcd(*variant._odds) for throws in variant._odds],
        "sentences": explain(variant),
        "rivals": rivals(variant),
        "has_net": default_name(variant) == "net",
    }


@functools.lru_cache(maxsize=2048)
def view(state: State) -> Json:
    """A position, with its moves if it has a roll. Cached, since each step of an online roll sends it again."""
    return {
        **state.as_dict(),
        "pieces": {str(side): state.pieces(side) for side in Side},
        "risks": {str(side): _risks(state, side) for side in Side},
        "moves": [] if state.roll is None else [move(state, legal) for legal in state.legal_moves()],
        "no_entry": bool(why_no_entry(state)),
        "deadlock": DEADLOCK if deadlocked(state) else None,
        "words": " ".join([*(_whereabouts(state, side) for side in Side), f"{status(state).capitalize()}."]),
    }


def _risks(state: State, side: Side) -> dict[int, float]:
    """The pieces that the other side's next move may capture. Once that side has rolled, nothing is left to chance."""
    if state.roll is None or side is state.turn:
        return hit_chances(state, side)
    afters = [state.play(legal).squares(side) for legal in state.legal_moves()]
    return {square: 1 for square in state.squares(side) if any(square not in after for after in afters)}


def _whereabouts(state: State, side: Side) -> str:
    squares = ", ".join(map(str, state.squares(side)))
    tally = layout.tally(state, side).capitalize()
    return f"{tally}, on {squares}." if squares else f"{tally}."


def move(state: State, made: Move) -> Json:
    """A legal move. Its `label` stands alone, its `name` goes in a sentence, and its `words` say all that it does."""
    if not made.dst:
        label, name = "pass", "passing"
    elif not made.src:
        label, name = f"enter on {made.dst}", f"entering on {made.dst}"
    elif made.dst > state.variant.length:
        label, name = f"{made.src}{_ARROW}home", f"bearing off from {made.src}"
    else:
        label = name = f"{made.src}{_ARROW}{made.dst}"
    return {**made.as_dict(), "label": label, "name": name, "words": describe(state, made, tiles=False)}


def ply(state: State, made: Move) -> Json:
    """A move, with who made it, from where and with what roll."""
    facts = {"side": str(state.turn), "roll": state.roll, "position": state.notation()}
    repeats = made.extra_roll and state.roll in state.variant.repeat_rolls
    return {**move(state, made), **facts, "repeats": repeats, "no_entry": bool(why_no_entry(state))}
