"""The exact solver, and its tables."""

from ._cache import cached
from ._solve import solve
from .solution import Solution

__all__ = ["Solution", "cached", "solve"]
