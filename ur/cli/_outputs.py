"""The kinds of file that commands write. Each may replace only its like."""

import os
import re
from typing import NamedTuple

from ..display.plots import CREATOR
from ..errors import UrError
from ..support.files import StrPath, check_writable, refuse_misnamed

_END_BYTES = 16384


class FileKind(NamedTuple):
    """What a kind is called, the suffixes that it may have, and a pattern for how the files that ur wrote begin."""

    name: str
    suffixes: tuple[str, ...]
    start: bytes


TABLE = FileKind("a table", (".urt", ".rgu"), rb"UR-TABLE|RGU\0")
NETWORK = FileKind("a network", (".urnet",), rb"URNET ")
CORRECTIONS = FileKind("a file of corrections", (".urfix",), rb"URFIX ")
PAGE = FileKind(
    "a page that ur wrote",
    (".html", ".htm"),
    rb"(?s)<!doctype html>.*default-src 'none'; style-src 'unsafe-inline'\">\s*<title>.*--serif:",
)
DEPTHS = FileKind(
    "a comparison of depths",
    (".json", ".csv"),
    rb"evaluator,depth,decisions,seconds,nodes,table_hits,"
    rb'|\{"version": \d+, "variant": "[^"]+", ("partial": \w+, )?"rows": \[\{"evaluator": ',
)
PLOT = FileKind("a plot that ur wrote", (".png", ".svg", ".pdf"), rb"(?s)(\x89PNG|%PDF|<\?xml).*" + CREATOR.encode())


def check_output(path: StrPath, kind: FileKind) -> None:
    """Refuses, before a long wait, a place that cannot be saved to, or holds or is named as a file of another kind."""
    check_writable(path)
    if os.path.isfile(path):
        with open(path, "rb") as file:
            head = file.read(_END_BYTES)
            file.seek(max(0, os.path.getsize(path) - _END_BYTES))
            tail = file.read()  # A PDF names its maker there.
        if head and not re.match(kind.start, head + tail):
            raise UrError(f"this would overwrite {os.fspath(path)}, which is not {kind.name}: choose another name")
    refuse_misnamed(path, kind.name, *kind.suffixes)
