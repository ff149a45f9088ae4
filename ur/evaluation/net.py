"""The learned evaluator, and its files.

A file is a line with `URNET`, the version and the CRC-32 of the rest; a line of JSON with the rules, the windows and
how it was trained; and a zlib stream of the heads' floats, the low byte of each row weight, each high byte, and any
proven margins. docs/formats.md has the details.
"""

import functools
import io
import itertools
import json
import os
import struct
import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..errors import UrError
from ..rules import Variant
from ..support.checks import checked_path, shown
from ..support.files import StrPath, atomic_write, refuse_misnamed
from ..support.naming import public
from . import compiled
from .evaluator import Evaluator
from .windows import WINDOWS, Layout, layout

SUFFIX = ".urnet"
VERSION = 4
WIDTH = 64
UNITS = 8
MAX_BYTES = 10_000_000
ARITHMETIC = 1
"""Raise this with any change to the last bit of a search's values. Margins that another proved are then ignored."""

_MAGIC = b"URNET "
_MAX_HEADER = 4096
_MAX_FLOAT = 1e6  # With these at most, no sum in a head overflows.
_HEAD_FLOATS = {1: 16 * (16 + 3)} | dict.fromkeys([2, 3, 4], UNITS * (UNITS + 3))  # by version


class Span(NamedTuple):
    """What a table of margins serves: a screening of this depth, for searches from depth `first` to `last`."""

    screen: int
    first: int
    last: int


_POSSIBLE_SPANS = {
    (screen, first, last) for screen in range(1, 5) for last in range(10) for first in range(screen + 1, last + 1)
}


@public()
class Net(Evaluator):
    """A trained network for one variant, to pass as `evaluator=`. It usually comes from `ur.train` or `Net.load`.

    Parameters
    ----------
    data : bytes
        The content of a `.urnet` file.

    Raises
    ------
    UrError
        If the data is damaged, of a later format, or larger than 10 MB; and when it is used with other rules.

    Examples
    --------
    >>> ur.train("finkel,pieces=2", decisions=10_000).save("two.urnet")
    >>> net = ur.Net.load("two.urnet")
    >>> ur.best_move(ur.State(net.variant, light=[2, 6], dark=[7], roll=1), evaluator=net)
    ur.Move(6, 7, capture=True)
    """

    __slots__ = ("__name__", "_compiled", "_data", "_from_self_play", "_variant")

    def __init__(self, data: bytes) -> None:
        if not isinstance(data, bytes):
            raise UrError(f"a Net is made from a file's bytes, not {shown(data)}: use Net.load or ur.train")
        version, header, shape, (floats, low, high, *tables) = _parsed(data)
        self._data, self._variant = data, Variant.named(header["variant"])
        self._from_self_play = bool(header.get("self_play"))  # Otherwise a solution taught it.
        heads = struct.unpack(f"<{len(floats) // 4}f", floats)
        if not all(abs(weight) <= _MAX_FLOAT for weight in heads):
            raise UrError("the network has a weight that is out of range")
        margins = b""
        if tables and header["margins"]["arithmetic"] == ARITHMETIC:
            margins = b"".join(bytes(span) + table for span, table in zip(_spans(header), tables, strict=True))
        native = struct.pack(f"{len(heads)}f", *heads)
        self._compiled = compiled.for_net(self._variant, version, shape.shares, native, low, high, margins)

    @staticmethod
    def load(path: StrPath) -> "Net":
        """Return the network in the file at `path`, which `save` or `ur train` wrote."""
        with open(checked_path(path), "rb") as file:
            data = file.read(MAX_BYTES + 1)
        try:
            return Net(data)
        except UrError as error:
            raise UrError(f"{os.fspath(path)}: {error}") from None

    def save(self, path: StrPath) -> None:
        """Write the network to `path`, atomically. The usual suffix is `.urnet`, and another format's is refused."""
        refuse_misnamed(checked_path(path), "a binary network", SUFFIX)
        with atomic_write(path) as file:
            file.write(self._data)

    @property
    def variant(self) -> Variant:
        """The rules that it was trained for."""
        return self._variant

    def compiled_for(self, variant: Variant) -> compiled.CompiledEvaluator:
        if variant is not self._variant:
            raise UrError(f"this network was trained for {self._variant}, not for {variant}")
        return self._compiled

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Net) and self._data == other._data

    def __hash__(self) -> int:
        return hash(self._data)

    def __reduce__(self) -> tuple[Any, ...]:
        return Net, (self._data,)

    def __repr__(self) -> str:
        return f"<ur.Net for {self._variant}>"


