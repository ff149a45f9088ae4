"""Reading the record that a command is given."""

import sys

from ..records import Game
from ..records.formats import MAX_BYTES
from ..rules import Variant


def load_game(file: str, variant: Variant | None = None, start: str | None = None) -> Game:
    """As `Game.load`, where a `file` of - is standard input."""
    if file == "-":
        return Game.loads(sys.stdin.buffer.read(MAX_BYTES + 1), variant, start=start)
    return Game.load(file, variant, start=start)
