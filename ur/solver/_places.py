"""Where each layer's values lie in one stretch of memory, which layers reuse once no other needs them."""

import math
from collections.abc import Collection
from typing import NamedTuple

from ._layer import Layer

_ALIGNMENT = 128  # Two threads never share a line of the cache.


class Place(NamedTuple):
    start: int
    end: int
    after: frozenset[object]
    """The layers that must be solved before it is used: those that read it, and those that its layer needs."""


class _Stretch(NamedTuple):
    start: int
    end: float
    users: list[object]  # The layer that was last put here, and those that need it.
    free_from: int  # The first layer, by number, that may take it.


def places(layers: Collection[Layer]) -> dict[object, Place]:
    """Gives each layer in turn the first free stretch that is large enough."""
    users = {layer.key: [layer.key] for layer in layers}
    for layer in layers:
        for key in layer.needs:
            users[key].append(layer.key)
    numbers = {layer.key: number for number, layer in enumerate(layers)}
    rest = len(layers) // 32  # Many layers are small ones, which should run side by side and not wait for memory.
    stretches = [_Stretch(0, math.inf, [], 0)]
    found = {}
    for number, layer in enumerate(layers):
        size = layer.bytes + -layer.bytes % _ALIGNMENT
        first = 0
        for last, stretch in enumerate(stretches):
            if stretch.free_from > number:
                first = last + 1
            elif stretch.end - stretches[first].start >= size:
                break
        start = stretches[first].start
        after = frozenset(layer.needs).union(*(taken.users for taken in stretches[first : last + 1]))
        found[layer.key] = Place(start, start + size, after)
        stretches[first : last + 1] = [
            _Stretch(start, start + size, users[layer.key], numbers[users[layer.key][-1]] + 1 + rest),
            stretch._replace(start=start + size),
        ]
    return found
