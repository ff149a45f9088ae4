"""The files of corrections, which make a preset's net play perfectly. corrections.pxd says how they are used.

A file is a line with `URFIX`, the version and the CRC-32 of the rest; a line that names the net and the arithmetic
whose mistakes it lists; and the body, which compiled code reads in place. docs/formats.md has the details.
"""

import functools
import os
import struct
import zlib
from collections.abc import Sequence

from ..errors import UrError
from ..rules import Variant
from ..support.files import StrPath
from ..support.memory import allocate
from . import compiled, net

SUFFIX = ".urfix"
VERSION = 1
MAX_BYTES = 100_000_000

Plan = Sequence[tuple[float, int]]
"""The stages after depth 1: the moves within so many logits of the best are valued again at this depth."""

_STAGES = 4
_HEAD = struct.Struct(f"<{_STAGES}f{_STAGES}B2I256s")  # `Corrections` of corrections.pxd
_LEAST_RIBBON = 32
_MAX_DEPTH = 9
_MAX_LINE = 200


def shipped_path(preset: Variant) -> str:
    """The file that comes with the package."""
    return os.path.join(os.path.dirname(__file__), "weights", preset.name + SUFFIX)


@functools.cache
def shipped(preset: Variant) -> compiled.CompiledEvaluator:
    """The preset's net with its corrections: whatever it is asked for a move gives the perfect one."""
    return compiled.with_corrections(net.shipped(preset).compiled_for(preset), load(shipped_path(preset), preset))


def load(path: StrPath, preset: Variant) -> memoryview:
    """The body of a file, which is checked to be whole and to belong to the preset's net."""
    with open(path, "rb") as file:
        first, owner = file.readline(_MAX_LINE), file.readline(_MAX_LINE)
        size = os.fstat(file.fileno()).st_size - file.tell()
        magic, _, version = first.rpartition(b" ")[0].partition(b" ")
        if magic != b"URFIX" or not version.isdigit() or not _HEAD.size <= size <= MAX_BYTES:
            raise UrError(f"{path} is not a file of corrections that `ur prove --perfect` made")
        if int(version) > VERSION:
            raise UrError(f"{path} has format version {int(version)}, and this ur reads up to {VERSION}: upgrade ur")
        body = memoryview(allocate(size))
        file.readinto(body)
    if first != _first_line(owner, body) or not _is_sound(body):
        raise UrError(f"{path} is damaged or cut short")
    if owner != _owner_line(preset):
        raise UrError(f"{path} corrects another net than that of {preset}: `ur prove --perfect {preset}` makes its own")
    return body


def body_of(plan: Plan, tests: bytes = b"", filter_ribbon: bytes = b"", verdicts: bytes = b"") -> bytes:
    """A file's body, or with fewer arguments as much of it as the earlier steps of making one need."""
    cutoffs, depths = zip(*plan, *[(0, 0)] * (_STAGES - len(plan)), strict=True)
    return _HEAD.pack(*cutoffs, *depths, len(filter_ribbon), len(verdicts), tests) + filter_ribbon + verdicts


def plan_of(body: memoryview) -> Plan:
    """The stages that a body was made for."""
    fields = _HEAD.unpack_from(body)
    return [(cutoff, depth) for cutoff, depth in zip(fields[:_STAGES], fields[_STAGES:], strict=False) if depth]


def file_of(preset: Variant, body: bytes) -> bytes:
    """The whole file."""
    owner = _owner_line(preset)
    return _first_line(owner, body) + owner + body


def _first_line(owner: bytes, body: bytes | memoryview) -> bytes:
    return b"URFIX %d %08x\n" % (VERSION, zlib.crc32(body, zlib.crc32(owner)))


def _owner_line(preset: Variant) -> bytes:
    checksum = compiled.weights_checksum(net.shipped(preset).compiled_for(preset))
    return f"{preset} weights {checksum:08x} arithmetic {net.ARITHMETIC}\n".encode()


def _is_sound(body: memoryview) -> bool:
    """Whether compiled code may trust it: the ribbons fill the body, and the stages deepen and then end."""
    *depths, filter_bytes, verdict_bytes, _ = _HEAD.unpack_from(body)[_STAGES:]
    stages = depths[: [*depths, 0].index(0)]
    deepening = stages == sorted(set(stages)) and all(1 < depth <= _MAX_DEPTH for depth in stages)
    ending = len(stages) < _STAGES and not any(depths[len(stages) :])
    filled = _HEAD.size + filter_bytes + verdict_bytes == len(body)
    return deepening and ending and filled and min(filter_bytes, verdict_bytes) >= _LEAST_RIBBON
