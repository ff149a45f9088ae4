"""Positions and moves as text: reading them, writing them, and saying why a move is illegal."""

import re
from typing import TYPE_CHECKING, Any

from ..errors import IllegalMoveError, NotationError, UrError
from ..support.checks import integer, shown
from ..support.text import as_typed, without_marks
from .side import DARK, LIGHT, Side
from .variant import Variant
from .words import why_no_entry

if TYPE_CHECKING:
    from .state import Move, State

MAX_TEXT = 1000

_TURNS = {"light": LIGHT, "l": LIGHT, "dark": DARK, "d": DARK}
_PLACE = r"[abc]?[0-9]{1,2}"
_SIDE = rf"(?=[^ /])(?:({_PLACE}(?:,{_PLACE})*) ??)?(?:\+ ?([0-9]{{1,2}}))?"
_STATE = rf"(?:([a-z][^ /]*) )??{_SIDE}/{_SIDE} ({'|'.join(_TURNS)})(?: ?([0-9]{{1,2}}))?"
MOVE_PATTERN = rf"({_PLACE}|in)(?:(?: ?(?:-|x|->|to) ?| |(?=[abc]))({_PLACE}|home|off))?[x* ]*"


def _tidy(text: object, what: str) -> str:
    """`text` in lower case, with single spaces, plain dashes and no byte-order mark."""
    if not isinstance(text, str):
        raise NotationError(f"{what} must be text, not {shown(text)}")
    if len(text) > MAX_TEXT:
        raise NotationError(f"{what} is at most {MAX_TEXT} characters long, not {len(text)}")
    return " ".join(as_typed(without_marks(text.strip())).lower().split())


def write_state(state: "State") -> str:
    """The one-line notation."""
    sides = "/".join(
        ",".join(map(str, state.squares(side))) + (f"+{state.home(side)}" if state.home(side) else "") or "0"
        for side in Side
    )
    return f"{state.variant} {sides} {state.turn}" + ("" if state.roll is None else f" {state.roll}")


def read_state(text: object, default: Variant | str = "finkel") -> dict[str, Any]:
    """The arguments of `State` that the notation `text` gives, under `default` if it names no rules."""
    match = re.fullmatch(_STATE, re.sub(r" ?([,/=]) ?", r"\1", _tidy(text, "a position")))
    if match is None:
        raise NotationError(
            f"{shown(text)} is not a position: write the variant, light's squares / dark's squares (0 for none, "
            "+N for pieces home), the side to move and any roll, as in 'finkel 2,8+1/5 dark 3'"
        )
    name, light, light_home, dark, dark_home, turn, roll = match.groups()
    try:
        variant = Variant.named(name or default)
    except UrError as error:
        raise NotationError(str(error)) from None
    return {
        "variant": variant,
        "light": read_squares(variant, LIGHT, light or ""),
        "dark": read_squares(variant, DARK, dark or ""),
        "light_home": int(light_home or 0),
        "dark_home": int(dark_home or 0),
        "turn": _TURNS[turn],
        "roll": None if roll is None else int(roll),
    }


def read_squares(variant: Variant, side: Side, text: str) -> list[int]:
    """The squares in a list of square numbers or tiles, such as `2,8` or `A3 B4`."""
    words = _tidy(text, "a list of squares").replace(",", " ").split()
    return [int(word) if re.fullmatch("[0-9]{1,2}", word) else variant.square(side, word) for word in words]


def _squares_named(variant: Variant, side: Side, word: str) -> list[int]:
    """The squares of `side`'s path that a number or a tile may mean."""
    return [int(word)] if word.isdecimal() else variant._squares_on(side, word)


def write_call(state: "State") -> str:
    """The call that rebuilds `state`."""
    arguments = [repr(state.variant.name)]
    arguments += [f"{side}={list(state.squares(side))}" for side in Side if state.squares(side)]
    arguments += [f"{side}_home={state.home(side)}" for side in Side if state.home(side)]
    if state.turn is DARK:
        arguments.append(f"turn={DARK!r}")
    if state.roll is not None:
        arguments.append(f"roll={state.roll}")
    return f"ur.State({', '.join(arguments)})"


def read_move(state: "State", text: object) -> "Move":
    """The legal move that `text` names, in a state that has its roll."""
    if hasattr(text, "__index__"):
        text = str(integer(text, "a source square", 0, 99))
    words, legal = _tidy(text, "a move"), state.legal_moves()
    if words in ("pass", "--", "-"):  # A word processor joins two hyphens into one dash.
        if legal[0].dst:
            raise IllegalMoveError(_must_move(state))
        return legal[0]
    match = re.fullmatch(MOVE_PATTERN, words)
    if match is None:
        raise NotationError(f"{shown(text)} is not a move: write 0-2, a source square, tiles such as B2-B5, or pass")
    variant, turn = state.variant, state.turn
    sources = [0] if match[1] == "in" else _squares_named(variant, turn, match[1])
    source = next((square for square in sources if square in state.squares(turn)), sources[0])
    target = _landing(state, source)
    if match[2] is not None:
        targets = [variant.length + 1] if match[2] in ("home", "off") else _squares_named(variant, turn, match[2])
        target = target if target in targets else targets[0]
    for move in legal:
        if move.dst and (move.src, move.dst) == (source, target):
            return move
    raise IllegalMoveError(_why_not(state, source, target))


def _landing(state: "State", source: int) -> int:
    """Where the roll takes a piece. Where that is past home, it overshoots."""
    target = source + (state.roll or 0)
    return target if state.variant.exact_exit else min(target, state.variant.length + 1)


def why_illegal(state: "State", move: "Move") -> str:
    """Why `move`, which the move generator refused, cannot be played."""
    if str(move) == "pass":
        return _must_move(state)
    for legal in state.legal_moves():
        if str(legal) == str(move):
            return f"{move!r} belongs to another position: here that move is {legal!r}"
    return _why_not(state, move.src, move.dst)


def _must_move(state: "State") -> str:
    return f"{state.turn} cannot pass while a move is legal: {', '.join(map(str, state.legal_moves()))}"


def _why_not(state: "State", source: int, target: int) -> str:
    variant, turn, roll = state.variant, state.turn, state.roll or 0
    home, landing = variant.length + 1, _landing(state, source)
    if source >= home or home < target != landing:
        square = source if source >= home else target
        return f"there is no square {square}: the path runs from 1 to {variant.length}, and 0 enters a piece"
    if roll == 0:
        reason = "a roll of 0 moves nothing, so the turn passes"
    elif source not in state.pieces(turn):
        reason = f"{turn} has no piece " + (f"on square {source}" if source else "waiting")
    elif source == 0 and (no_entry := why_no_entry(state)):
        reason = no_entry
    elif landing > home:
        reason = f"a roll of {roll} would overshoot: bearing off from square {source} needs exactly {home - source}"
    elif target != landing:
        reason = f"a roll of {roll} moves that piece to square {landing}"
    elif variant.tile(turn, target) in {variant.tile(turn, square) for square in state.squares(turn)}:
        reason = f"{turn}'s own piece is on square {target} ({variant.tile(turn, target)})"
    else:
        refuge = "square" if target in variant.safe_squares else "rosette"
        reason = f"{turn.other}'s piece on square {target} ({variant.tile(turn, target)}) is on a safe {refuge}"
    return f"{source}-{target} is illegal: {reason}"
