"""The errors that `ur` raises."""


class UrError(ValueError):
    """Bad input of any kind. The message names the cause.

    It is a `ValueError`, and the base of every error that `ur` defines. A file that cannot be opened raises the usual
    `OSError`.

    Examples
    --------
    >>> try:
    ...     ur.State("chess")
    ... except ur.UrError as error:
    ...     "chess" in str(error)
    True
    """

    __module__ = "ur"


class IllegalMoveError(UrError):
    """A well-formed move that cannot be played here, as from `State.play` or `State.parse_move`."""

    __module__ = "ur"


class NotationError(UrError):
    """Text that cannot be read as a position, a move or a record."""

    __module__ = "ur"


class MustRollError(IllegalMoveError):
    """A move was asked of a state before its roll. Users catch it as an `IllegalMoveError`."""


class FormatError(NotationError):
    """Text of the wrong kind altogether, or JSON that is broken. Users catch it as a `NotationError`."""


class NotSolvedError(UrError):
    """Perfect play was asked for, and these rules have no usable table in the cache. `ur.solve` makes one."""

    __module__ = "ur"


class EndlessPlayError(UrError):
    """The solver refuses rules under which a game may never end. Users catch it as a `UrError`."""
