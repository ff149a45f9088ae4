"""RoyalUr's JSON games. Notes, and the word for a forfeit, travel in the `metadata` that any state may have."""

import json
import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from ...errors import FormatError, IllegalMoveError, NotationError, UrError
from ...rules import DARK, LIGHT, PASS, Move, Side, State, Variant
from ...rules.as_json import Json
from ...rules.royalur import settings_of, variant_from_settings
from ...support.checks import integer, one_of, shown
from ...support.text import parsed_json
from ..record import Ending, Record
from ._replay import add_tag, begin, check_turn, located, set_result

VERSION = 2

_LETTERS = {LIGHT: "L", DARK: "D"}
_TYPES = ("move", "roll", "wait4roll", "wait4move", "resigned", "abandoned", "win")
_OUR_METADATA = ("note", "nextnote", "ending")
_STRICT_TAG = re.compile(r"(?:Ur\.)*(TimeControl|StartTime|EndTime)")
_TIME_CONTROL = re.compile(r"no time control|(?:1 second|(?!1 )[1-9][0-9]{0,8} seconds) per move")
_MOMENT = re.compile(r"[0-9-]{10}T[0-2][0-9]:[0-9]{2}:[0-9]{2}(?:\.[0-9]{1,9})?(?:Z|[+-](?:0[0-9]|1[0-4]):[0-5][0-9])")


def write(game: Record) -> str:
    """The JSON of `game`, on one line."""
    start, now = game.start, game.state
    states = [_ply_entry(*ply) for ply in game.plies]
    unplayed_note = game.note
    if now.roll is not None:  # With nothing to move, this reads back as the pass that it forces.
        states.append(_entry("roll", **_roll_fields(now), metadata={"Note": game.note}))
        now, unplayed_note = now.play(PASS) if now.legal_moves() == (PASS,) else now, ""
    if game.ending:
        states.append(_ending_entry(game.ending, unplayed_note))
    if game.over:
        states.append(_entry("win") | ({"winner": _LETTERS[game.winner]} if game.winner else {}))
    elif now.roll is not None:
        states.append(_entry("wait4move", **_roll_fields(now)))
    elif states or unplayed_note:
        states.append(_entry("wait4roll", turn=_LETTERS[now.turn], metadata={"NextNote": unplayed_note}))
    pieces = {game.variant.tile(side, at): _piece(side, at) for side in Side for at in start.squares(side)}
    players = {_LETTERS[side]: {"pieces": start.waiting(side), "score": start.home(side)} for side in Side}
    opening = _entry("wait4roll", turn=_LETTERS[start.turn])
    if start.winner is not None:
        opening = _entry("win", winner=_LETTERS[start.winner], turn=_LETTERS[start.turn])
    _restore_extras(game, [opening, *states])
    record = {
        "notation_version": VERSION,
        "metadata": {f"Ur.{key}" if _unfit(key, value) else key: value for key, value in game.tags.items()},
        "settings": settings_of(game.variant),
        "initial_state": {"board": {"pieces": pieces}, "players": players, **opening},
        "states": states,
    }
    return json.dumps(record, separators=(",", ":"))


def _restore_extras(game: Record, entries: list[Json]) -> None:
    """Gives the states the times and the metadata that they were read with. A new one has the time of the last."""
    time = 0
    for index, entry in enumerate(entries):
        plies_before = min(max(index - 1, 0), len(game.plies))  # The first entry is the start, and no ply.
        kept = game._extras.get((plies_before, entry["type"]), {})
        entry["time"] = time = kept.get("time", time)
        if metadata := kept.get("metadata", {}) | entry.get("metadata", {}):
            entry["metadata"] = metadata


def _unfit(key: str, value: object) -> bool:
    """Whether RoyalUr would parse a tag of this name, and fail. Such a tag is written with one more `Ur.` in front."""
    strict = _STRICT_TAG.fullmatch(key)
    if strict is None or not isinstance(value, str):
        return False
    if strict[1] == "TimeControl":
        return not _TIME_CONTROL.fullmatch(value)
    try:
        return not (_MOMENT.fullmatch(value) and datetime.fromisoformat(value))
    except ValueError:
        return True


def _entry(kind: str, *, metadata: Mapping[str, str] | None = None, **fields: Any) -> Json:
    kept = {key: value for key, value in (metadata or {}).items() if value}
    return {"type": kind, "time": 0, **fields} | ({"metadata": kept} if kept else {})


