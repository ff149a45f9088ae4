# The last level of the tree, where a search spends nearly all its time. Part of _tree.pyx.

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t, uint64_t

from .._core cimport (
    MAX_MOVES, NO_MOVE, ROLLS, Position, Squares, Step, barred, lowest, movable_past, packed, sources, step, swapped_if,
    to_roll,
)
from .searcher cimport Entry, Search, Searcher, slot
from ..evaluation.compiled cimport (
    CLASSIC_LONG, CLASSIC_SHORT, NET, ClassicTables, NetTables, classic_long, classic_short, net_scores, squash,
    squash_eight,
)


cdef extern from "ur/search/mean.h" nogil:
    float roll_mean(const float* chances, const float* by_roll, int step)


cdef enum:
    SOURCE_BITS = 5
    MOST_LEAVES = 1 + (ROLLS - 1) * MAX_MOVES

cdef struct Node:
    Position position
    bint dark_turn  # only a user's function can tell the colours apart

# Each evaluator has its own copy of the innermost loop, told apart by the type of a pointer that is never followed.
cdef struct ShortClassic:
    char unused
cdef struct LongClassic:
    char unused
cdef struct Function:
    char unused

ctypedef fused Formula:
    ShortClassic
    LongClassic
    Function


cdef inline Step passing(Position position) noexcept nogil:
    return Step(position, False, False)


cdef inline float score(Formula* _evaluator, Search* search, Step made, bint dark_turn) noexcept nogil:
    # What the evaluator makes of a move, for the side that made it.
    cdef float found
    if Formula is Function:
        if made.after.me == 0:
            return 0.5
        found = (<Searcher>search.searcher).ask(to_roll(made), dark_turn ^ (not made.again))
        return found if made.again else -found
    else:
        if made.after.me == 0:
            return INFINITY
        if Formula is ShortClassic:
            return classic_short(<const ClassicTables*>search.weights, made.after, made.again)
        else:
            return classic_long(<const ClassicTables*>search.weights, search.rules, made.after, made.again)


cdef inline float leaf(Search* search, Step made, bint dark_turn) noexcept nogil:
    cdef float found = 0
    search.nodes += 1
    if search.kind == NET:
        score_by_net(search, &made, 1, &found)
        return squash(found)
    if search.kind == CLASSIC_SHORT:
        return squash(score(<ShortClassic*>NULL, search, made, dark_turn))
    if search.kind == CLASSIC_LONG:
        return squash(score(<LongClassic*>NULL, search, made, dark_turn))
    return score(<Function*>NULL, search, made, dark_turn)


cdef inline float mean(const Search* search, const float* by_roll) noexcept nogil:
    return roll_mean(search.chances, by_roll, 1)


cdef float last_level(Formula* evaluator, Search* search, Node node, uint32_t* favourites) noexcept nogil:
    # The value at depth 1. Scores are compared as they are, and only the best of each roll becomes a chance.
    cdef float by_roll[8]
    cdef float best, found
    cdef int roll, source, favourite, nodes = 0
    cdef uint32_t chosen = 0
    cdef Squares left, own = sources(node.position.me), closed = barred(search.rules, node.position)
    by_roll[:] = [0, 0, 0, 0, 0, 0, 0, 0]
    cdef bint knows_pass = search.rules.odds[0] != 0
    if knows_pass:
        by_roll[0] = score(evaluator, search, passing(node.position), node.dark_turn)
    for roll in range(1, ROLLS):
        left = movable_past(search.rules, own, closed, roll)
        best, favourite = -INFINITY, NO_MOVE
        if not left:
            if not knows_pass:
                by_roll[0], knows_pass = score(evaluator, search, passing(node.position), node.dark_turn), True
            best = by_roll[0]
        while left:
            source = lowest(left)
            left &= left - 1
            found = score(evaluator, search, step(search.rules, node.position, source, roll), node.dark_turn)
            favourite = source if found > best else favourite
            best = found if found > best else best
            nodes += 1
        by_roll[roll] = best
        chosen |= favourite << SOURCE_BITS * (roll - 1)
    search.nodes += nodes + knows_pass
    favourites[0] = chosen
    if Formula is not Function:
        squash_eight(by_roll)
    return mean(search, by_roll)


