"""Reading text and JSON that came from outside, showing it safely, and counting in words."""

import itertools
import json
import re
import shlex
import sys
from typing import Any

from ..errors import FormatError, NotationError

MAX_NESTING = 32
CURLY_QUOTES = re.compile("[“”„«»]")
CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")

_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_MARKS = re.compile("^\ufeff+", re.MULTILINE)
_DASHES = dict.fromkeys([*range(0x2010, 0x2016), ord("\N{MINUS SIGN}")], "-") | {ord("→"): "->"}


def decoded(data: bytes, errors: str = "strict") -> str:
    """The text in UTF-8, UTF-16 or UTF-32 bytes, with or without a byte-order mark."""
    encoding = json.detect_encoding(data)
    try:
        return data.decode(encoding, errors)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise NotationError(f"line {line} is not {encoding.upper()} text: save it as UTF-8") from None


def without_marks(text: str) -> str:
    """`text` without the byte-order mark that starts a file, or each of several that were joined."""
    return _MARKS.sub("", text)


def as_typed(text: str) -> str:
    """`text` with the dashes and arrows that a word processor put in changed back."""
    return text if text.isascii() else text.translate(_DASHES)


def parsed_json(text: str) -> Any:
    """The value that `text` holds, where 3.0 is 3. Deep nesting is refused before the parser can run out of stack."""
    brackets = _JSON_STRING.sub("", text).encode(errors="replace").translate(None, _NOT_BRACKETS)
    if any(depth > MAX_NESTING for depth in itertools.accumulate(1 if mark in b"[{" else -1 for mark in brackets)):
        raise FormatError(f"the JSON is nested more than {MAX_NESTING} deep")
    try:
        return json.loads(text, parse_float=_number)
    except json.JSONDecodeError as error:
        hint = '; write its curly quotes as "' if CURLY_QUOTES.match(text, error.pos) else ""
        raise FormatError(f"not valid JSON: {error}{hint}") from None
    except ValueError:
        raise FormatError("the JSON holds a number with too many digits") from None


def _number(text: str) -> int | float:
    number = float(text)
    return int(number) if number.is_integer() and abs(number) <= 2**53 else number


def printable(text: str) -> str:
    """`text` on one line, without the characters that would command a terminal or reorder what follows."""
    return without_controls(" ".join(text.split()))


def without_controls(text: str) -> str:
    """As `printable`, but spaces stay as they are, as in a file's name."""
    return CONTROLS.sub("\ufffd", text)


def as_argument(name: object) -> str:
    """`name` as one word of a command that we suggest: for a POSIX shell, or on Windows for PowerShell and cmd."""
    text = str(name)
    if sys.platform != "win32":
        return without_controls(shlex.quote(text))
    plain = re.fullmatch(r"[\w\\/:.+-]+", text)
    return text if plain else '"' + re.sub('[$`"“”„]', r"`\g<0>", without_controls(text)) + '"'


def plural(count: int, noun: str, nouns: str | None = None) -> str:
    """A count with its noun, as in "1 game" and "1,200 games". Give `nouns` if the plural is not `noun` with an s."""
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {nouns or noun + 's'}"
