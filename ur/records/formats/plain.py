"""Our own record: a header, `name: value` lines, one line a ply, and the result.

A comment is kept with its place: the name of the line that it stands above, or the number of plies before it.
"""

import itertools
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ...errors import IllegalMoveError, NotationError, UrError
from ...rules import DARK, LIGHT, PASS, Move, State, Variant
from ...rules.notation import MAX_TEXT, MOVE_PATTERN
from ...support.checks import shown
from ...support.text import as_typed, without_controls
from ..record import Record, read_position, tag_name
from ._replay import add_tag, begin, check_turn, lines, located, set_result, usual_start

VERSION = 1
HEADER = f"ur record {VERSION}"

_RESERVED = ("variant", "start", "result")
_NAME = r"[^\W\d][\w .-]*+"
_QUOTED = r'"(?:[^"\\]++|\\.)*+"'
_FIELD = re.compile(rf"(?!(?:light|dark|l|d)\s++[0-9])({_NAME}|{_QUOTED})\s*+:(.*)", re.IGNORECASE | re.DOTALL)
_PLY = re.compile(r"(?:[0-9]{1,9} ?[.)] ?)?(?:(light|dark|l|d)\b:? ?)?(?:([0-9]{1,2})(?:(?: ?: ?| )(.*))?)?")
_HEADER = re.compile(r"ur record ([0-9]{1,9})")
_WRITTEN_PLY = re.compile(r"[0-9]+\. (?:light|dark) [0-9] (?:pass|[0-9]+-[0-9]+[x*]*)")
_PLY_OF_A_SIDE = re.compile(rf"[0-9]|[0-9]{{1,2}}(?:-[0-9]{{1,2}}|(?: ?: ?| )(?:pass|--|{MOVE_PATTERN}))")
_PLY_OF_ANYONE = re.compile(r"[0-4] (?:pass|[abc]?[0-9]{1,2}[-x][abc]?[0-9]{1,2}[x*]*)")


def write(game: Record) -> str:
    """The record of `game`."""
    rows: list[tuple[str | int, str]] = [("header", HEADER), ("variant", f"variant: {game.variant}")]
    if not usual_start(game):
        rows.append(("start", f"start: {game.start.notation()}"))
    for key, value in game.tags.items():
        bare = re.fullmatch(r"[^\W\d][\w.-]*", key) and key.lower() not in _RESERVED
        text = _quoted(value) if _like_a_ply(key, value) else _written(value)
        rows.append((f"tag {key}", f"{key if bare else _quoted(key)}: {text}"))
    rows.append(("gap", ""))
    for before, (state, move, note) in enumerate(game.plies):
        marks = ("x" if move.capture else "") + ("*" if move.extra_roll else "")
        rows.append((before, _noted(_row(before + 1, state, move) + marks, note)))
    if game.state.roll is not None or game.note:
        rows.append((len(game.plies), _noted(_row(len(game.plies) + 1, game.state), game.note)))
    rows.append(("after plies", ""))
    if game.over:
        rows.append(("result", _noted(f"result: {game.result}", game.ending.note if game.ending else "")))
    return "\n".join(_with_comments([*rows, ("end", "")], game._comments)).rstrip() + "\n"


def _with_comments(rows: list[tuple[str | int, str]], comments: list[tuple[str | int, str]]) -> Iterator[str]:
    """The lines, each after its comments. Those whose line is gone come after the tags, or after the plies."""
    places, above = {place for place, _ in rows}, defaultdict(list)
    for place, comment in comments:
        if place not in places:
            place = "after plies" if isinstance(place, int) or place == "result" else "gap"
        above[place].append(comment)
    for place, row in rows:
        yield from above[place]
        yield row


def _row(number: int, state: State, move: Move | None = None) -> str:
    """As much of a ply as has happened."""
    roll = "" if state.roll is None else state.roll
    return f"{number}. {state.turn!s:<5} {roll} {move or ''}".rstrip()


def _words(line: str) -> str:
    """What comes before any note, in lower case and with single spaces."""
    return " ".join(line.partition("#")[0].lower().split())


def _like_a_ply(key: str, text: str) -> bool:
    """Whether the tag `key: text` could be a ply typed with a colon. The reader takes such text only in quotes."""
    pattern = _PLY_OF_A_SIDE if key.lower() in ("light", "dark", "l", "d") else _PLY_OF_ANYONE
    return pattern.fullmatch(_words(text)) is not None


def _noted(row: str, note: str) -> str:
    return f"{row}  # {_written(note)}" if note else row


def _written(text: str) -> str:
    """`text` bare if it would read back the same, and otherwise as a JSON string."""
    return text if text and text.isprintable() and text[0] != '"' and text == " ".join(text.split()) else _quoted(text)


def _quoted(text: str) -> str:
    return "".join(
        letter if letter.isprintable() else json.dumps(letter)[1:-1] for letter in json.dumps(text, ensure_ascii=False)
    )


def _value(text: str) -> str:
    text = text.strip()
    if not re.fullmatch(_QUOTED, text):
        return " ".join(text.split())
    try:
        return str(json.loads(text, strict=False))
    except ValueError:
        raise NotationError(f"{shown(text)} has a bad escape: within quotes, write a backslash twice") from None


def read(text: str, rules: Variant | None, first: State | None, most_plies: int | None) -> Record:
    """The game in `text`, which must agree with any `rules` and `first` position that the caller gives."""
    reader = _Reader(rules, first, most_plies)
    _check_header(next(_rows(text))[1])
    rows, open_line = lines(text), _open_line(text)
    for number, line in rows:
        try:
            if number == open_line:
                _refuse_cut(reader.game(), line)
            reader.take(line)
        except UrError as error:
            _refuse_second_header(itertools.chain([(number, line)], rows))
            raise located(error, f"line {number}") from None
    return reader.finish()


