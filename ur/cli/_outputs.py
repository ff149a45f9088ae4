"""The kinds of file that commands write. Each may replace only its like."""

import os
import re
from typing import NamedTuple

from ..errors import UrError
from ..support.files import StrPath, check_writable

_HEAD_BYTES = 4096


class FileKind(NamedTuple):
    """What a kind is called, and a pattern for how its files begin."""

    name: str
    start: bytes


TABLE = FileKind("a table", rb"UR-TABLE|RGU\0")
NETWORK = FileKind("a network", rb"URNET ")
PAGE = FileKind("a web page", rb"(?i)<!doctype html")
DEPTHS = FileKind("a comparison of depths", rb'(?s)evaluator,depth,|\{\s*"version":.*"rows":')
PLOT = FileKind("a plot", rb"(?s)\x89PNG|%PDF|(?:<\?xml.*)?<svg")


def check_output(path: StrPath, kind: FileKind) -> None:
    """Refuses, before a long wait, a place that cannot be saved to or that holds a file of another kind."""
    check_writable(path)
    if os.path.isfile(path):
        with open(path, "rb") as file:
            head = file.read(_HEAD_BYTES)
        if head and not re.match(kind.start, head):
            raise UrError(f"this would overwrite {os.fspath(path)}, which is not {kind.name}: choose another name")
