"""RoyalUr's RGN: `[key value]` tags, then one line a turn, with moves as tiles.

RGN has no place for the rules, the start, the ending or notes. We write them as tags whose names begin with `Ur.`.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from ...errors import IllegalMoveError, NotationError, UrError
from ...rules import DARK, LIGHT, PASS, Move, Side, State, Variant
from ...support.checks import shown
from ...support.text import CONTROLS, CURLY_QUOTES, as_typed
from ..record import Record
from ._replay import add_tag, begin, check_turn, lines, located, set_result, usual_start
from .plain import HEADER

_WIDTH = 60
_BARE = r"[A-Za-z][A-Za-z0-9_.-]*"
_WORD = rf'"(?:[^"\\]++|\\.)*+"|(?!{CURLY_QUOTES.pattern})[^\s"\]]++'
_TAG = re.compile(rf"\[\s*+({_WORD})\s*+({_WORD})\s*+\]")
_OUR_TAG = re.compile(r"ur\.(variant|start|result|note\.(?:[1-9][0-9]{0,8}|result))", re.IGNORECASE)
_ESCAPES = {"\\": "\\", '"': '"', "n": "\n", "r": "\r"}
_OLD_ENTRY = re.compile(r"\b[AC]5[ABC][1-4]\b")  # From the cell beside the board, where there is now an @.
_FIRST_TURN = re.compile(r"(?:[0-9]{1,9} ?\.)?[ /]*+(?:[ABC][@0-9]|[0-9] ?-|#|$)")
_TOKEN = re.compile(
    r"(?P<turn>[0-9]{1,9} ?\.)|(?P<slash>/)|(?P<over>#)|(?P<roll>[0-9]) ?--?"
    r"|(?P<src>[ABC](?:@|[0-9]{1,2}))(?P<dst>[ABC](?:\+|[0-9]{1,2}))(?P<capture> ?X)?(?P<star> ?\*)?|[^ ]+"
)


def write(game: Record) -> str:
    """The RGN of `game`."""
    _check_rules(game.variant)
    for key in filter(_OUR_TAG.fullmatch, game.tags):
        raise UrError(f"RGN keeps the tag name {key} for its own use: rename the tag, or use another format")
    tags = {**game.tags, **_our_tags(game)}
    rows = [f"[{_written(key)} {_written(value)}]" for key, value in tags.items()]
    if tags:
        rows.append("")
    actions = [(state.turn, _action(state, move)) for state, move, _ in game.plies]
    if game.state.roll is not None:
        actions.append((game.state.turn, f"{game.state.roll} --"))
    turn, last = 0, None
    for side, action in actions:
        action = "/ " + action if side is DARK and last is not DARK else action
        if side is LIGHT and last is not LIGHT:
            turn += 1
            rows.append(f"{turn}. {action}")
        elif last is None or len(rows[-1]) + 1 + len(action) >= _WIDTH:
            rows.append(action)
        else:
            rows[-1] += f" {action}"
        last = side
    return "\n".join(rows) + ("#" if game.over else "")


def _check_rules(variant: Variant) -> None:
    if not variant.exact_exit:
        raise UrError("RGN cannot hold exact_exit=no, since it does not say which roll bore a piece off: use .ur")


def _our_tags(game: Record) -> dict[str, str]:
    """What a reader could not tell from the turns alone."""
    moved = bool(game.plies) or game.state.roll is not None
    facts = {
        "Variant": "" if game.variant is Variant() and moved else game.variant.name,
        "Start": "" if usual_start(game, game.start.turn if moved else LIGHT) else game.start.notation(),
        "Result": game.result if game.ending and game.ending.loser else "",
        **{f"Note.{number}": ply.note for number, ply in enumerate(game.plies, 1)},
        f"Note.{len(game.plies) + 1}": game.note,
        "Note.Result": game.ending.note if game.ending else "",
    }
    return {f"Ur.{key}": value for key, value in facts.items() if value}


def _written(text: str) -> str:
    if re.fullmatch(_BARE, text):
        return text
    text = text.translate({ord(letter): "\\" + code for code, letter in _ESCAPES.items()})
    return '"' + CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text) + '"'


def _value(word: str) -> str:
    if not word.startswith('"'):
        return word
    return re.sub(r"\\(?:u([0-9a-fA-F]{4})|(.))", _unescaped, word[1:-1])


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else _ESCAPES.get(escape[2], escape[0])


def _place(variant: Variant, side: Side, square: int) -> str:
    cell = variant._cell(side, square)
    return cell[0] + "@" if square == 0 else cell[0] + "+" if square > variant.length else cell


def _action(state: State, move: Move) -> str:
    if move == PASS:
        return f"{state.roll} --"
    tiles = _place(state.variant, state.turn, move.src) + _place(state.variant, state.turn, move.dst)
    return tiles + ("x" if move.capture else "") + (" *" if move.dst in state.variant.rosettes else "")


def read(text: str, rules: Variant | None, first: State | None, most_plies: int | None) -> Record:
    """The game in `text`. Unless its tags or the caller say otherwise, it is Finkel's from the usual start."""
    tags, ours, turns = _split(text)
    if any(_OLD_ENTRY.search(line) for _, line in turns) and not any("@" in line for _, line in turns):
        raise NotationError(
            "this is RGN in the form that RoyalUr wrote before July 2024, where a piece enters as a5a1 and not as "
            "A@A1. That form cannot be read: use the game's JSON"
        )
    variant = Variant.named(ours["variant"]) if "variant" in ours else None
    start = State.parse(ours["start"]) if "start" in ours else None
    if start is None and first is None and turns and turns[0][1].startswith("/"):
        start = State(variant or rules or Variant(), turn=DARK)
    game = begin(variant, start, tags, rules, first, most_plies)
    _check_rules(game.variant)
    try:
        stopped = _replay(game, turns, ours) if variant else _replay_under_guessed_rules(game, turns, ours)
    except UrError as error:
        if variant is not None or isinstance(error, NotationError):
            raise
        fitting = [] if "start" in ours else _fitting_presets(game, turns, ours, most_plies)
        advice = "give the right ones if they differ"
        if fitting:
            advice = f"try the variant {' or '.join(fitting)}, which it fits"
        guess = f"RGN does not say its rules or its start, and this was read as {game.start.notation()}"
        raise type(error)(f"{error}. {guess}: {advice}") from None
    if "result" in ours or (stopped and not game.over):
        set_result(game, ours.get("result", "abandoned"), ours.get("note.result", ""))
    return game


