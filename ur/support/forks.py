"""A forked child has only the thread that forked it, so a lock that another thread held would stay held for ever."""

import os
from collections.abc import Callable
from typing import Any, Generic, TypeVar

_Value = TypeVar("_Value")


def after_fork(repair: Callable[[], None]) -> None:
    """Has every forked child call `repair` first."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=repair)


class cached_property(Generic[_Value]):
    """As that of `functools`, without the lock that Python 3.11 shares between all the objects of a class."""

    def __init__(self, compute: Callable[[Any], _Value]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: object, owner: type) -> _Value:
        found = self if instance is None else vars(instance).setdefault(self._compute.__name__, self._compute(instance))
        return found  # type: ignore[return-value]