cdef inline void score_by_net(Search* search, const Step* moves, int total, float* scores) noexcept nogil:
    # `score` of each move, through a small table, since a third of them were lately reached in another order.
    cdef Entry* entries[MOST_LEAVES]
    cdef uint64_t keys[MOST_LEAVES]
    cdef int places[MOST_LEAVES]
    cdef float logits[MOST_LEAVES]
    cdef Position rolling
    cdef int at, unknown = 0
    for at in range(total):
        rolling = swapped_if(moves[at].after, not moves[at].again)
        keys[unknown], places[unknown] = packed(rolling), at
        entries[unknown] = slot(&search.leaves, keys[unknown], 0)
        scores[at] = entries[unknown].value
        unknown += (entries[unknown].position != keys[unknown]) | (entries[unknown].note != search.epoch)
    net_scores(<const NetTables*>search.weights, keys, unknown, logits)
    for at in range(unknown):
        scores[places[at]] = logits[at]
        if search.leaves.slots:
            entries[at][0] = Entry(keys[at], logits[at], search.epoch)
    for at in range(total):
        scores[at] = INFINITY if moves[at].after.me == 0 else (2 * moves[at].again - 1) * scores[at]


cdef float last_level_by_net(Search* search, Node node, uint32_t* favourites) noexcept nogil:
    # `last_level` for the network, whose scores are worth gathering into a batch.
    cdef Step moves[MOST_LEAVES]
    cdef float scores[MOST_LEAVES]
    cdef int codes[MOST_LEAVES]  # a move's roll, above its source square
    cdef float by_roll[8]
    cdef int chosen[ROLLS]
    cdef Squares own = sources(node.position.me), closed = barred(search.rules, node.position)
    cdef int at, roll, total = 1
    cdef uint64_t left
    moves[0], scores[0] = passing(node.position), 0
    for roll in range(1, ROLLS, 2):
        left = movable_past(search.rules, own, closed, roll + 1)
        left = left << 32 | movable_past(search.rules, own, closed, roll)
        while left:
            codes[total] = (roll << SOURCE_BITS) + lowest(left)
            moves[total] = step(search.rules, node.position, codes[total] & NO_MOVE, codes[total] >> SOURCE_BITS)
            total += 1
            left &= left - 1
    score_by_net(search, moves, total, scores)
    by_roll[:] = [scores[0], -INFINITY, -INFINITY, -INFINITY, -INFINITY, 0, 0, 0]
    chosen[:] = [NO_MOVE, NO_MOVE, NO_MOVE, NO_MOVE, NO_MOVE]
    for at in range(1, total):
        roll = codes[at] >> SOURCE_BITS
        chosen[roll] ^= (chosen[roll] ^ (codes[at] & NO_MOVE)) & -<int>(scores[at] > by_roll[roll])
        by_roll[roll] = max(by_roll[roll], scores[at])
    favourites[0] = 0
    for roll in range(1, ROLLS):
        by_roll[roll] = scores[0] if chosen[roll] == NO_MOVE else by_roll[roll]
        favourites[0] |= chosen[roll] << SOURCE_BITS * (roll - 1)
    search.nodes += total
    squash_eight(by_roll)
    return mean(search, by_roll)


cdef inline float last_level_by_kind(Search* search, Node node, uint32_t* favourites) noexcept nogil:
    if search.kind == NET:
        return last_level_by_net(search, node, favourites)
    if search.kind == CLASSIC_SHORT:
        return last_level(<ShortClassic*>NULL, search, node, favourites)
    if search.kind == CLASSIC_LONG:
        return last_level(<LongClassic*>NULL, search, node, favourites)
    return last_level(<Function*>NULL, search, node, favourites)
