"""What a move does and what it leaves on the board, as exact figures. None of them needs a search."""

from functools import cache
from typing import NamedTuple

from ..rules import DARK, LIGHT, Move, Side, State, Variant, hit_chance

Chances = dict[int, float]
"""By square, for the squares whose chance is above 0."""


class Facts(NamedTuple):
    """A move and the position after it, for the side that made it.

    The figures about a next roll take the pieces as they stand, whoever rolls first.
    """

    move: Move
    captured: int  # The square that the captured piece had reached on its own path, or 0.
    bears_off: bool
    strongholds: tuple[int, ...]  # Its pieces on the safe rosettes of the lane.
    risks: Chances  # That the opponent's next roll can hit each of its pieces.
    shots: Chances  # That its own next roll can hit each of the opponent's.
    extra_roll_chance: float  # That its next roll offers another.
    blocked_chance: float  # That its next roll, if not 0, has no move.


def facts_of(state: State, move: Move) -> Facts:
    """The facts of one of `state.legal_moves()`."""
    me, variant = state.turn, state.variant
    them, after = me.other, state.play(move)._with_turn(me)
    extra_roll = blocked = 0.0
    for roll, chance in enumerate(variant.roll_chances):
        if roll and chance:
            moves = after.with_roll(roll).legal_moves()
            extra_roll += chance * any(later.extra_roll for later in moves)
            blocked += chance * (not moves[0].dst)
    return Facts(
        move,
        sum(state.squares(them)) - sum(after.squares(them)) if move.capture else 0,
        move.dst > variant.length,
        tuple(filter(_safe(variant).__contains__, after.squares(me))),
        hit_chances(after, me),
        hit_chances(after, them),
        extra_roll,
        blocked,
    )


def landing_on(state: State, move: Move, target: int) -> int:
    """The mover's square on which its next roll after `move` can hit the opponent's piece on `target`.

    A path that crosses itself has two squares on some tiles. A hit by the piece that has just moved is preferred.
    """
    me, variant = state.turn, state.variant
    after, tile = state.play(move)._with_turn(me), variant.tile(me.other, target)
    moves = (later for roll in variant._rolls for later in after.with_roll(roll).legal_moves())
    hits = [later for later in moves if later.capture and variant.tile(me, later.dst) == tile]
    return max(hits, key=lambda hit: hit.src == move.dst).dst


def hit_chances(state: State, side: Side) -> Chances:
    """The chance that the other side's next roll can hit each piece of `side` that is in range."""
    return {square: chance for square in state.squares(side) if (chance := hit_chance(state, side, square))}


@cache
def lane(variant: Variant) -> frozenset[int]:
    """The squares of either side's path that the other's path shares."""
    squares = range(1, variant.length + 1)
    theirs = {variant.tile(DARK, square) for square in squares}
    return frozenset(square for square in squares if variant.tile(LIGHT, square) in theirs)


@cache
def _safe(variant: Variant) -> frozenset[int]:
    return lane(variant).intersection(variant.rosettes, variant._safe)
