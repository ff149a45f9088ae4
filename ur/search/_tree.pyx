"""Expectiminimax with a transposition table and exact pruning.

Holding one side to its favourite move (the one that the evaluator likes best) at every roll gives a bound on a value,
for a fraction of the work. So the favourite is searched in full, and another move only if its upper bound is higher.
Bounds and exact values are the same monotone sums in the same order, so pruning does not change a single bit.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t, uint64_t

from .._core cimport (
    MAX_MOVES, NO_MOVE, ROLLS, Position, Squares, Step, barred, lowest, movable, movable_past, packed, sources, step,
    to_roll,
)
from .searcher cimport BEST_MOVE, EVERY_VALUE, Entry, Goal, Search, Searcher, slot
from ..evaluation.compiled cimport FUNCTION, MoveValues

include "_last_level.pxi"

cdef enum Bound:  # Negating one gives it as the other side sees it.
    LOWER = -1
    EXACT = 0
    UPPER = 1

cdef enum:
    FAVOURITES = 0xfffff  # in the note of a last-level entry, the favourite's source square for each roll from 1 to 4


cdef inline uint64_t identity(const Search* search, Node node) noexcept nogil:
    return packed(node.position) | (node.dark_turn & (search.kind == FUNCTION))


cdef inline float cached_last_level(Search* search, Node node, uint32_t* favourites) noexcept nogil:
    # `last_level`, through the table.
    cdef uint64_t position = identity(search, node)
    cdef Entry* entry = slot(&search.shallow, position, 0)
    cdef float value
    if entry.position == position and (entry.note ^ search.epoch) <= FAVOURITES:
        search.hits += 1
        favourites[0] = entry.note
        return entry.value
    value = last_level_by_kind(search, node, favourites)
    if search.shallow.slots and not search.stopped:
        entry[0] = Entry(position, value, search.epoch | favourites[0])
    return value


cdef inline float after(Search* search, Step made, bint dark_turn, int depth, int bound) noexcept nogil:
    # The value of a move to the side that made it, with `depth` (at least 1) moves still to come.
    cdef uint32_t favourites
    cdef Node node = Node(to_roll(made), dark_turn ^ (not made.again))
    cdef int sign = 2 * made.again - 1
    search.nodes += 1
    if made.after.me == 0:
        return 0.5
    if depth == 1:
        return sign * cached_last_level(search, node, &favourites)
    return sign * before_roll(search, node, depth, sign * bound)


cdef inline uint32_t note(const Search* search, int depth, int bound) noexcept nogil:
    return search.epoch | depth << 2 | (bound & 3)


cdef float before_roll(Search* search, Node node, int depth, int bound) noexcept nogil:
    # The value at a depth of 2 or more, or the bound on it that is asked for.
    cdef uint64_t position = identity(search, node)
    cdef Entry* entry = slot(&search.deeper, position, depth)
    if entry.position == position and entry.note in (note(search, depth, EXACT), note(search, depth, bound)):
        search.hits += 1
        return entry.value
    if search.nodes >= search.next_poll:
        (<Searcher>search.searcher).poll()
    if search.stopped:
        return 0

    cdef float by_roll[ROLLS]
    cdef float best, found
    cdef int roll, favourite
    cdef uint32_t favourites = 0
    cdef Step made
    cdef Squares left, own = sources(node.position.me), closed = barred(search.rules, node.position)
    # One move above the last level a bound costs as much as the value, so there is nothing to prune.
    cdef bint favourite_first = bound == LOWER or (bound == EXACT and search.prune and depth > 2)
    cdef bint knows_pass = search.rules.odds[0] != 0
    if favourite_first:
        cached_last_level(search, node, &favourites)
    if bound == UPPER and depth == 2:
        bound = EXACT
    by_roll[0] = after(search, passing(node.position), node.dark_turn, depth - 1, bound) if knows_pass else 0
    for roll in range(1, ROLLS):
        left = movable_past(search.rules, own, closed, roll)
        best = -INFINITY
        if not left:
            if not knows_pass:
                by_roll[0], knows_pass = after(search, passing(node.position), node.dark_turn, depth - 1, bound), True
            best = by_roll[0]
        elif favourite_first:
            favourite = (favourites >> SOURCE_BITS * (roll - 1)) & NO_MOVE
            best = after(search, step(search.rules, node.position, favourite, roll), node.dark_turn, depth - 1, bound)
            left = 0 if bound == LOWER else left ^ (1u << favourite)
        while left:
            made = step(search.rules, node.position, lowest(left), roll)
            left &= left - 1
            if not favourite_first or after(search, made, node.dark_turn, depth - 1, UPPER) > best:
                found = after(search, made, node.dark_turn, depth - 1, bound)
                best = found if found > best else best
        by_roll[roll] = best
    found = mean(search, by_roll)
    if search.deeper.slots and not search.stopped:
        entry[0] = Entry(position, found, note(search, depth, bound))
    return found


cdef class TreeSearch(Searcher):
    """A searcher with this build of the tree walk."""

    cdef void rank(self, Position position, bint dark_turn, int roll, int depth, Goal goal,
                   MoveValues* out) noexcept nogil:
        cdef Search* search = &self.search
        cdef Step moves[MAX_MOVES]
        cdef Squares left = movable(search.rules, position, roll)
        cdef int index, favourite
        out.count, out.best, out.sources[0], moves[0] = left == 0, 0, NO_MOVE, passing(position)
        while left:
            out.sources[out.count], moves[out.count] = lowest(left), step(search.rules, position, lowest(left), roll)
            out.count += 1
            left &= left - 1
        cdef bint pruning = search.prune and depth > 2 and goal != EVERY_VALUE
        if depth == 1 or pruning:
            for index in range(out.count):
                out.chances[index] = 0.5 + leaf(search, moves[index], dark_turn)
                if out.chances[index] > out.chances[out.best]:
                    out.best = index
            if depth == 1:
                return
        favourite = out.best
        # To choose the favourite it is enough that its lower bound beats every other move's upper bound.
        cdef int known = LOWER if pruning and goal == BEST_MOVE else EXACT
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

    cdef float value(self, Position position, bint dark_turn, int depth) noexcept nogil:
        cdef Step staying = Step(position, False, True)
        if depth == 0:
            return leaf(&self.search, staying, dark_turn)
        return after(&self.search, staying, dark_turn, depth, EXACT)

    cdef void scores(self, const uint64_t* positions, int total, float* found) noexcept nogil:
        cdef Search* search = &self.search
        cdef Step staying
        cdef int at
        for at in range(total):
            staying = Step(Position(<uint32_t>positions[at], positions[at] >> 32), False, True)
            if search.kind == CLASSIC_SHORT:
                found[at] = score(<ShortClassic*>NULL, search, staying, False)
            elif search.kind == CLASSIC_LONG:
                found[at] = score(<LongClassic*>NULL, search, staying, False)
            elif at % 32 == 0:
                net_scores(<const NetTables*>search.weights, positions + at, min(total - at, 32), found + at)


cdef inline bint beats(const MoveValues* moves, int index) noexcept nogil:
    # Of equal moves, that from the lowest square wins.
    cdef double value = moves.chances[index], best = moves.chances[moves.best]
    return value > best or (value == best and index < moves.best)
