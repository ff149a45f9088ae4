"""The networks that a user has kept in the data folder, one for each variant."""

import functools
import os

from ..rules import Variant
from ..support.folders import data_path
from .net import SUFFIX, Net


def path_of(variant: Variant) -> str:
    return os.path.join(data_path(), "nets", variant.name + SUFFIX)


def keep(net: Net) -> str:
    """Stores `net` in place of any other for its rules, and gives the file."""
    path = path_of(net.variant)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    net.save(path)
    return path


def kept(variant: Variant) -> Net | None:
    """The network that is stored for `variant` now, if any. Repeated calls are quick."""
    path = path_of(variant)
    try:
        status = os.stat(path)
    except OSError:
        return None
    return _loaded(path, (status.st_ino, status.st_size, status.st_mtime_ns))


@functools.lru_cache(maxsize=8)
def _loaded(path: str, identity: tuple[int, int, int]) -> Net:
    return Net.load(path)