def _ply_entry(state: State, move: Move, note: str) -> Json:
    if move == PASS:
        return _entry("roll", **_roll_fields(state), metadata={"Note": note})
    turn, roll = _LETTERS[state.turn], {"value": state.roll}
    return _entry("move", turn=turn, roll=roll, move=_move_fields(state, move), metadata={"Note": note})


def _ending_entry(ending: Ending, unplayed_note: str) -> Json:
    metadata = {"Note": ending.note, "NextNote": unplayed_note}
    if ending.reason == "forfeited":
        metadata["Ending"] = ending.reason
    if ending.loser is None:
        return _entry("abandoned", reason="external", metadata=metadata)
    if ending.reason == "resigned":
        return _entry("resigned", player=_LETTERS[ending.loser], metadata=metadata)
    return _entry("abandoned", reason="player_left", player=_LETTERS[ending.loser], metadata=metadata)


def _roll_fields(state: State) -> Json:
    moves = sorted(state.legal_moves(), key=lambda move: move.dst <= state.variant.length)  # Bearing off comes first.
    listed = [_move_fields(state, move) for move in moves if move != PASS]
    return {"turn": _LETTERS[state.turn], "roll": {"value": state.roll}, "moves": listed}


def _move_fields(state: State, move: Move) -> dict[str, int]:
    side, fields = state.turn, {}
    if move.src:
        fields["src"] = _piece(side, move.src)
    if move.dst <= state.variant.length:
        fields["dest"] = _piece(side, move.dst)
    if move.capture:
        (victim,) = set(state.squares(side.other)) - set(state.play(move).squares(side.other))
        fields["captured"] = _piece(side.other, victim)
    return fields


def _piece(side: Side, square: int) -> int:
    return square if side is LIGHT else -square


class _Object(dict[str, Any]):
    """A JSON object whose keys have any letter case, and which names the key that it lacks."""

    def __init__(self, value: object, name: str) -> None:
        if not isinstance(value, dict):
            raise FormatError(f"{name} must be a JSON object, not {shown(value)}")
        super().__init__({key.lower(): item for key, item in value.items() if item is not None})
        self._name = name

    def __missing__(self, key: str) -> Any:
        raise NotationError(f'{self._name} lacks "{key}"')

    def child(self, key: str) -> "_Object":
        return _Object(self[key], f'"{key}"')

    def side(self, key: str) -> Side:
        return LIGHT if one_of(self[key], key, ("l", "d")) == "l" else DARK

    def remark(self, key: str) -> Any:
        return self.child("metadata").get(key, "") if "metadata" in self else ""


def read(text: str, rules: Variant | None, first: State | None, most_plies: int | None) -> Record:
    """The game in `text`, which must agree with any `rules` and `first` position that the caller gives."""
    record = _Object(_one_value(text), "the game")
    if not record.keys() & {"notation_version", "initial_state"}:
        raise FormatError('this JSON is not a game record: RoyalUr\'s has "notation_version" and "initial_state"')
    version = integer(record["notation_version"], "notation_version")
    if version not in (1, VERSION):
        raise NotationError(f"this game has notation_version {shown(version)}, and this release reads 1 and {VERSION}")
    variant = variant_from_settings(dict(record.child("settings")))
    opening, entries = record.child("initial_state"), record["states"]
    start, tags = _read_start(variant, opening), _read_tags(record.get("metadata", {}))
    game = begin(variant, start, tags, rules, first, most_plies)
    if not isinstance(entries, list):
        raise NotationError(f'"states" must be a list, not {shown(entries)}')
    for entry in (opening, *entries):
        try:
            _replay(game, _Object(entry, "a state"))
        except UrError as error:
            raise located(error, f"ply {len(game._plies) + 1}") from None
    return game


def _one_value(text: str) -> object:
    try:
        return parsed_json(text)
    except UrError as error:
        if re.search(r'\}\s*+\{\s*+"', text):  # Two objects with no comma between them.
            raise type(error)(f"{error}; a file holds one game") from None
        raise


def _read_tags(metadata: object) -> dict[str, str]:
    if not isinstance(metadata, dict):
        raise FormatError(f'"metadata" must be a JSON object, not {shown(metadata)}')
    tags: dict[str, str] = {}
    for key, value in metadata.items():
        if value is not None:
            add_tag(tags, key.removeprefix("Ur.") if _unfit(key, value) else key, value)
    return tags


