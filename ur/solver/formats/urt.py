"""Our table files.

A file is a header, the values in the order of `ranking.pxd`, the CRC-32 of each 64 KiB of values, and the CRC-32 of
the header and those checksums. Numbers are little-endian. Version 1 has a field for each rule where version 2 has the
variant's name, and the blocks' checksums of `checksum_v1.h`.
"""

import os
import struct
import zlib
from typing import BinaryIO

from ...errors import UrError
from ...rules import Variant
from ...support.mapped import map_file
from ..ranking import ranker
from ..table import BLOCK_BYTES, CHECKSUM_BYTES, Table, checksums

MAGIC = b"UR-TABLE"
VERSION = 2
SUFFIX = ".urt"
VALUE_BYTES = {"single": 2, "double": 8}

_START = struct.Struct("<8sIIQ")  # The magic, version, bytes a value and number of values. The rules follow.
_RULES_V1 = struct.Struct("<32s32sB???36x")  # The path, dice, pieces and the three options.
_RULES_BYTES = {1: _RULES_V1.size, 2: 232}
_CRC = struct.Struct("<I")


def header(variant: Variant, precision: str) -> bytes:
    """What comes before the values."""
    name, room = variant.name.encode(), _RULES_BYTES[VERSION]
    if len(name) > room:
        raise UrError(f"a table file has room for a variant's name of {room} characters, and {variant} is longer")
    return _START.pack(MAGIC, VERSION, VALUE_BYTES[precision], ranker(variant).slots) + name.ljust(room, b"\0")


def trailer(head: bytes, sums: bytes) -> bytes:
    """What comes after the values."""
    return sums + _CRC.pack(zlib.crc32(head + sums))


def write(table: Table, file: BinaryIO) -> None:
    """The table must have been verified."""
    head = header(table.variant, table.precision)
    file.writelines([head, table.values, trailer(head, checksums(table.values))])


def read(file: BinaryIO) -> Table:
    """Maps the file, after checking all but its values."""
    file.seek(0)
    start = file.read(_START.size)
    if not start.startswith(MAGIC):
        raise UrError("it is not a table")
    if len(start) < _START.size:
        raise UrError("it is cut short")
    _, version, width, slots = _START.unpack(start)
    check_version(version)
    rules = file.read(_RULES_BYTES[version])
    first = _START.size + _RULES_BYTES[version]
    end = first + width * slots
    expected = end + CHECKSUM_BYTES[version] * -(-width * slots // BLOCK_BYTES) + _CRC.size
    size = os.fstat(file.fileno()).st_size
    if size != expected:
        raise UrError(f"it is {'cut short' if size < expected else 'too long'}: {size:,} bytes, not {expected:,}")
    file.seek(end)
    tail = file.read()
    sums = tail[: -_CRC.size]
    if tail != trailer(start + rules, sums):
        raise UrError("it is damaged: the checksum of its header is wrong")
    variant = _variant_v1(rules) if version == 1 else Variant.named(_text(rules))
    return Table(variant, memoryview(map_file(file, size))[first:end], sums, version)


def check_version(version: int) -> None:
    if version not in _RULES_BYTES:
        raise UrError(f"the table's format is version {version}, and this release of ur reads 1 to {VERSION}")


def _variant_v1(rules: bytes) -> Variant:
    path, dice, pieces, safe, rosette_rolls, capture_rolls = _RULES_V1.unpack(rules)
    options = {"safe_rosettes": safe, "rosette_rolls": rosette_rolls, "capture_rolls": capture_rolls}
    return Variant(path=_text(path), pieces=pieces, dice=_text(dice), **options)


def _text(field: bytes) -> str:
    return field.rstrip(b"\0").decode(errors="replace")
