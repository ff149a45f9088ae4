"""RoyalUr's `.rgu` tables: a JSON header, the sizes of the maps, every key, then every value. All are big-endian."""

import json
import os
import struct
from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO

from ...errors import UrError
from ...rules import MAX_PIECES, Variant
from ...rules.royalur import settings_of, variant_from_settings
from ...support import memory
from ...support.checks import one_of
from ...support.cpu import thread_count
from ...support.text import decoded, parsed_json
from ..ranking import ranker
from ..table import Table
from ._residual import largest_residual
from ._rgu_keys import RguKeys

_START = b"RGU\0"  # The magic and the only version.
_WIDTHS = {"percent16": 2, "f32": 4, "f64": 8}
_MAX_HEADER_BYTES = 1 << 20
_MAX_MAPS = 4
_BATCH = 1 << 20
_TOLERANCE = 1e-3


def check_rules(variant: Variant) -> None:
    """Refuses those that the format cannot hold."""
    settings_of(variant)
    if not ranker(variant).lane:
        raise UrError(
            f"an .rgu table cannot hold the {variant.path} path: it crosses itself, "
            "and RoyalUr's keys do not say which way a piece is going"
        )


def write(table: Table, file: BinaryIO) -> None:
    """Writes 16-bit values, as RoyalUr's own tables have."""
    variant = table.variant
    check_rules(variant)
    header = {"value_type": "percent16", "author": "royal-game-of-ur", "game_settings": settings_of(variant)}
    text = json.dumps(header, separators=(",", ":")).encode()
    keys = RguKeys(variant, variant.pieces)
    sizes = keys.map_sizes()
    file.write(_START + struct.pack(">i", len(text)) + text + struct.pack(f">{len(sizes) + 1}i", len(sizes), *sizes))
    while batch := keys.next_keys(_BATCH):
        file.write(batch)
    keys.rewind()
    while batch := keys.next_values(table, _BATCH):
        file.write(batch)


def read(file: BinaryIO) -> Table:
    """Reads the values into memory, in our order, and checks every key and value."""
    file.seek(0)
    if (start := _take(file, len(_START))) != _START:
        raise UrError(f"its .rgu format is version {start[-1]}, and only version 0 is known")
    header = parsed_json(decoded(_take(file, _count(file, "header length", _MAX_HEADER_BYTES))))
    if not isinstance(header, dict) or "game_settings" not in header:
        raise UrError("its header has no game_settings")
    variant = variant_from_settings(header["game_settings"])
    check_rules(variant)
    width = _WIDTHS[one_of(header.get("value_type", "percent16"), "value_type", _WIDTHS)]
    sizes = [_count(file, "map size", 2**31) for _ in range(_count(file, "number of maps", _MAX_MAPS))]
    entries = sum(sizes)
    size, expected = os.fstat(file.fileno()).st_size, file.tell() + entries * (4 + width)
    if size != expected:
        raise UrError(f"it is {'cut short' if size < expected else 'too long'}: {size:,} bytes, not {expected:,}")

    keys = _matching_keys(file, variant, sizes)
    size = ranker(variant).slots * (2 if width == 2 else 8)
    memory.require(size, "it")
    values = memory.allocate(size)
    for done in range(0, entries, _BATCH):
        keys.place_values(_take(file, width * min(_BATCH, entries - done)), width, values)
    table = Table(variant, values)
    _check_solved(table)
    return table


def _check_solved(table: Table) -> None:
    """The format has no checksum, but each value of a solved table follows from those one move later."""
    starts = range(0, ranker(table.variant).slots, _BATCH)
    threads = ThreadPoolExecutor(thread_count(), "ur")
    try:
        for residual in threads.map(lambda start: largest_residual(table, start, start + _BATCH), starts):
            if residual > _TOLERANCE:
                raise UrError(
                    f"it is damaged, or not fully solved: a win chance is {residual:.2g} from what its moves lead to, "
                    f"where {_TOLERANCE} is allowed"
                )
    finally:
        threads.shutdown(cancel_futures=True)


def _matching_keys(file: BinaryIO, variant: Variant, sizes: list[int]) -> RguKeys:
    """Reads past the keys, and gives the layout that they all follow. Before April 2025 it was that of seven pieces."""
    start = file.tell()
    for layout_pieces in dict.fromkeys([variant.pieces, MAX_PIECES]):
        keys = RguKeys(variant, layout_pieces)
        file.seek(start)
        while (batch := keys.next_keys(_BATCH)) and batch == file.read(len(batch)):
            pass
        if not batch and keys.map_sizes() == sizes:
            return keys
    raise UrError(f"its keys are not the positions of {variant}, the rules that its header gives")


def _take(file: BinaryIO, size: int) -> bytes:
    taken = file.read(size)
    if len(taken) < size:
        raise UrError("it is cut short")
    return taken


def _count(file: BinaryIO, name: str, most: int) -> int:
    number = int.from_bytes(_take(file, 4), "big", signed=True)
    if not 0 <= number <= most:
        raise UrError(f"it is damaged: its {name} is {number:,}")
    return number
