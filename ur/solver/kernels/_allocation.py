"""Where each layer's values lie in one span of memory, which layers reuse once no other needs them."""

import math
from collections.abc import Collection
from typing import NamedTuple

from ._layer import Layer

_ALIGNMENT = 128  # Two threads never share a line of the cache.


class Allocation(NamedTuple):
    start: int
    end: int
    after: frozenset[object]
    """The layers to solve first: those that its layer needs, and those that still use this memory."""


class _Span(NamedTuple):
    start: int
    end: float
    users: list[object]  # The layer that was last put here, and those that need it.
    free_from: int  # The first layer, by number, that may take it.


def allocations(layers: Collection[Layer]) -> dict[object, Allocation]:
    """First-fit allocation: each layer in turn gets the first free span that is large enough."""
    users = {layer.key: [layer.key] for layer in layers}
    for layer in layers:
        for key in layer.needs:
            users[key].append(layer.key)
    numbers = {layer.key: number for number, layer in enumerate(layers)}
    delay = len(layers) // 32  # Memory rests for so many layers, so that small ones run side by side without waiting.
    spans = [_Span(0, math.inf, [], 0)]
    found = {}
    for number, layer in enumerate(layers):
        size = layer.bytes + -layer.bytes % _ALIGNMENT
        first = 0
        for last, span in enumerate(spans):
            if span.free_from > number:
                first = last + 1
            elif span.end - spans[first].start >= size:
                break
        start = spans[first].start
        after = frozenset(layer.needs).union(*(taken.users for taken in spans[first : last + 1]))
        found[layer.key] = Allocation(start, start + size, after)
        spans[first : last + 1] = [
            _Span(start, start + size, users[layer.key], numbers[users[layer.key][-1]] + 1 + delay),
            span._replace(start=start + size),
        ]
    return found
