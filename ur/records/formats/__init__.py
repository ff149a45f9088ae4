"""Record files: telling the formats apart, and the limit that they share. Each format has `read` and `write`."""

import os
import re
from collections.abc import Callable

from ...errors import FormatError, NotationError, UrError
from ...rules import State, Variant
from ...support.checks import one_of, shown
from ...support.files import StrPath, refuse_misnamed, write_text
from ...support.text import as_typed, decoded, printable, without_marks
from ..record import Record, starting_state
from . import _rgn, _royalur_json, plain
from ._replay import TooLongError as TooLongError
from ._replay import located

MAX_BYTES = 10_000_000

_WRITERS = {"ur": plain.write, "json": _royalur_json.write, "rgn": _rgn.write}
_OURS = re.compile(r"\s*+(?:#[^\r\n]*+\s*+)*+ur\s++record\b", re.IGNORECASE)
_RGN = re.compile(r"\s*+(?:\[\s*+[\w\"“„«]|/(?![/*])|1\s*+\.\s*+(?:[abc][@0-9]|[0-6]\s*+-))", re.IGNORECASE)
_JSON_LIST = re.compile(r'\s*+\[\s*+(?:"[^"]*+"|[\w.]++)\s*+[,\]]')


def load(path: StrPath, variant: Variant | str | None, start: State | str | None) -> Record:
    """As `Game.load`."""
    with open(_checked_path(path), "rb") as file:
        data = file.read(MAX_BYTES + 1)
    try:
        return loads(data, variant, start)
    except UrError as error:
        raise located(error, printable(os.fsdecode(path))) from None


def loads(
    text: str | bytes, variant: Variant | str | None, start: State | str | None, most_plies: int | None = None
) -> Record:
    """As `Game.loads`. Past `most_plies`, it stops with a `TooLongError`."""
    if not isinstance(text, str | bytes):
        raise NotationError(f"a record must be text or bytes, not {shown(text)}; Game.load(path) reads a file")
    if _too_long(text):
        raise NotationError(f"a record is at most {MAX_BYTES // 10**6} MB, and this is longer")
    if isinstance(text, bytes):
        _reader(_unwrapped(decoded(text, "replace")))  # A picture is no record, whatever encoding it is saved in.
        text = decoded(text)
    text = _unwrapped(text)
    rules = None if variant is None else Variant.named(variant)
    first = None if start is None else starting_state(rules, start).without_roll()
    return _reader(text)(text, rules, first, most_plies)


def is_rgn(data: bytes) -> bool:
    """Whether a record is in the one format that need not name its rules."""
    return _reader(_unwrapped(decoded(data, "replace"))) is _rgn.read


def _unwrapped(text: str) -> str:
    """`text` without byte-order marks, or the fence that it has if it was pasted from a chat."""
    text = without_marks(text)
    if text.lstrip().startswith("```"):
        return re.sub(r"```\w*", "", text.rstrip().removesuffix("```"), count=1)
    return text


def _reader(text: str) -> Callable[[str, Variant | None, State | None, int | None], Record]:
    if _OURS.match(text):
        return plain.read
    if text.lstrip().startswith("{"):
        return _royalur_json.read
    if _RGN.match(as_typed(text)) and not _JSON_LIST.match(text):
        return _rgn.read
    if not text.strip():
        raise NotationError("the record is empty")
    start = text.lstrip()[:40]
    if "\ufffd" in printable(start):
        raise NotationError("this is not a game record: a record is UTF-8 text, and this is another kind of file")
    raise FormatError(
        f"this is not a game record: ours starts with the line '{plain.HEADER}', RoyalUr's JSON with {{, "
        f"and its RGN with a [tag] or turn 1, but this starts {shown(start)}"
    )


def dumps(game: Record, format: str) -> str:
    """As `Game.dumps`."""
    text = _WRITERS[one_of(format, "record format", _WRITERS)](game)
    if _too_long(text):
        raise UrError(f"this record would be over {MAX_BYTES // 10**6} MB, and so could not be loaded again")
    return text


def save(game: Record, path: StrPath, format: str | None) -> None:
    """As `Game.save`."""
    suffix = os.path.splitext(_checked_path(path))[1][1:].lower()
    format = one_of(format, "record format", _WRITERS) if format is not None else suffix if suffix in _WRITERS else "ur"
    refuse_misnamed(path, "a game record", f".{format}", ".txt", *(f".{name}" for name in _WRITERS))
    write_text(path, dumps(game, format))


def _too_long(text: str | bytes) -> bool:
    return len(text) > MAX_BYTES or (isinstance(text, str) and len(text.encode(errors="replace")) > MAX_BYTES)


def _checked_path(path: StrPath) -> str:
    if not isinstance(path, str | os.PathLike) or "\0" in os.fsdecode(path):
        raise UrError(f"expected a file's path, not {shown(path)}; loads() and dumps() work with the text itself")
    return os.fsdecode(path)
