"""Our table files.

A file is a header, the values in the order of `ranking.pxd`, a 64-bit checksum for each 64 KiB of values, and the
CRC-32 of the header and those checksums. Numbers are little-endian.
"""

import mmap
import os
import struct
import zlib
from typing import BinaryIO

from ...errors import UrError
from ...rules import Variant
from ..ranking import ranker
from ..table import BLOCK_BYTES, Table

MAGIC = b"UR-TABLE"
VERSION = 1
SUFFIX = ".urt"
VALUE_BYTES = {"single": 2, "double": 8}

# The magic, version, bytes a value, number of values, path, dice, pieces and the three options.
_HEADER = struct.Struct("<8sIIQ32s32sB???36x")
_CRC = struct.Struct("<I")


def header(variant: Variant, precision: str) -> bytes:
    """What comes before the values."""
    options = variant.safe_rosettes, variant.rosette_rolls, variant.capture_rolls
    rules = variant.path.encode(), variant.dice.encode(), variant.pieces, *options
    return _HEADER.pack(MAGIC, VERSION, VALUE_BYTES[precision], ranker(variant).slots, *rules)


def trailer(head: bytes, sums: bytes) -> bytes:
    """What comes after the values."""
    return sums + _CRC.pack(zlib.crc32(head + sums))


def write(table: Table, file: BinaryIO) -> None:
    head = header(table.variant, table.precision)
    file.writelines([head, table.values, trailer(head, table.sums)])


def read(file: BinaryIO) -> Table:
    """Maps the file, after checking all but its values."""
    file.seek(0)
    head = file.read(_HEADER.size)
    if not head.startswith(MAGIC):
        raise UrError("it is not a table")
    if len(head) < _HEADER.size:
        raise UrError("it is cut short")
    _, version, width, slots, path, dice, pieces, safe, rosette_rolls, capture_rolls = _HEADER.unpack(head)
    if version != VERSION:
        raise UrError(f"its format is version {version}, and this release of ur reads only version {VERSION}")
    end = _HEADER.size + width * slots
    expected = end + 8 * -(-width * slots // BLOCK_BYTES) + _CRC.size
    size = os.fstat(file.fileno()).st_size
    if size != expected:
        raise UrError(f"it is {'cut short' if size < expected else 'too long'}: {size:,} bytes, not {expected:,}")
    file.seek(end)
    tail = file.read()
    sums = tail[: -_CRC.size]
    if tail != trailer(head, sums):
        raise UrError("it is damaged: the checksum of its header is wrong")
    path, dice = (text.rstrip(b"\0").decode(errors="replace") for text in (path, dice))
    variant = Variant(
        path=path,
        pieces=pieces,
        dice=dice,
        safe_rosettes=safe,
        rosette_rolls=rosette_rolls,
        capture_rolls=capture_rolls,
    )
    mapped = mmap.mmap(file.fileno(), size, access=mmap.ACCESS_READ)
    return Table(variant, memoryview(mapped)[_HEADER.size : end], sums)
