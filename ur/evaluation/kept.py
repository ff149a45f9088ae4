"""The networks that a user has kept in the data folder, one for each variant."""

import functools
import itertools
import os
import pathlib
import warnings

from ..rules import Variant
from ..support.files import Identity, atomic_write, check_writable, identity_of
from ..support.folders import data_path
from .net import SUFFIX, Net


def path_of(variant: Variant) -> str:
    return os.path.join(data_path(), "nets", variant.name + SUFFIX)


def check_can_keep(variant: Variant) -> None:
    """Makes the folder, and refuses one that cannot be written, for use before a long training."""
    os.makedirs(os.path.dirname(path_of(variant)), exist_ok=True)
    check_writable(path_of(variant))


def keep(net: Net) -> None:
    """Stores `net` for its rules. Another that was stored gets the next free name of the form VARIANT.1.urnet."""
    path = pathlib.Path(path_of(net.variant))
    check_can_keep(net.variant)
    if path.exists() and (earlier := path.read_bytes()) != net._data:
        names = (path.with_suffix(f".{number}{SUFFIX}") for number in itertools.count(1))
        spare = next(name for name in names if not name.exists())
        with atomic_write(spare) as file:
            file.write(earlier)
        warnings.warn(
            f"this replaces the network that was kept for {net.variant}, which is saved as {spare}", stacklevel=3
        )
    net.save(path)


def kept(variant: Variant) -> Net | None:
    """The network that is stored for `variant` now, if any. Repeated calls are quick."""
    path = path_of(variant)
    try:
        identity = identity_of(path)
    except OSError:
        return None
    return _loaded(path, identity)


@functools.lru_cache(maxsize=8)
def _loaded(path: str, identity: Identity) -> Net:
    net = Net.load(path)
    net.__name__ = "net"  # type: ignore[attr-defined]  # Reports call it by the name that chooses it.
    return net
