"""Checks arrays before compiled code sees them, and names the entry at fault."""

import contextlib
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import UrError
from ..rules import State, Variant, as_decision
from ..support.checks import integer, shown
from . import _arrays
from ._actions import move_of

Keys: TypeAlias = NDArray[np.uint64]


@contextlib.contextmanager
def entry(name: str, index: int) -> Iterator[None]:
    """Makes an error of the one-state API say which entry of an array it is about."""
    try:
        yield
    except UrError as error:
        raise type(error)(f"{name}[{index}]: {error}") from None


def as_keys(keys: ArrayLike, variant: Variant, need: int) -> Keys:
    """A checked copy of `keys`, which no other thread can change while the GIL is released."""
    array = _vector(keys, "keys", np.uint64)
    if array.dtype.kind != "u" or array.dtype.itemsize != 8:
        raise UrError(f"keys must have the dtype uint64, not {array.dtype}: use np.array(keys, dtype=np.uint64)")
    copy = np.array(array, dtype=np.uint64, order="C")
    index = _arrays.first_unfit(variant._compiled, copy, need)
    if index >= 0:
        with entry("keys", index):
            as_decision(State.from_key(copy[index], variant))
    return copy


def as_numbers(numbers: ArrayLike, name: str, count: int) -> NDArray[np.int64]:
    """`count` actions or rolls, of any integer dtype, as contiguous int64."""
    array = _vector(numbers, name, np.int64)
    if array.dtype.kind not in "iu":
        raise UrError(f"{name} must have an integer dtype, not {array.dtype}")
    if len(array) != count:
        raise UrError(f"{name} must have the shape ({count},), one for each position, not {array.shape}")
    if array.dtype.kind == "u" and array.dtype.itemsize == 8 and count:
        index = int(array.argmax())
        with entry(name, index):
            integer(array[index], "it", high=np.iinfo(np.int64).max)
    return np.array(array, dtype=np.int64, order="C")


def as_sides(sides: ArrayLike, count: int) -> NDArray[np.bool_]:
    """Whether each of `count` sides is dark, given 0 or 1 for each, or one number for all."""
    if not isinstance(sides, list | tuple | range) and not getattr(sides, "ndim", 0):
        return np.full(count, integer(sides, "side", 0, 1) == 1)
    numbers = as_numbers(sides, "side", count)
    for index in np.flatnonzero((numbers < 0) | (numbers > 1)):
        integer(int(numbers[index]), f"side[{index}]", 0, 1)
    return numbers.astype(np.bool_)


def play(keys: Keys, actions: ArrayLike, variant: Variant) -> None:
    """Plays `actions` in place, in checked keys with rolls. After an error the keys are only fit to throw away."""
    numbers = as_numbers(actions, "actions", len(keys))
    index = _arrays.step(variant._compiled, keys, numbers)
    if index >= 0:
        with entry("actions", index):
            move_of(State.from_key(keys[index], variant), numbers[index])


def _vector(values: Any, name: str, dtype: type[np.uint64 | np.int64]) -> NDArray[Any]:
    """`values` as an array of one dimension. A list becomes `dtype`, since NumPy would round some keys to floats."""
    if isinstance(values, list | tuple | range):
        limits, numbers = np.iinfo(dtype), []
        for index, value in enumerate(values):
            with entry(name, index):
                numbers.append(integer(value, "it", limits.min, limits.max))
        return np.array(numbers, dtype=dtype)
    if not hasattr(values, "__array__"):
        raise UrError(f"{name} must be an array or a list of whole numbers, not {shown(values)}")
    array = np.asarray(values)
    if array.ndim != 1:
        raise UrError(f"{name} must have one dimension, not the shape {array.shape}")
    return array
