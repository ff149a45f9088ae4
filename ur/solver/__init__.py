"""The exact solver, and its tables."""

from ._solve import solve
from .cache import cached
from .solution import Solution

__all__ = ["Solution", "cached", "solve"]
