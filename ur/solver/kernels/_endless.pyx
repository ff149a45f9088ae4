"""Finds positions from which the players can keep a game going for ever, whatever they roll.

The Bellman equations have a unique solution only if there is none. Call a position ending if, for some roll, every move
wins or leads to an ending position. This marks the ending positions until a fixed point is reached, layer by layer from
the fewest pieces not yet home. Any that is left unmarked is endless.
"""

from libc.stdint cimport uint8_t, uint64_t

from ..._core cimport (
    NO_ROLL, Pieces, Position, Squares, lowest, make_key, movable, now, seen, side_fits, step, swapped, to_roll,
)
from ..ranking cimport Ranker, Ranking, index_of, side_at

from array import array

from ...support.memory import allocate
from ..ranking import ranker


def endless_key(variant, report, double report_seconds):
    """The key of one such position, or None. `report` is called every so many seconds."""
    cdef Ranker numbering = ranker(variant)
    cdef const Ranking* ranking = &numbering.ranking
    cdef uint8_t[::1] ends = allocate(ranking.slots // 8 + 1)
    cdef const Pieces[::1] others
    cdef Pieces one
    cdef Position unmarked
    cdef int mine, theirs, marked
    cdef double reported = now()
    for mine in range(1, ranking.rules.pieces + 1):
        for theirs in range(1, mine + 1):
            rows, others = _sides(ranking, mine), _sides(ranking, theirs)
            while rows:
                unfinished, marked = [], 0
                for one in rows:
                    with nogil:
                        unmarked = _mark_row(ranking, &ends[0], one, others, &marked)
                    if unmarked.me:
                        unfinished.append(one)
                        key = make_key(unmarked, False, NO_ROLL)
                    if now() - reported > report_seconds:
                        report()
                        reported = now()
                if unfinished and not marked:
                    return key
                rows = unfinished
    return None


cdef object _sides(const Ranking* ranking, int pieces):
    """Every way to place a side, in an order where moves lead to earlier ones."""
    sides = [side_at(ranking, rank) for rank in range(ranking.first_side[pieces], ranking.first_side[pieces + 1])]
    return array("I", [side for side in reversed(sides) if side_fits(ranking.rules, side)])


cdef Position _mark_row(
    const Ranking* ranking, uint8_t* ends, Pieces one, const Pieces[::1] others, int* marked
) noexcept nogil:
    # Marks what it can of the positions in which either side stands as `one`. Gives one of the rest, or Position(0, 0).
    cdef Position position, unmarked = Position(0, 0)
    cdef Squares taken = seen(ranking.rules, one)
    cdef Py_ssize_t at
    cdef uint64_t index
    cdef int _turn
    for at in range(others.shape[0]):
        if others[at] & taken:
            continue
        position = Position(one, others[at])
        for _turn in range(2):
            index = index_of(ranking, position)
            if not ends[index >> 3] >> (index & 7) & 1:
                if _some_roll_ends(ranking, ends, position):
                    ends[index >> 3] |= 1 << (index & 7)
                    marked[0] = True
                else:
                    unmarked = position
            position = swapped(position)
    return unmarked


cdef inline bint _is_marked(const Ranking* ranking, const uint8_t* ends, Position position) noexcept nogil:
    if not position.me or not position.you:
        return True
    cdef uint64_t index = index_of(ranking, position)
    return ends[index >> 3] >> (index & 7) & 1


cdef bint _some_roll_ends(const Ranking* ranking, const uint8_t* ends, Position position) noexcept nogil:
    cdef int roll
    cdef Squares left
    for roll in range(ranking.rules.rolls):
        if not ranking.rules.odds[roll]:
            continue
        left = movable(ranking.rules, position, roll)
        if not left and not _is_marked(ranking, ends, swapped(position)):
            continue
        while left and _is_marked(ranking, ends, to_roll(step(ranking.rules, position, lowest(left), roll))):
            left &= left - 1
        if not left:
            return True
    return False
