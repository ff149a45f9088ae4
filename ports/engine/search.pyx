"""The package's tree walk and levels, behind one C function. It is compiled once for each build."""

from .._core cimport key_dark_turn, key_position, key_roll
from ..agents.draws cimport uniform, weighted_move
from ..agents.levels cimport HARD_DEPTH, TOP_LEVEL, TOP_LEVEL_DEPTH, Level, level_chances, level_of, positions_after

include "_root.pxi"
include "declarations.pxi"


cdef public void ur_decide(void* search, uint64_t key, const ur_options* options, int goal, void* out) noexcept nogil:
    cdef Node node = Node(key_position(key), key_dark_turn(key))
    cdef int depth = options.depth
    if options.level:
        depth = TOP_LEVEL_DEPTH if (<Search*>search).kind == NET else HARD_DEPTH
    if 0 < options.level < TOP_LEVEL:
        (<MoveValues*>out).best = 0
        (<MoveValues*>out).sources[0] = level_move(<Search*>search, node.position, key_roll(key), options)
    else:
        deepen(<Search*>search, node, key_roll(key), depth, options.seconds > 0, <Goal>goal, <MoveValues*>out)


cdef int level_move(const Search* search, Position position, int roll, const ur_options* options) noexcept nogil:
    cdef uint64_t positions[MAX_MOVES]
    cdef float logits[MAX_MOVES]
    cdef double chances[MAX_MOVES]
    cdef Level level = level_of(options.level)
    cdef Squares legal = movable(search.rules, position, roll)
    if count(legal) <= 1:
        return lowest(legal) if legal else NO_MOVE
    logits_of(search, positions, positions_after(search.rules, position, roll, legal, positions), logits)
    level_chances(&level, search.rules, position, roll, legal, logits, chances)
    return weighted_move(legal, chances, uniform(options.random))
