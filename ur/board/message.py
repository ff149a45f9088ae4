"""A message from a page, whose fields are checked as they are read."""

from collections.abc import Callable
from typing import Any

from ..errors import UrError
from ..records.fair_dice import DIGEST
from ..rules import Side, State, Variant, as_side
from ..rules.as_json import Json as Json
from ..support.checks import checked_text, integer, shown
from ..support.text import parsed_json

_LONGEST_TEXT = 1000


class Caller:
    """Whoever waits for the answer to a slow request. A host overrides what it can support."""

    def progress(self, done: float) -> None:
        """Takes the fraction done."""

    def on_cancel(self, stop: Callable[[], object]) -> None:
        """Arranges for `stop` to be called, from any thread, once the answer is not wanted."""


class Message:
    caller = Caller()

    def __init__(self, fields: object) -> None:
        if not isinstance(fields, dict):
            raise UrError(f"expected a JSON object, not {shown(fields)}")
        self._fields = fields

    @staticmethod
    def parse(text: str) -> "Message":
        return Message(parsed_json(text))

    def has(self, name: str) -> bool:
        return self._fields.get(name) is not None

    def integer(self, name: str, low: int = 0, high: int = 2**53) -> int:
        return integer(self._fields.get(name), name, low, high)

    def text(self, name: str, longest: int = _LONGEST_TEXT) -> str:
        value = checked_text(self._fields.get(name), name)
        if len(value) > longest:
            raise UrError(f"{name} may have at most {longest} characters, not {len(value)}")
        return value.encode(errors="replace").decode()  # JSON allows halves of surrogate pairs, and UTF-8 does not.

    def digest(self, name: str) -> str:
        value = self.text(name)
        if not DIGEST.fullmatch(value):
            raise UrError(f"{name} must be 64 hexadecimal digits in lower case")
        return value

    def list(self, name: str, longest: int) -> list[Any]:
        value = self._fields.get(name)
        if not isinstance(value, list):
            raise UrError(f"{name} must be a list, not {shown(value)}")
        if len(value) > longest:
            raise UrError(f"{name} may hold at most {longest} items, not {len(value)}")
        return value

    def part(self, name: str) -> "Message":
        return Message(self._fields.get(name))

    def side(self, name: str) -> Side:
        return as_side(self.text(name))

    def variant(self) -> Variant:
        return Variant.named(self.text("variant"))

    def position(self, name: str = "position") -> State:
        return State.parse(self.text(name))
