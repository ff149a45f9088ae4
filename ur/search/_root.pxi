# The root of the tree: choosing a move, and iterative deepening. Including this file gives the whole search.

from .._core cimport BOARD, MAX_MOVES, NO_MOVE, NO_ROLL, count, movable
from ..evaluation.compiled cimport MoveValues, is_accurate
from .walk cimport BEST_MOVE, BEST_VALUE, EVERY_VALUE, LIKELY_MOVE, Goal, begin

include "_last_level.pxi"
include "_walk.pxi"
include "_narrowing.pxi"
include "_perfect.pxi"


cdef void deepen(Search* search, Node node, int roll, int depth, bint timed, Goal goal,
                 MoveValues* out) noexcept nogil:
    # Searches an unfinished position to `depth` or, if `timed`, to each depth in turn until the host stops it. `out`
    # gets the answer of the last depth that finished. For NO_ROLL that is one entry, the position's own chance.
    cdef MoveValues latest
    cdef int reached
    search.depth = 0
    if search.corrections and goal in (BEST_MOVE, LIKELY_MOVE):
        choose_perfectly(search, node, roll, out)
        return
    if goal in (BEST_MOVE, LIKELY_MOVE) and count(movable(search.rules, node.position, roll)) <= 1:
        depth = 1
    cdef int first = min(depth, 1) if timed else depth
    for reached in range(first, depth + 1):
        begin(search, reached)
        if roll == NO_ROLL:
            latest.best = 0
            latest.chances[0] = 0.5 + position_value(search, node, reached)
        else:
            rank_moves(search, node, roll, reached, goal, &latest)
        if search.stopped:
            return
        out[0], search.depth = latest, reached


cdef float position_value(Search* search, Node node, int depth) noexcept nogil:
    # The value of an unfinished position before its roll. At depth 0 that is the evaluator's own.
    cdef Step staying = Step(node.position, False, True)
    cdef float found
    announce(search, &staying, 1, node.dark_turn, depth)
    if depth:
        return after(search, staying, node.dark_turn, depth, EXACT)
    score_all(search, &staying, 1, node.dark_turn, &found)
    return as_value(search, found)


cdef void rank_moves(Search* search, Node node, int roll, int depth, Goal goal, MoveValues* out) noexcept nogil:
    cdef MoveList moves
    cdef int at, best = 1
    list_roll(search, node.position, roll, &moves)
    announce(search, moves.steps + 1, moves.total - 1, node.dark_turn, depth - 1)
    if goal == LIKELY_MOVE:
        keep_likely(search, node, &moves, depth)
    elif goal != EVERY_VALUE and has_margins(search, depth):
        keep_proven(search, node, &moves, depth)

    if moves.total == 2 and depth > 1 and goal in (BEST_MOVE, LIKELY_MOVE):
        pass  # The margins have left one move.
    elif goal in (BEST_MOVE, BEST_VALUE) and search.prune and depth > 2:
        best = choose_with_bounds(search, node, &moves, depth, goal)
    else:
        best = choose_plainly(search, node, &moves, depth, LIKELY if goal == LIKELY_MOVE else EXACT)

    out.count, out.best = moves.total - 1, best - 1
    for at in range(out.count):
        out.sources[at], out.chances[at] = source_of(node.position, moves.steps[at + 1]), 0.5 + moves.scores[at + 1]


cdef inline void list_roll(const Search* search, Position position, int roll, MoveList* moves) noexcept nogil:
    # The moves of one roll, or else the pass, from index 1. They are listed under the roll 1, whatever it is.
    cdef Squares left = movable(search.rules, position, roll)
    moves.total, moves.rolls[0] = 1, 0
    while True:
        moves.steps[moves.total] = step(search.rules, position, lowest(left), roll) if left else passing(position)
        moves.rolls[moves.total] = 1
        moves.total += 1
        left &= left - 1
        if not left:
            return


cdef inline int source_of(Position position, Step made) noexcept nogil:
    cdef Squares vacated = position.me & ~made.after.me & BOARD
    if vacated:
        return lowest(vacated)
    return NO_MOVE if made.after.me == position.me else 0


cdef inline bint beats(const MoveList* moves, int at, int best) noexcept nogil:
    # Of equal moves, that from the lowest square wins.
    return moves.scores[at] > moves.scores[best] or (moves.scores[at] == moves.scores[best] and at < best)


cdef int choose_plainly(Search* search, Node node, MoveList* moves, int depth, int bound) noexcept nogil:
    # Values every move, and returns the index of the best.
    cdef int at, best = 1
    if depth == 1:
        value_at_once(search, node, moves)
    for at in range(1, moves.total):
        if depth > 1:
            moves.scores[at] = after(search, moves.steps[at], node.dark_turn, depth - 1, bound)
        if beats(moves, at, best):
            best = at
    return best


cdef int choose_with_bounds(Search* search, Node node, MoveList* moves, int depth, Goal goal) noexcept nogil:
    # Returns the index of the best move. Where its value is not wanted, the favourite is chosen as soon as its lower
    # bound beats the upper bound of every other move.
    # Screening by proven margins has scored the moves already. Otherwise a shallower search does: evaluators other
    # than a net often err, and a wrong favourite costs more than that.
    cdef int favourites[8]
    if not has_margins(search, depth):
        choose_plainly(search, node, moves, 1 if is_accurate(search.kind) else depth - 2, EXACT)
    find_favourites(moves, favourites)
    cdef int at, favourite = favourites[1], best = favourite, known = LOWER if goal == BEST_MOVE else EXACT
    moves.scores[favourite] = after(search, moves.steps[favourite], node.dark_turn, depth - 1, known)
    for at in range(1, moves.total):
        if at == favourite:
            continue
        moves.scores[at] = after(search, moves.steps[at], node.dark_turn, depth - 1, UPPER)
        if known == LOWER and beats(moves, at, best):
            known = EXACT
            moves.scores[favourite] = after(search, moves.steps[favourite], node.dark_turn, depth - 1, EXACT)
        if beats(moves, at, best):
            moves.scores[at] = after(search, moves.steps[at], node.dark_turn, depth - 1, EXACT)
            if beats(moves, at, best):
                best = at
    return best
