"""The errors that `ur` raises."""


class UrError(ValueError):
    """Bad input of any kind. The message names the cause."""

    __module__ = "ur"


class IllegalMoveError(UrError):
    """A well-formed move that cannot be played here."""

    __module__ = "ur"


class NotationError(UrError):
    """Text that is not a position, a move or a record."""

    __module__ = "ur"


class NotSolvedError(UrError):
    """Perfect play was asked for, and these rules have no table yet."""

    __module__ = "ur"
