"""The learned evaluator, and its files.

A file is a line with `URNET`, the version and the CRC-32 of the rest; a line of JSON with the rules, the windows and
how it was trained; and a zlib stream of the heads' floats, the low byte of each row weight, and then each high byte.
"""

import functools
import json
import os
import struct
import zlib
from typing import Any

from ..errors import UrError
from ..rules import Variant
from ..support.checks import checked_path, shown
from ..support.files import StrPath, atomic_write
from ..support.naming import public
from . import compiled
from .evaluator import Evaluator
from .windows import WINDOWS, layout

SUFFIX = ".urnet"
VERSION = 2
WIDTH = 64
UNITS = 8
MAX_BYTES = 10_000_000

_MAGIC = b"URNET "
_MAX_HEADER = 4096
_MAX_FLOAT = 1e6  # With these at most, no sum in a head overflows.
_HEAD_FLOATS = {1: 16 * (16 + 3), 2: UNITS * (UNITS + 3)}  # by version


@public()
class Net(Evaluator):
    """A trained network for one variant, to pass as `evaluator=`. It comes from `ur.train` or `Net.load`."""

    __slots__ = ("_compiled", "_data", "_variant")

    def __init__(self, data: bytes) -> None:
        """Reads the bytes of a file."""
        if not isinstance(data, bytes):
            raise UrError(f"a Net is made from a file's bytes, not {shown(data)}: use Net.load or ur.train")
        version, rest = _unsealed(data)
        line, _, packed = rest.partition(b"\n")
        self._variant, windows, head = _header(line, version)
        starts, heads, shares = layout(self._variant, windows, head)
        count, weights = heads * _HEAD_FLOATS[version], starts[-1] * WIDTH
        body = _inflated(packed, 4 * count + 2 * weights)
        floats = struct.unpack_from(f"<{count}f", body)
        if not all(abs(weight) <= _MAX_FLOAT for weight in floats):
            raise UrError("the network has a weight that is out of range")
        low, high = body[4 * count : -weights], body[-weights:]
        self._compiled = compiled.for_net(self._variant, version, shares, struct.pack(f"{count}f", *floats), low, high)
        self._data = data

    @staticmethod
    def load(path: StrPath) -> "Net":
        """The network in a file that `save` or `ur train` wrote."""
        with open(checked_path(path), "rb") as file:
            data = file.read(MAX_BYTES + 1)
        try:
            return Net(data)
        except UrError as error:
            raise UrError(f"{os.fspath(path)}: {error}") from None

    def save(self, path: StrPath) -> None:
        """Writes the network to `path`, atomically. The usual suffix is `.urnet`."""
        with atomic_write(checked_path(path)) as file:
            file.write(self._data)

    @property
    def variant(self) -> Variant:
        """The rules that it was trained for."""
        return self._variant

    def _compiled_for(self, variant: Variant) -> compiled.CompiledEvaluator:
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


def assembled(header: dict[str, Any], heads: list[float], low: bytes, high: bytes) -> Net:
    """A new network. `header` names the `variant`, the `windows` and the `head`."""
    # The only repeats are the zeros of rows that no position picks.
    packer, floats = zlib.compressobj(strategy=zlib.Z_RLE), struct.pack(f"<{len(heads)}f", *heads)
    parts = [packer.compress(part) + packer.flush(zlib.Z_FULL_FLUSH) for part in (floats, low, high)]
    rest = b"".join([json.dumps(header).encode(), b"\n", *parts, packer.flush()])
    return Net(_first_line(VERSION, rest) + b"\n" + rest)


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


def _header(line: bytes, version: int) -> tuple[Variant, list[str], str]:
    """The rules, the windows that pick rows, and the one that picks the head."""
    try:
        header = json.loads(line[:_MAX_HEADER])
        name, windows, head = header["variant"], [*header["windows"]], header["head"] if version > 1 else ""
    except (ValueError, LookupError, TypeError, RecursionError):
        windows = []
    if len(windows) != WINDOWS or not all(isinstance(window, str) for window in (*windows, head)):
        raise UrError("the network's header is damaged")
    return Variant.named(name), windows, head


def _inflated(packed: bytes, size: int) -> bytes:
    unpacker = zlib.decompressobj()
    try:
        body = unpacker.decompress(packed, size + 1)
    except zlib.error:
        body = b""
    if len(body) != size or not unpacker.eof or unpacker.unused_data:
        raise UrError("the network's weights do not fit its header")
    return body
