# The last level of the tree, where a search spends nearly all its time. Part of _tree.pyx.

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint64_t

from .._core cimport (
    MAX_MOVES, ROLLS, Position, Squares, Step, barred, lowest, packed, seen, sources, step, swapped, swapped_if,
    to_roll,
)
from ..evaluation.compiled cimport (
    CLASSIC_LONG, CLASSIC_SHORT, FUNCTION, NET, NET_BATCH, ClassicTables, NetTables, classic_long, classic_short,
    net_scores, squash, squash_eight,
)
from .searcher cimport MoveBit, MoveWord, Search, Searcher


cdef extern from "ur/search/mean.h" nogil:
    float roll_mean(const float* chances, const float* by_roll, int step, int rolls)


cdef enum:
    MAX_LEAVES = 1 + (ROLLS - 1) * MAX_MOVES

cdef struct Node:
    Position position
    bint dark_turn  # only a user's function can tell the colours apart

# Every move of a position, by roll and then by source, after the pass, which has the roll 0.
cdef struct Leaves:
    int total
    Step steps[MAX_LEAVES]
    uint8_t rolls[MAX_LEAVES]
    float scores[MAX_LEAVES]

# Leaves that wait for the net. Each counts, times its sign, towards the best of one position's roll.
cdef struct Waiting:
    uint64_t keys[NET_BATCH]
    float signs[NET_BATCH]
    float* bests[NET_BATCH]


cdef inline Step passing(Position position) noexcept nogil:
    return Step(position, False, False)


cdef inline float mean(const Search* search, const float* by_roll) noexcept nogil:
    return roll_mean(search.chances, by_roll, 1, search.rules.rolls)


cdef inline uint64_t move_bits(const MoveWord* word, Squares own, Squares targets) noexcept nogil:
    # The moves of `own` pieces that land on `targets`.
    cdef uint64_t bits = 0
    cdef int part
    for part in range(4):
        bits |= <uint64_t>(own & word.reach[part] & <Squares>(<int>targets >> word.rolls[part])) << word.shifts[part]
    return bits


cdef inline float score(Search* search, Step made, bint dark_turn) noexcept nogil:
    # What an evaluator other than the net makes of a move, for the side that made it.
    cdef float found
    if made.after.me == 0:
        return 0.5 if search.kind == FUNCTION else INFINITY
    if search.kind == CLASSIC_SHORT:
        return classic_short(<const ClassicTables*>search.weights, made.after, made.again)
    if search.kind == CLASSIC_LONG:
        return classic_long(<const ClassicTables*>search.weights, search.rules, made.after, made.again)
    found = (<Searcher>search.searcher).ask(to_roll(made), dark_turn ^ (not made.again))
    return found if made.again else -found


cdef inline void score_by_net(Search* search, const Step* moves, int total, float* scores) noexcept nogil:
    cdef uint64_t keys[MAX_LEAVES]
    cdef int at
    for at in range(total):
        keys[at] = packed(swapped_if(moves[at].after, not moves[at].again))
    net_scores(<const NetTables*>search.weights, keys, total, scores)
    for at in range(total):
        scores[at] = INFINITY if moves[at].after.me == 0 else (2 * moves[at].again - 1) * scores[at]


cdef void score_all(Search* search, const Step* moves, int total, bint dark_turn, float* scores) noexcept nogil:
    cdef int at
    search.nodes += total
    if search.kind == NET:
        score_by_net(search, moves, total, scores)
        return
    for at in range(total):
        scores[at] = score(search, moves[at], dark_turn)


cdef inline float as_value(const Search* search, float found) noexcept nogil:
    return found if search.kind == FUNCTION else squash(found)


cdef inline void list_leaves(const Search* search, Position position, Leaves* leaves) noexcept nogil:
    cdef Squares own = sources(position.me), free = ~barred(search.rules, position)
    cdef const MoveBit* move
    cdef uint64_t left
    cdef int word, total = 1
    leaves.steps[0], leaves.rolls[0] = passing(position), 0
    for word in range(search.words):
        left = move_bits(&search.moves[word], own, free)
        while left:
            move = &search.moves[word].bits[lowest(left)]
            leaves.steps[total], leaves.rolls[total] = step(search.rules, position, move.source, move.roll), move.roll
            total += 1
            left &= left - 1
    leaves.total = total


cdef inline float mean_of_best(const Search* search, float* by_roll, bint squashing) noexcept nogil:
    # Scores were compared as they are, and only the best of each roll becomes a chance. A roll without one passes.
    cdef float passed = by_roll[0]
    cdef int roll
    for roll in range(8):
        by_roll[roll] = passed if by_roll[roll] == -INFINITY else by_roll[roll]
    if squashing:
        squash_eight(by_roll)
    return mean(search, by_roll)


