"""The board in colour, for the terminal game."""

import os
import sys

import click

from ..draw import text_board
from ..draw.layout import ROSETTE, Cell, cell, occupants, returning, square_numbers, tally, tiles
from ..rules import DARK, LIGHT, Side, State

_WIDTH = 5
_PLAIN, _ROSETTE, _MOVABLE, _INK, _PETAL = 180, 131, 28, 236, 223  # From the 256 colours that terminals share.
_PIECES = {LIGHT: (231, 18), DARK: (19, 231)}  # A piece, and its letter.


def in_colour() -> bool:
    """Whether the output is a terminal that wants colour."""
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def board(state: State, viewer: Side) -> str:
    """The position, with the squares numbered along `viewer`'s path. The numbers of pieces that can move are green."""
    variant = state.variant
    if not in_colour():
        return text_board(state, numbers=viewer)
    marks, pieces, numbers = tiles(variant), occupants(state), square_numbers(variant, viewer)
    moves = state.legal_moves() if state.roll is not None and state.turn is viewer else ()
    movable = {cell(variant, viewer, move.src) for move in moves if move.src}
    columns = range(max(x for x, _ in marks) + 1)

    def ground(place: Cell, text: str) -> str:
        paper, ink = (_ROSETTE, _PETAL) if ROSETTE in marks[place] else (_PLAIN, _INK)
        return click.style(text, fg=ink, bg=paper)

    def face(place: Cell) -> str:
        edge = ground(place, marks[place][-1:] or " ")
        if place not in pieces:
            return edge + ground(place, marks[place][:1].center(3)) + edge
        side, square = pieces[place]
        return edge + _piece(side, "<" if returning(variant, side, square) else " ") + edge

    def foot(place: Cell) -> str:
        label = numbers.get(place, "").center(_WIDTH)
        return click.style(label, fg=231, bg=_MOVABLE, bold=True) if place in movable else ground(place, label)

    lines = [_tray(state, LIGHT), "   " + " ".join(str(x + 1).center(_WIDTH) for x in columns)]
    for y, letter in enumerate("ABC"):
        for label, draw in ((letter, face), (" ", foot)):
            lines.append(f" {label} " + " ".join(draw((x, y)) if (x, y) in marks else " " * _WIDTH for x in columns))
        lines.append("")
    return "\n".join(line.rstrip() for line in [*lines, _tray(state, DARK)])


def _piece(side: Side, mark: str = " ") -> str:
    paper, ink = _PIECES[side]
    return click.style(f"{mark}{side.name[0]} ", fg=ink, bg=paper, bold=True)


def _tray(state: State, side: Side) -> str:
    return f"    {_piece(side)} {tally(state, side)}"
