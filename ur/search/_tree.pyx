"""Expectiminimax with a transposition table and exact pruning.

Holding one side to its favourite move (the one that the evaluator likes best) at every roll gives a bound on a value,
for a fraction of the work. So the favourite is searched in full, and another move only if its upper bound is higher.
Bounds and exact values are the same monotone sums in the same order, so pruning does not change a single bit.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t, uint64_t

from .._core cimport MAX_MOVES, NO_MOVE, ROLLS, Position, Squares, Step, lowest, movable, packed, step, swapped_if
from ..evaluation.compiled cimport CLASSIC_SHORT, FUNCTION, NET, MoveValues, NetTables, net_scores
from .searcher cimport BEST_MOVE, EVERY_VALUE, LIKELY_MOVE, Entry, Goal, Search, Searcher, slot

include "_last_level.pxi"

cdef enum Bound:  # Negating one of the first three gives it as the other side sees it.
    LOWER = -1
    EXACT = 0
    UPPER = 1
    LIKELY = 2  # no bound at all: both sides are held to the moves near their favourites

# In logits, how far a move may trail the best in a selective search.
cdef struct Margins:
    float root    # after depth 1
    float factor  # by which that shrinks at each further depth
    float inner   # inside the tree

cdef Margins NET_MARGINS = Margins(0.03, 0.6, 0.004), CLASSIC_MARGINS = Margins(0.15, 0.7, 0.01)


def tune(net, classic):
    global NET_MARGINS, CLASSIC_MARGINS
    NET_MARGINS, CLASSIC_MARGINS = Margins(net[0], net[1], net[2]), Margins(classic[0], classic[1], classic[2])


cdef inline const Margins* margins(const Search* search) noexcept nogil:
    return &NET_MARGINS if search.kind == NET else &CLASSIC_MARGINS


cdef inline uint64_t identity(const Search* search, Node node) noexcept nogil:
    return packed(node.position) | (node.dark_turn & (search.kind == FUNCTION))


cdef inline float cached_last_level(Search* search, Node node) noexcept nogil:
    cdef uint64_t position = identity(search, node)
    cdef Entry* entry = slot(&search.shallow, position, 0)
    cdef float value
    if entry.position == position and entry.note == search.epoch:
        search.hits += 1
        return entry.value
    value = last_level_by_table(search, node.position) if search.kind == CLASSIC_SHORT else last_level(search, node)
    if search.shallow.slots and not search.stopped:
        entry[0] = Entry(position, value, search.epoch)
    return value


cdef float after(Search* search, Step made, bint dark_turn, int depth, int bound) noexcept nogil:
    # The value of a move to the side that made it, with `depth` (at least 1) moves still to come.
    cdef Node node = Node(swapped_if(made.after, not made.again), dark_turn ^ (not made.again))
    cdef int sign = 2 * made.again - 1
    search.nodes += 1
    if made.after.me == 0:
        return 0.5
    if depth == 1:
        return sign * cached_last_level(search, node)
    return sign * before_roll(search, node, depth, bound if bound == LIKELY else sign * bound)


cdef inline uint32_t note(const Search* search, int depth, int bound) noexcept nogil:
    return search.epoch | depth << 2 | (bound & 3)


cdef float before_roll(Search* search, Node node, int depth, int bound) noexcept nogil:
    # The value at a depth of 2 or more, or the bound on it that is asked for.
    bound = EXACT if bound == UPPER and depth == 2 else bound
    cdef uint64_t position = identity(search, node)
    cdef Entry* entry = slot(&search.deeper, position, depth)
    # An exact value serves for a bound, but not in a selective search, whose answer would then depend on the table.
    cdef int serving = LIKELY if bound == LIKELY else EXACT
    if entry.position == position and entry.note in (note(search, depth, bound), note(search, depth, serving)):
        search.hits += 1
        return entry.value
    if search.nodes >= search.next_poll:
        (<Searcher>search.searcher).poll()
    if search.stopped:
        return 0

    cdef Leaves moves
    cdef float by_roll[8]
    cdef int favourites[8]
    cdef int at, roll
    cdef float found, margin = margins(search).inner * (0.25 if search.kind == FUNCTION else 1)
    # One move above the last level a bound costs as much as the value, so there is nothing to prune.
    cdef bint favourites_first = bound != UPPER and (bound != EXACT or (search.prune and depth > 2))
    list_leaves(search, node.position, &moves)
    clear_scores(by_roll)
    if favourites_first:
        find_favourites(search, node, &moves, favourites)
        for roll in range(1, search.rules.rolls):
            if favourites[roll]:
                by_roll[roll] = after(search, moves.steps[favourites[roll]], node.dark_turn, depth - 1, bound)
    for at in range(1, 1 if bound == LOWER else moves.total):
        roll = moves.rolls[at]
        if favourites_first and (
            at == favourites[roll] or (
                moves.scores[at] < moves.scores[favourites[roll]] - margin if bound == LIKELY
                else after(search, moves.steps[at], node.dark_turn, depth - 1, UPPER) <= by_roll[roll]
            )
        ):
            continue
        by_roll[roll] = max(by_roll[roll], after(search, moves.steps[at], node.dark_turn, depth - 1, bound))
    by_roll[0] = after(search, moves.steps[0], node.dark_turn, depth - 1, bound) if may_pass(search, by_roll) else 0
    found = mean_of_best(search, by_roll, False)
    if search.deeper.slots and not search.stopped:
        entry[0] = Entry(position, found, note(search, depth, bound))
    return found


cdef inline bint may_pass(const Search* search, const float* by_roll) noexcept nogil:
    # Whether some roll has no move, as a roll of 0 never has.
    cdef int roll
    for roll in range(search.rules.rolls):
        if search.rules.odds[roll] and by_roll[roll] == -INFINITY:
            return True
    return False


cdef inline void find_favourites(Search* search, Node node, Leaves* moves, int* favourites) noexcept nogil:
    # Scores the moves, and finds the index of the best of each roll, or 0 where there is none.
    cdef int at
    score_all(search, moves.steps + 1, moves.total - 1, node.dark_turn, moves.scores + 1)
    moves.scores[0] = -INFINITY
    for at in range(8):
        favourites[at] = 0
    for at in range(1, moves.total):
        favourites[moves.rolls[at]] ^= (favourites[moves.rolls[at]] ^ at) & -<int>(
            moves.scores[at] > moves.scores[favourites[moves.rolls[at]]]
        )


cdef void choose_exactly(Search* search, const Step* moves, bint dark_turn, int depth, Goal goal,
                         MoveValues* out) noexcept nogil:
    # `out.best` starts as the favourite. To choose it, it is enough that its lower bound beats every upper bound.
    cdef bint pruning = search.prune and depth > 2 and goal != EVERY_VALUE
    cdef int index, favourite = out.best, known = LOWER if pruning and goal == BEST_MOVE else EXACT
    out.chances[favourite] = 0.5 + after(search, moves[favourite], dark_turn, depth - 1, known)
    for index in range(out.count):
        if index == favourite:
            continue
        if pruning:
            out.chances[index] = 0.5 + after(search, moves[index], dark_turn, depth - 1, UPPER)
            if known == LOWER and beats(out, index):
                known = EXACT
                out.chances[favourite] = 0.5 + after(search, moves[favourite], dark_turn, depth - 1, EXACT)
            if not beats(out, index):
                continue
        out.chances[index] = 0.5 + after(search, moves[index], dark_turn, depth - 1, EXACT)
        if beats(out, index):
            out.best = index


cdef void choose_selectively(Search* search, const Step* moves, bint dark_turn, int depth,
                             MoveValues* out) noexcept nogil:
    # From the chances at depth 1, deepens a move at a time, and drops the moves that trail by more than a margin.
    cdef double best, margin = margins(search).root
    cdef int index, left, reached
    for reached in range(2, depth + 1):
        best, left = out.chances[out.best], 0
        for index in range(out.count):
            out.chances[index] = -1 if out.chances[index] < best - margin * best * (1 - best) else out.chances[index]
            left += out.chances[index] >= 0
        search.settled = left == 1
        if search.settled:
            return
        for index in range(out.count):
            if out.chances[index] >= 0:
                out.chances[index] = 0.5 + after(search, moves[index], dark_turn, reached - 1, LIKELY)
        find_best(out)
        margin *= margins(search).factor


cdef inline void find_best(MoveValues* moves) noexcept nogil:
    cdef int index
    moves.best = 0
    for index in range(1, moves.count):
        moves.best = index if moves.chances[index] > moves.chances[moves.best] else moves.best


cdef class TreeSearch(Searcher):
    """A searcher with this build of the tree walk."""

    cdef void rank(self, Position position, bint dark_turn, int roll, int depth, Goal goal,
                   MoveValues* out) noexcept nogil:
        cdef Search* search = &self.search
        cdef Step moves[MAX_MOVES]
        cdef float scores[MAX_MOVES]
        cdef Squares left = movable(search.rules, position, roll)
        cdef int index
        out.count, out.best, out.sources[0], moves[0] = left == 0, 0, NO_MOVE, passing(position)
        while left:
            out.sources[out.count], moves[out.count] = lowest(left), step(search.rules, position, lowest(left), roll)
            out.count += 1
            left &= left - 1
        if depth == 1 or goal == LIKELY_MOVE or (search.prune and depth > 2 and goal != EVERY_VALUE):
            score_all(search, moves, out.count, dark_turn, scores)
            for index in range(out.count):
                out.chances[index] = 0.5 + as_value(search, scores[index])
            find_best(out)
        if goal == LIKELY_MOVE:
            choose_selectively(search, moves, dark_turn, depth, out)
        elif depth > 1:
            choose_exactly(search, moves, dark_turn, depth, goal, out)

    cdef float value(self, Position position, bint dark_turn, int depth) noexcept nogil:
        cdef Step staying = Step(position, False, True)
        cdef float found
        if depth:
            return after(&self.search, staying, dark_turn, depth, EXACT)
        score_all(&self.search, &staying, 1, dark_turn, &found)
        return as_value(&self.search, found)

    cdef void scores(self, const uint64_t* positions, int total, float* found) noexcept nogil:
        cdef Search* search = &self.search
        cdef Position position
        cdef int at
        for at in range(total):
            position = Position(<uint32_t>positions[at], positions[at] >> 32)
            if search.kind != NET:
                found[at] = score(search, Step(position, False, True), False)
            elif at % 32 == 0:
                net_scores(<const NetTables*>search.weights, positions + at, min(total - at, 32), found + at)


cdef inline bint beats(const MoveValues* moves, int index) noexcept nogil:
    # Of equal moves, that from the lowest square wins.
    cdef double value = moves.chances[index], best = moves.chances[moves.best]
    return value > best or (value == best and index < moves.best)
