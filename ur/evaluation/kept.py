"""The networks that a user has kept in the data folder, one for each variant."""

import functools
from pathlib import Path

from ..rules import Variant
from ..support.folders import data_dir
from .net import SUFFIX, Net


def path_of(variant: Variant) -> Path:
    return data_dir() / "nets" / (variant.name + SUFFIX)


def keep(net: Net) -> Path:
    """Stores `net` in place of any other for its rules, and gives the file."""
    path = path_of(net.variant)
    path.parent.mkdir(exist_ok=True)
    net.save(path)
    return path


def kept(variant: Variant) -> Net | None:
    """The network that is stored for `variant` now, if any. Repeated calls are quick."""
    try:
        path = path_of(variant)
        status = path.stat()
    except OSError:
        return None
    return _loaded(path, (status.st_ino, status.st_size, status.st_mtime_ns))


@functools.lru_cache(maxsize=8)
def _loaded(path: Path, identity: tuple[int, int, int]) -> Net:
    return Net.load(path)
