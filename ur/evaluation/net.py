"""The learned evaluator, and its files.

A file is a line with `URNET`, the version and the CRC-32 of the rest; a line of JSON with the rules, the windows and
how it was trained; and a zlib stream of the layers' floats, the low byte of each row weight, and then each high byte.
"""

import functools
import json
import math
import os
import struct
import zlib
from typing import Any

from ..errors import UrError
from ..rules import Variant
from ..support.checks import checked_path, shown
from ..support.files import StrPath, atomic_write
from . import compiled
from .evaluator import Evaluator
from .windows import WINDOWS, numbering

SUFFIX = ".urnet"
VERSION = 1
WIDTH = 64
UNITS = 16
MAX_BYTES = 10_000_000

_MAGIC = b"URNET "
_MAX_HEADER = 4096
_MAX_FLOAT = 1e6  # With these at most, no sum in the layers overflows.
_LAYERS = struct.Struct(f"<{UNITS * (UNITS + 3)}f")


class Net(Evaluator):
    """A trained network for one variant, to pass as `evaluator=`. It comes from `ur.train` or `Net.load`."""

    __slots__ = ("_compiled", "_data", "_variant")

    def __init__(self, data: bytes) -> None:
        """Reads the bytes of a file."""
        if not isinstance(data, bytes):
            raise UrError(f"a Net is made from a file's bytes, not {shown(data)}: use Net.load or ur.train")
        self._variant, windows, packed = _split(data)
        rows = numbering(self._variant, windows)
        weights = rows.starts[-1] * WIDTH
        body = _inflated(packed, _LAYERS.size + 2 * weights)
        floats = _LAYERS.unpack_from(body)
        if not all(math.isfinite(weight) and abs(weight) <= _MAX_FLOAT for weight in floats):
            raise UrError("the network has a weight that is out of range")
        layers, planes = struct.pack(f"{len(floats)}f", *floats), body[_LAYERS.size :]
        self._compiled = compiled.for_net(self._variant, rows.shares, layers, planes[:weights], planes[weights:])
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


def assembled(header: dict[str, Any], layers: list[float], low: bytes, high: bytes) -> Net:
    """A new network. `header` names the `variant` and the `windows`."""
    # The only repeats are the zeros of rows that no position picks.
    packer = zlib.compressobj(strategy=zlib.Z_RLE)
    parts = [packer.compress(part) + packer.flush(zlib.Z_FULL_FLUSH) for part in (_LAYERS.pack(*layers), low, high)]
    rest = b"".join([json.dumps(header).encode(), b"\n", *parts, packer.flush()])
    return Net(_first_line(rest) + b"\n" + rest)


def _first_line(rest: bytes) -> bytes:
    return b"%s%d %08x" % (_MAGIC, VERSION, zlib.crc32(rest))


def _split(data: bytes) -> tuple[Variant, list[list[str]], bytes]:
    """The rules, the windows and the packed weights."""
    if not data.startswith(_MAGIC):
        raise UrError("this is not a network that `ur train` made")
    if len(data) > MAX_BYTES:
        raise UrError(f"a network has at most {MAX_BYTES:,} bytes")
    first, _, rest = data.partition(b"\n")
    version = first[len(_MAGIC) :].partition(b" ")[0][:9]
    if version.isdigit() and int(version) != VERSION:
        raise UrError(f"the network has format version {int(version)}, and this ur reads {VERSION}: upgrade ur")
    if first != _first_line(rest):
        raise UrError("the network is damaged or cut short")
    line, _, packed = rest.partition(b"\n")
    try:
        header = json.loads(line[:_MAX_HEADER])
        name, windows = header["variant"], [window.split() for window in header["windows"]]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        windows = []
    if len(windows) != WINDOWS:
        raise UrError("the network's header is damaged")
    return Variant.named(name), windows, packed


def _inflated(packed: bytes, size: int) -> bytes:
    unpacker = zlib.decompressobj()
    try:
        body = unpacker.decompress(packed, size + 1)
    except zlib.error:
        body = b""
    if len(body) != size or not unpacker.eof or unpacker.unused_data:
        raise UrError("the network's weights do not fit its header")
    return body
