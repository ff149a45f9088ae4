"""Checks of arguments, shared so that the same mistake gets the same message everywhere."""

import math
import operator
import os
import reprlib
from collections.abc import Iterable
from typing import Any

from ..errors import UrError

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 60


def shown(value: object) -> str:
    """`value` as a message quotes it: its repr, cut short."""
    try:
        return _brief.repr(value)
    except ValueError:  # Python refuses to write out a huge integer.
        return "a huge number"


def integer(value: Any, name: str, low: int | None = None, high: int | None = None) -> int:
    """`value` as an int within the inclusive limits. NumPy integers pass; booleans and floats do not."""
    try:
        number = None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        number = None
    if number is None:
        raise UrError(f"{name} must be a whole number, not {shown(value)}")
    if (low is not None and number < low) or (high is not None and number > high):
        limits = f"at least {low}" if high is None else f"at most {high}" if low is None else f"from {low} to {high}"
        raise UrError(f"{name} must be {limits}, not {shown(number)}")
    return number


def real(value: Any, name: str) -> float:
    """`value` as a finite float."""
    try:
        number = math.nan if isinstance(value, bool | str | bytes) else float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise UrError(f"{name} must be a finite number, not {shown(value)}")
    return number


def flag(value: Any, name: str) -> bool:
    """`value` as a bool. Text such as "no" is refused, since Python would take it for true."""
    if getattr(value, "ndim", 0) or value not in (True, False):
        raise UrError(f"{name} must be True or False, not {shown(value)}")
    return bool(value)


def one_of(value: object, name: str, known: Iterable[str]) -> str:
    """The one of `known` that `value` spells, whatever its letter case and outer spaces."""
    word = value.strip().lower() if isinstance(value, str) else None
    if word is None or word not in known:
        raise UrError(f"unknown {name} {shown(value)}: choose from {', '.join(known)}")
    return word


def checked_text(value: object, name: str) -> str:
    """`value`, which must be text."""
    if not isinstance(value, str):
        raise UrError(f"{name} must be text, not {shown(value)}")
    return value


def checked_path(path: object) -> str:
    """The name of the file at `path`."""
    name = os.fsdecode(path) if isinstance(path, str | bytes | os.PathLike) else ""
    if not name or "\0" in name:
        raise UrError(f"expected the path of a file, not {shown(path)}")
    return name
