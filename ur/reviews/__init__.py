"""Judging play: a game's luck and loss, why one move beats another, and the reports on them."""

from ._review import Review, review
from .explanations import Explanation, explain
from .figures import BySide, ReviewedPly, Summary, TurningPoint
from .themes import THEMES

__all__ = ["THEMES", "BySide", "Explanation", "Review", "ReviewedPly", "Summary", "TurningPoint", "explain", "review"]
