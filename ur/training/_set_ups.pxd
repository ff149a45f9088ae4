# Random unfinished positions, of the kinds that people set up and games seldom reach.

from libc.stdint cimport uint64_t

from .._core cimport BOARD, Pieces, Position, Rules, Squares, count, home, lowest, next_random, seen, side_fits, sources


cdef inline int below(int limit, uint64_t* stream) noexcept nogil:
    return (next_random(stream) >> 32) * limit >> 32


cdef inline Pieces _with_piece(const Rules* rules, Pieces side, Pieces other, int square) noexcept nogil:
    # `side` has a piece at home. It goes to `square` if that is free.
    cdef Pieces piece = rules.piece[square]
    if piece & BOARD & (side | seen(rules, other)) or not side_fits(rules, side + piece):
        return side
    return side + piece


cdef inline Pieces _scattered_side(const Rules* rules, Pieces other, uint64_t* stream) noexcept nogil:
    cdef int pieces = 1 + below(rules.pieces, stream), kind = below(8, stream), first = 0, last = rules.length, _piece
    cdef Pieces side = 0, more
    if kind < 3:  # Most of all positions have many pieces in play.
        pieces = max(pieces, 1 + below(rules.pieces, stream))
    elif kind < 5:  # far ahead
        first = below(rules.length, stream)
    elif kind < 6:  # far behind
        first, last = -below(rules.length, stream), below(rules.length + 1, stream)
    for _piece in range(pieces):
        more = _with_piece(rules, side, other, max(0, first + below(last + 1 - first, stream)))
        side = side + rules.piece[0] if more == side and first <= 0 else more
    return side or rules.piece[0]


cdef inline Position scattered(const Rules* rules, uint64_t* stream) noexcept nogil:
    cdef Pieces one = _scattered_side(rules, 0, stream), other = _scattered_side(rules, one, stream)
    return Position(one, other) if below(2, stream) else Position(other, one)


cdef inline Pieces _nudged_side(const Rules* rules, Pieces side, Pieces other, uint64_t* stream) noexcept nogil:
    cdef Squares left = sources(side)
    cdef int _skipped
    for _skipped in range(below(count(left) + (home(rules, side) > 0), stream)):
        left &= left - 1
    cdef Pieces rest = side - rules.piece[lowest(left)] if left else side
    return _with_piece(rules, rest, other, below(rules.length + 2, stream)) or side


cdef inline Position nudged(const Rules* rules, Position position, uint64_t* stream) noexcept nogil:
    # `position` itself, or with one piece put somewhere else.
    cdef int kind = below(3, stream)
    if kind == 0:
        position.me = _nudged_side(rules, position.me, position.you, stream)
    elif kind == 1:
        position.you = _nudged_side(rules, position.you, position.me, stream)
    return position