def _rows(text: str) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in lines(text) if not line.startswith("#"))


def _open_line(text: str) -> int | None:
    """The number of the last line, if it starts a ply, lacks its line end, and follows what `write` would have put."""
    if not re.match(r"[0-9]", text[max(text.rfind("\n"), text.rfind("\r")) + 1 :]):
        return None
    _, *earlier, (last, _) = _rows(text)
    plies = [line for _, line in earlier if not _FIELD.fullmatch(line)]
    if not plies:
        return last if earlier and earlier[-1][0] == last - 2 else None  # A blank line comes before the first ply.
    return last if all(_WRITTEN_PLY.fullmatch(_words(line)) for line in plies) else None


def _refuse_cut(game: Record, line: str) -> None:
    """Refuses the mere beginning of a ply as `write` puts it, which could pass for another: 11-12 begins with 1."""
    if game.over or "#" in line:
        return
    number, states = len(game.plies) + 1, map(game.state.with_roll, game.variant._rolls)
    whole = [_words(_row(number, state, move)) for state in states for move in (None, *state.legal_moves())]
    if _words(line) not in whole and any(row.startswith(_words(line)) for row in whole):
        raise NotationError(f"the record is cut short in {shown(line)}: finish that line, or delete it")


def _refuse_second_header(rows: Iterable[tuple[int, str]]) -> None:
    for number, line in rows:
        if _HEADER.fullmatch(_words(line)):
            raise NotationError(f"line {number}: a second record starts here, but a file holds one game") from None


def _check_header(line: str) -> None:
    match = _HEADER.fullmatch(_words(line))
    if match is None:
        raise NotationError(f"the first line must be '{HEADER}', not {shown(line)}")
    if int(match[1]) != VERSION:
        raise NotationError(f"this record has version {match[1]}, and this release reads {VERSION}: upgrade ur")


class _Reader:
    """Takes the lines one at a time. The game begins at the first ply."""

    def __init__(self, rules: Variant | None, first: State | None, most_plies: int | None) -> None:
        self._given, self._most_plies = (rules, first), most_plies
        self._variant: Variant | None = None
        self._start: State | None = None
        self._tags: dict[str, str] = {}
        self._game: Record | None = None
        self._opened = self._closed = False
        self._plies = 0  # The lines of plies so far.
        self._comments: list[tuple[str | int, str]] = []
        self._unplaced: list[str] = []

    def game(self) -> Record:
        if self._game is None:
            if not any((self._variant, self._start, *self._given)):
                raise NotationError("the record does not give its rules: add a line such as 'variant: finkel'")
            self._game = begin(self._variant, self._start, self._tags, *self._given, self._most_plies)
        return self._game

    def finish(self) -> Record:
        self._place("end" if self._closed else self._plies)
        self.game()._comments = self._comments
        return self.game()

    def _place(self, place: str | int, line: str = "") -> None:
        """Gives a place to the comments just read, and to any at the end of `line`."""
        if "#" in line:
            self._unplaced.append(line[line.index("#") :])
        for comment in self._unplaced:
            self._comments.append((place, "\t".join(map(without_controls, comment.split("\t")))))
        self._unplaced.clear()

    def take(self, line: str) -> None:
        if line.startswith("#"):
            self._unplaced.append(line)
            return
        if not self._opened:
            self._place("header", line)
            self._opened = True
            return
        if self._closed:
            raise NotationError("nothing may follow the result; a file holds one game")
        field = _FIELD.fullmatch(line)
        if field is None:
            _replay(self.game(), line)
            self._place(self._plies)
            self._plies += 1
            return
        name, (words, _, note) = field[1].strip().lower(), field[2].partition("#")
        if name == "result":
            set_result(self.game(), words, _value(note))
            self._place(name, "" if self.game().ending else line)  # An early ending holds it as its note.
            self._closed = True
        elif _like_a_ply(name, field[2]):
            raise NotationError(
                f"{shown(line)} looks like a ply: drop the colon, as in 'light 2 0-2'. "
                "If it is a name or a tag, put its text in double quotes"
            )
        elif self._game is not None:
            raise NotationError(f"the tag {shown(field[1])} must come before the first ply")
        elif name == "variant" and self._variant is None:
            self._variant = Variant.named(as_typed(words).strip())
            self._place(name, line)
        elif name == "start" and self._start is None:
            self._start = read_position(words, self._variant or self._given[0])
            self._place(name, line)
        elif name in _RESERVED:
            raise NotationError(f"the {name} is given twice; a file holds one game")
        else:
            add_tag(self._tags, _value(field[1]), _value(field[2]))
            self._place(f"tag {tag_name(_value(field[1]))}")


def _replay(game: Record, line: str) -> None:
    words, _, note = line.partition("#")
    words = " ".join(words.lower().split())
    match = _PLY.fullmatch(words) if len(words) <= MAX_TEXT else None
    if match is None or not (match[1] or match[2]):
        raise NotationError(f"{shown(line)} is neither a ply, such as '1. light 2 0-2', nor a tag, such as 'Dark: Bo'")
    side, roll, move = match.groups()
    if game.state.roll is not None:  # The ply before gave no move, which is enough for a pass.
        if game.state.legal_moves() != (PASS,):
            raise IllegalMoveError(f"the ply before this lacks the move for {game.state.turn}'s {game.state.roll}")
        game.play(PASS)
    if side:
        check_turn(game, LIGHT if side[0] == "l" else DARK)
    if note:
        game.note = _value(note)
    if roll:
        game.roll(int(roll))
    if move:
        game.play(move)