def _replay_under_guessed_rules(game: Record, turns: list[tuple[int, str]], ours: dict[str, str]) -> bool:
    stopped = _replay(game, turns, ours)
    if stopped and not game.over and "result" not in ours:
        _check_piece_count(game, turns)
    return stopped


def _fitting_presets(
    failed: Record, turns: list[tuple[int, str]], ours: dict[str, str], most_plies: int | None
) -> list[str]:
    """The other presets under which the turns replay from the usual start, unless the caller gave another start."""
    names = []
    for preset in Variant.presets() if usual_start(failed, failed.start.turn) else ():
        if preset is not failed.variant:
            with suppress(UrError):
                trial = begin(preset, State(preset, turn=failed.start.turn), {}, None, None, most_plies)
                _replay_under_guessed_rules(trial, turns, ours)
                names.append(preset.name)
    return names


def _split(text: str) -> tuple[dict[str, str], dict[str, str], list[tuple[int, str]]]:
    """The free tags, our tags by their names in lower case, and the numbered lines of turns."""
    tags: dict[str, str] = {}
    ours: dict[str, str] = {}
    turns: list[tuple[int, str]] = []
    for number, line in lines(text):
        if not line.startswith("["):
            turns.append((number, " ".join(as_typed(line).upper().split())))
            if len(turns) == 1 and not _FIRST_TURN.match(turns[0][1]):
                raise NotationError(
                    f"line {number}: this is not a game record that ur reads. It has [tags] as RoyalUr's RGN does, but "
                    f"{shown(line)} is not an action or a turn such as '1. A@A2 / 0 --'. Ours starts '{HEADER}'"
                )
            continue
        try:
            tag = _TAG.fullmatch(line) or _TAG.fullmatch(CURLY_QUOTES.sub('"', line))
            if tag is None:
                raise NotationError(f'{shown(line)} is not a tag, such as [Light "Ann Lee"]')
            if turns:
                raise NotationError("tags must come before the first turn; a file holds one game")
            key, value = map(_value, tag.groups())
            own = _OUR_TAG.fullmatch(key)
            add_tag(ours if own else tags, own[1].lower() if own else key, value)
        except UrError as error:
            raise located(error, f"line {number}") from None
    return tags, ours, turns


