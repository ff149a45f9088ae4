"""Game review: luck, loss and reasons, and the reports on them."""

from ._review import Review, review
from .figures import BySide, ReviewedPly, Summary, TurningPoint

__all__ = ["BySide", "Review", "ReviewedPly", "Summary", "TurningPoint", "review"]