cdef inline void clear_scores(float* by_roll) noexcept nogil:
    cdef int roll
    for roll in range(8):
        by_roll[roll] = -INFINITY


cdef float last_level(Search* search, Node node) noexcept nogil:
    # The value at depth 1.
    cdef Leaves leaves
    cdef float by_roll[8]
    cdef int at
    list_leaves(search, node.position, &leaves)
    score_all(search, leaves.steps, leaves.total, node.dark_turn, leaves.scores)
    clear_scores(by_roll)
    for at in range(leaves.total):
        by_roll[leaves.rolls[at]] = max(by_roll[leaves.rolls[at]], leaves.scores[at])
    return mean_of_best(search, by_roll, search.kind != FUNCTION)


cdef inline float last_level_by_table(Search* search, Position position) noexcept nogil:
    # The same for `classic` on a short path. Most moves leave the other side as it is, and share that half of the work.
    cdef const ClassicTables* tables = <const ClassicTables*>search.weights
    cdef Squares own = sources(position.me), free = ~barred(search.rules, position)
    cdef Squares prey = seen(search.rules, position.you) & free
    cdef const MoveWord* word
    cdef const MoveBit* move
    cdef Position after = position
    cdef Step made
    cdef float found
    cdef float by_roll[8]
    cdef uint64_t left
    cdef int at, nodes = 1
    clear_scores(by_roll)
    by_roll[0] = classic_short(tables, position, False)
    for at in range(search.words):
        word = &search.moves[at]
        left = move_bits(word, own, free ^ prey)
        while left:
            move = &word.bits[lowest(left)]
            after.me = position.me + move.change
            found = classic_short(tables, after, move.again) if after.me else INFINITY
            by_roll[move.roll] = max(by_roll[move.roll], found)
            left, nodes = left & (left - 1), nodes + 1
        left = move_bits(word, own, prey)
        while left:
            move = &word.bits[lowest(left)]
            made = step(search.rules, position, move.source, move.roll)
            by_roll[move.roll] = max(by_roll[move.roll], classic_short(tables, made.after, made.again))
            left, nodes = left & (left - 1), nodes + 1
    search.nodes += nodes
    return mean_of_best(search, by_roll, True)


cdef inline int list_for_net(const Search* search, Position position, float* by_roll, Waiting* waiting,
                             int total) noexcept nogil:
    # Adds a position's leaves to the `total` that wait, and gives their new number.
    cdef Squares own = sources(position.me), free = ~barred(search.rules, position)
    cdef Squares prey = seen(search.rules, position.you)
    cdef const MoveBit* move
    cdef Step made
    cdef uint64_t left
    cdef int word
    clear_scores(by_roll)
    waiting.keys[total], waiting.signs[total], waiting.bests[total] = packed(swapped(position)), -1, by_roll
    total += 1
    for word in range(search.words):
        left = move_bits(&search.moves[word], own, free)
        while left:
            move = &search.moves[word].bits[lowest(left)]
            made = Step(Position(position.me + move.change, position.you), False, move.again)
            if <uint64_t>prey >> move.target & 1 or made.after.me == 0:
                made = step(search.rules, position, move.source, move.roll)
                by_roll[move.roll] = by_roll[move.roll] if made.after.me else INFINITY
            waiting.keys[total] = packed(swapped_if(made.after, not made.again))
            waiting.signs[total], waiting.bests[total] = 2 * made.again - 1, by_roll + move.roll
            left, total = left & (left - 1), total + 1
    return total


cdef void last_levels_by_net(Search* search, const Node* nodes, const int* places, int total,
                             float* values) noexcept nogil:
    # The same for a net, for the nodes at several `places` at once, since long batches keep the processor busy.
    cdef float by_roll[MAX_LEAVES][8]
    cdef float logits[NET_BATCH]
    cdef Waiting waiting
    cdef int node, at, leaves = 0
    for node in range(total):
        leaves = list_for_net(search, nodes[places[node]].position, by_roll[node], &waiting, leaves)
        if leaves + MAX_LEAVES > NET_BATCH or node + 1 == total:
            net_scores(<const NetTables*>search.weights, waiting.keys, leaves, logits)
            for at in range(leaves):
                waiting.bests[at][0] = max(waiting.bests[at][0], waiting.signs[at] * logits[at])
            search.nodes, leaves = search.nodes + leaves, 0
    for node in range(total):
        values[places[node]] = mean_of_best(search, by_roll[node], True)