@functools.cache
def shipped(variant: Variant) -> Net:
    """The network that comes with the package for a preset."""
    return Net.load(os.path.join(os.path.dirname(__file__), "weights", variant.name + SUFFIX))


def assembled(header: dict[str, Any], *parts: bytes) -> Net:
    """A new network from the parts of its body. `header` names the `variant`, the `windows` and the `head`."""
    # The only repeats are the zeros of rows that no position picks.
    packer = zlib.compressobj(strategy=zlib.Z_RLE)
    packed = [packer.compress(part) + packer.flush(zlib.Z_FULL_FLUSH) for part in parts]
    rest = b"".join([json.dumps(header).encode(), b"\n", *packed, packer.flush()])
    return Net(_first_line(VERSION, rest) + b"\n" + rest)


def with_margins(net: Net, tables: Mapping[Span, bytes]) -> Net:
    """`net` with these tables of margins in place of its own. Each has a byte for each row."""
    _, header, _, parts = _parsed(net._data)
    margins = {"spans": list(tables), "arithmetic": ARITHMETIC}
    return assembled(header | {"margins": margins}, *parts[:3], *tables.values())


def row_count(net: Net) -> int:
    """The rows of the network's weights."""
    return _parsed(net._data)[2].starts[-1]


def check_can_hold_margins(net: Net) -> None:
    """Refuses a network whose head only the first format describes."""
    if _unsealed(net._data)[0] == 1:
        raise UrError("a network of format version 1 cannot hold margins: make a new one with `ur train`")


def _parsed(data: bytes) -> tuple[int, dict[str, Any], Layout, list[bytes]]:
    """A file's version, its header, its layout, and the parts of its body: three of weights, then any margins."""
    version, rest = _unsealed(data)
    line, _, packed = rest.partition(b"\n")
    header = _header(line, version)
    shape = layout(Variant.named(header["variant"]), header["windows"], header["head"])
    rows = shape.starts[-1]
    sizes = 4 * shape.heads * _HEAD_FLOATS[version], rows * WIDTH, rows * WIDTH, *(rows for _ in _spans(header))
    body = io.BytesIO(_inflated(packed, sum(sizes)))
    return version, header, shape, [body.read(size) for size in sizes]


def _first_line(version: int, rest: bytes) -> bytes:
    return b"%s%d %08x" % (_MAGIC, version, zlib.crc32(rest))


def _unsealed(data: bytes) -> tuple[int, bytes]:
    """The version, and what follows the first line."""
    if not data.startswith(_MAGIC):
        raise UrError("this is not a network that `ur train` made")
    if len(data) > MAX_BYTES:
        raise UrError(f"a network has at most {MAX_BYTES:,} bytes")
    first, _, rest = data.partition(b"\n")
    digits = first[len(_MAGIC) :].partition(b" ")[0][:9]
    version = int(digits) if digits.isdigit() else VERSION
    if version > VERSION:
        raise UrError(f"the network has format version {version}, and this ur reads up to {VERSION}: upgrade ur")
    if version not in _HEAD_FLOATS or first != _first_line(version, rest):
        raise UrError("the network is damaged or cut short")
    return version, rest


def _header(line: bytes, version: int) -> dict[str, Any]:
    """The checked header. `windows` pick the rows and `head` the head, of which version 1 has only one."""
    try:
        header: dict[str, Any] = json.loads(line[:_MAX_HEADER]) | ({"head": ""} if version == 1 else {})
        texts = [header["head"], *header["windows"]]
        if version == 3 and "margins" in header:  # It always has these two tables.
            header["margins"]["spans"] = [(screen, screen + 1, header["margins"]["depth"]) for screen in (1, 3)]
        spans = _spans(header)
        numbers = [header["margins"]["arithmetic"], *itertools.chain(*spans)] if "margins" in header else []
        sound = "variant" in header and len(texts) == 1 + WINDOWS and all(isinstance(text, str) for text in texts)
        if sound and all(type(number) is int for number in numbers) and _POSSIBLE_SPANS.issuperset(spans):
            return header
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    raise UrError("the network's header is damaged")


def _spans(header: dict[str, Any]) -> list[Span]:
    return [Span(*span) for span in header["margins"]["spans"]] if "margins" in header else []


def _inflated(packed: bytes, size: int) -> bytes:
    unpacker = zlib.decompressobj()
    try:
        body = unpacker.decompress(packed, size + 1)
    except zlib.error:
        body = b""
    if len(body) != size or not unpacker.eof or unpacker.unused_data:
        raise UrError("the network's weights do not fit its header")
    return body