def _tokens(turns: list[tuple[int, str]]) -> Iterator[tuple[int, re.Match[str]]]:
    return ((number, token) for number, line in turns for token in _TOKEN.finditer(line))


def _replay(game: Record, turns: list[tuple[int, str]], ours: dict[str, str]) -> bool:
    """Plays the turns into `game`, and says whether they end with the mark of a game that is over."""

    def take_note() -> None:
        if ours and not game.over:
            game.note = ours.get(f"note.{len(game._plies) + 1}", "")

    side, stopped, turn = LIGHT, False, 0
    take_note()
    for number, token in _tokens(turns):
        try:
            if stopped:
                raise NotationError("nothing may follow the # that ends the game; a file holds one game")
            if token["over"]:
                stopped = True
            elif token["turn"]:
                side, before, turn = LIGHT, turn, int(token["turn"].rstrip(" ."))
                if turn == 1 < before:
                    raise NotationError("the turns start again from 1, but a file holds one game")
            elif token["slash"]:
                side = DARK
            elif token["roll"] or token["src"]:
                _act(game, side, token)
                take_note()
            else:
                raise NotationError(f"{shown(token[0])} is not an action, such as A@A2, B2B5x, A7A+ or 0 --")
        except UrError as error:
            raise located(error, f"line {number}, ply {len(game._plies) + 1}") from None
    return stopped


def _act(game: Record, side: Side, token: re.Match[str]) -> None:
    if game.state.roll is not None:  # Only the last roll may go without its move: this raises, and says why.
        game.play(PASS)
    check_turn(game, side)
    if token["roll"]:
        game.roll(int(token["roll"]))
        if game.state.legal_moves() == (PASS,):
            game.play(PASS)
        return
    variant, action = game.variant, token["src"] + token["dst"]
    source = next(
        (square for square in game.state.pieces(side) if _place(variant, side, square) == token["src"]),
        None,
    )
    if source is None:
        raise IllegalMoveError(f"{action} is illegal: {side} has no piece at {token['src']}")
    reach = range(source + 1, min(source + len(variant.roll_chances) - 1, variant.length + 1) + 1)
    target = next((square for square in reach if _place(variant, side, square) == token["dst"]), None)
    if target is None:
        raise IllegalMoveError(f"{action} is illegal: no roll takes {side} from {token['src']} to {token['dst']}")
    game.roll(target - source)
    move = game.state.parse_move(f"{source}-{target}")
    if move.capture != bool(token["capture"]):
        raise IllegalMoveError(f"{action} captures, but has no x" if move.capture else f"{action}x captures nothing")
    if token["star"] and target not in variant.rosettes:
        raise IllegalMoveError(f"{action} * does not land on a rosette")
    game.play(move)


def _check_piece_count(game: Record, turns: list[tuple[int, str]]) -> None:
    """A game won with fewer pieces may replay legally with more, and would then pass for an abandoned one."""
    if not game.plies or game.plies[-1].move.dst <= game.variant.length or not usual_start(game, game.start.turn):
        return
    fewer = game.variant.replace(pieces=game.state.home(game.plies[-1].state.turn))
    trial = Record(start=State(fewer, turn=game.start.turn))
    try:
        _replay(trial, turns, {})
    except UrError:
        return
    if trial.over:
        raise IllegalMoveError(f"the game ends with pieces still to play, but it is a whole game of {fewer}")
