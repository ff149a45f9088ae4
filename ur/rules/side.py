"""The two players."""

import enum
import functools

from ..support.checks import one_of
from ..support.naming import public


@public()
@functools.total_ordering
class Side(enum.Enum):
    """A player. Light enters on the A tiles, rolls first and sorts first.

    Wherever a side is wanted, its name serves: "light" or "dark".

    Examples
    --------
    >>> ur.LIGHT.other, str(ur.LIGHT), ur.Side("dark")
    (ur.DARK, 'light', ur.DARK)
    """

    LIGHT = "light"
    DARK = "dark"

    @property
    def other(self) -> "Side":
        """The opponent."""
        return DARK if self is LIGHT else LIGHT

    def __lt__(self, other: object) -> bool:
        return (self, other) == (LIGHT, DARK) if isinstance(other, Side) else NotImplemented

    def __str__(self) -> str:
        return self.value

    def __repr__(self) -> str:
        return f"ur.{self.name}"


LIGHT = Side.LIGHT
DARK = Side.DARK


def as_side(side: object) -> Side:
    """The side given as a `Side` or by its name."""
    return side if isinstance(side, Side) else Side(one_of(side, "side", ("light", "dark")))