def _read_piece(variant: Variant, value: object) -> tuple[Side, int]:
    if isinstance(value, dict):
        piece = _Object(value, "a piece")
        return piece.side("owner"), integer(piece["index"], "a piece's index", 0, variant.length - 1) + 1
    number = integer(value, "a piece", -variant.length, variant.length)
    return LIGHT if number > 0 else DARK, integer(abs(number), "a piece's square", 1)


def _read_start(variant: Variant, opening: _Object) -> State:
    squares: dict[Side, list[int]] = {LIGHT: [], DARK: []}
    for tile, piece in opening.child("board").child("pieces").items():
        side, square = _read_piece(variant, piece)
        if variant.tile(side, square) != tile.upper():
            raise NotationError(f"the first position has {side}'s square {square} on the wrong tile, {shown(tile)}")
        squares[side].append(square)
    players = {side: opening.child("players").child(letter.lower()) for side, letter in _LETTERS.items()}
    start = State(
        variant,
        light=squares[LIGHT],
        dark=squares[DARK],
        light_home=players[LIGHT]["score"],
        dark_home=players[DARK]["score"],
        turn=opening.side("winner").other if "winner" in opening and "turn" not in opening else opening.side("turn"),
    )
    for side, player in players.items():
        if integer(player["pieces"], f"{side}'s waiting pieces") != start.waiting(side):
            raise NotationError(f"{side}'s pieces in the first position do not add up to {variant.pieces}")
    return start


def _replay(game: Record, entry: _Object) -> None:
    kind = one_of(entry["type"], "type of state", _TYPES)
    _keep_extras(game, kind, entry)
    if note := entry.remark("nextnote"):
        game.note = note
    if kind == "win":
        _check_winner(game, entry.side("winner") if "winner" in entry else None)
    elif kind == "resigned":
        game.end("resigned", entry.side("player"), note=entry.remark("note"))
    elif kind == "abandoned":
        left = one_of(entry["reason"], "reason", ("player_left", "external")) == "player_left"
        loser = entry.side("player") if left or "player" in entry else None
        game.end(entry.remark("ending") or "abandoned", loser, note=entry.remark("note"))
    else:
        check_turn(game, entry.side("turn"))
        if kind != "wait4roll":
            _replay_roll(game, kind, entry)
        elif game.state.roll is not None:
            raise IllegalMoveError(f"{game.state.turn}'s roll of {game.state.roll} has no move")


def _keep_extras(game: Record, kind: str, entry: _Object) -> None:
    kept = {"time": entry["time"]} if "time" in entry else {}
    if isinstance(metadata := entry.get("metadata"), dict):
        kept["metadata"] = {key: value for key, value in metadata.items() if key.lower() not in _OUR_METADATA}
    if any(kept.values()):
        game._extras[len(game._plies), kind] = kept


def _check_winner(game: Record, winner: Side | None) -> None:
    if not game.over and winner is None:
        game.end("abandoned")
    elif not game.over:
        set_result(game, f"{winner} won")
    elif winner is not game.winner:
        raise NotationError(f"the record names {winner or 'nobody'} as the winner, but its moves give '{game.result}'")


def _replay_roll(game: Record, kind: str, entry: _Object) -> None:
    """A `roll` may come by itself, and then again with its move."""
    roll = integer(entry.child("roll")["value"], "a roll")
    if game.state.roll != roll:
        game.roll(roll)
    if note := entry.remark("note"):
        game.note = note
    if kind == "move":
        game.play(_read_move(game.state, entry.child("move")))
    elif kind == "roll" and (game.state.legal_moves() == (PASS,) or entry.get("moves") == []):
        game.play(PASS)


def _read_move(state: State, fields: _Object) -> Move:
    variant = state.variant
    written = {key: _read_piece(variant, fields[key]) for key in ("src", "dest", "captured") if key in fields}
    source = written["src"][1] if "src" in written else 0
    target = written["dest"][1] if "dest" in written else variant.length + 1
    move = state.parse_move(f"{source}-{target}")
    true = _move_fields(state, move)
    if {key: _piece(*piece) for key, piece in written.items()} != true:
        raise IllegalMoveError(f"{state.turn}'s move {move} is {json.dumps(true)} here, not {shown(dict(fields))}")
    return move
