# The last level of the tree, where a search spends nearly all its time. Part of _root.pxi.

from libc.math cimport INFINITY, NAN
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from .._core cimport (
    MAX_MOVES, NO_ROLL, ROLLS, Position, Squares, Step, barred, lowest, make_key, packed, seen, sources, step, swapped,
    swapped_if,
)
from .._simd cimport larger
from ..evaluation.compiled cimport (
    CLASSIC_LONG, CLASSIC_SHORT, FUNCTION, NET, NET_BATCH, ClassicTables, NetTables, calls_python, classic_long,
    classic_short, gives_logits, net_scores, squash, squash_eight,
)
from .walk cimport MoveBit, MoveWord, Node, Search, move_bits


cdef extern from "ur/search/mean.h" nogil:
    float roll_mean(const float* chances, const float* by_roll, int step, int rolls)


cdef enum:
    MAX_LISTED = 1 + (ROLLS - 1) * MAX_MOVES  # at most 64, since `after_each` takes a bit for each

# Every move of a position, by roll and then by source, after the pass, which has the roll 0.
cdef struct MoveList:
    int total
    Step steps[MAX_LISTED]
    uint8_t rolls[MAX_LISTED]
    float scores[MAX_LISTED + 7]  # They are squashed eight at a time.

# A batch of leaves for the net. Leaf i updates the best score of one roll of its parent:
#     bests[i][0] = max(bests[i][0], signs[i] * logit(keys[i]))
cdef struct Pending:
    uint64_t keys[NET_BATCH]
    float signs[NET_BATCH]
    float* bests[NET_BATCH]


cdef inline Step passing(Position position) noexcept nogil:
    return Step(position, False, False)


cdef inline Node node_after(Step made, bint dark_turn) noexcept nogil:
    return Node(swapped_if(made.after, not made.again), dark_turn ^ (not made.again))


cdef inline uint64_t identity(const Search* search, Node node) noexcept nogil:
    # A node as one word, as the table holds it. The colour, where it matters, takes the unused bit 0.
    return packed(node.position) | (node.dark_turn & calls_python(search.kind))


cdef inline Node node_of(uint64_t identity) noexcept nogil:
    return Node(Position(<uint32_t>identity & ~1u, identity >> 32), identity & 1)


cdef inline float classic_score(const Search* search, Step made) noexcept nogil:
    # The logit that `classic` gives a move, for the side that made it.
    if made.after.me == 0:
        return INFINITY
    if search.kind == CLASSIC_SHORT:
        return classic_short(<const ClassicTables*>search.weights, made.after, made.again)
    return classic_long(<const ClassicTables*>search.weights, search.rules, made.after, made.again)


cdef inline int unfinished_keys(const Step* moves, int total, bint dark_turn, uint64_t* keys) noexcept nogil:
    # Lists the keys of the positions after those moves that do not win, and returns their number.
    cdef Node node
    cdef int at, listed = 0
    for at in range(total):
        node = node_after(moves[at], dark_turn)
        keys[listed] = make_key(node.position, node.dark_turn, NO_ROLL)
        listed += moves[at].after.me != 0
    return listed


cdef void score_by_function(Search* search, const Step* moves, int total, bint dark_turn, float* scores) noexcept nogil:
    cdef uint64_t keys[MAX_LISTED]
    cdef float values[MAX_LISTED]
    cdef int at, read = 0, listed = unfinished_keys(moves, total, dark_turn, keys)
    if listed:
        search.evaluate(search, keys, listed, values)
    for at in range(total):
        if moves[at].after.me == 0 or search.stopped:
            scores[at] = 0.5
        else:
            scores[at] = (2 * moves[at].again - 1) * values[read]
            read += 1


cdef inline void score_by_net(Search* search, const Step* moves, int total, float* scores) noexcept nogil:
    cdef uint64_t keys[MAX_LISTED]
    cdef int at
    for at in range(total):
        keys[at] = packed(swapped_if(moves[at].after, not moves[at].again))
    net_scores(<const NetTables*>search.weights, keys, total, scores)
    for at in range(total):
        scores[at] = INFINITY if moves[at].after.me == 0 else (2 * moves[at].again - 1) * scores[at]


cdef void score_all(Search* search, const Step* moves, int total, bint dark_turn, float* scores) noexcept nogil:
    # The evaluator's score of each move, for the side that made it.
    cdef int at
    search.nodes += total
    if search.kind == NET:
        score_by_net(search, moves, total, scores)
    elif search.kind == FUNCTION:
        score_by_function(search, moves, total, dark_turn, scores)
    elif search.kind in (CLASSIC_SHORT, CLASSIC_LONG):
        for at in range(total):
            scores[at] = classic_score(search, moves[at])
    else:  # A new kind needs a branch here. Until it has one, no test can pass.
        for at in range(total):
            scores[at] = NAN


cdef void logits_of(const Search* search, const uint64_t* positions, int total, float* found) noexcept nogil:
    # The logits that `classic` or a net gives the sides about to roll in unfinished, `packed` positions.
    cdef Position position
    cdef int at
    for at in range(total):
        position = Position(<uint32_t>positions[at], positions[at] >> 32)
        if search.kind in (CLASSIC_SHORT, CLASSIC_LONG):
            found[at] = classic_score(search, Step(position, False, True))
        elif search.kind != NET:  # As in `score_all`.
            found[at] = NAN
        elif at % NET_BATCH == 0:
            net_scores(<const NetTables*>search.weights, positions + at, min(total - at, NET_BATCH), found + at)


cdef inline float as_value(const Search* search, float found) noexcept nogil:
    return squash(found) if gives_logits(search.kind) else found


cdef inline void list_moves(const Search* search, Position position, MoveList* moves) noexcept nogil:
    cdef Squares own = sources(position.me), free = ~barred(search.rules, position)
    cdef const MoveBit* move
    cdef uint64_t left
    cdef int word, total = 1
    moves.steps[0], moves.rolls[0] = passing(position), 0
    for word in range(search.words):
        left = move_bits(&search.moves[word], own, free)
        while left:
            move = &search.moves[word].bits[lowest(left)]
            moves.steps[total], moves.rolls[total] = step(search.rules, position, move.source, move.roll), move.roll
            total += 1
            left &= left - 1
    moves.total = total


cdef inline float mean_of_best(const Search* search, float* by_roll, bint squashing) noexcept nogil:
    # The expectation over the rolls of each one's best score. A roll with no move takes that of the pass. Logits are
    # compared as they are, and `squashing` turns only the best of each roll into a chance.
    cdef float passed = by_roll[0]
    cdef int roll
    for roll in range(8):
        by_roll[roll] = passed if by_roll[roll] == -INFINITY else by_roll[roll]
    if squashing:
        squash_eight(by_roll)
    return roll_mean(search.chances, by_roll, 1, search.rules.rolls)


cdef inline void clear_scores(float* by_roll) noexcept nogil:
    cdef int roll
    for roll in range(8):
        by_roll[roll] = -INFINITY


cdef float last_level(Search* search, Node node) noexcept nogil:
    # The value at depth 1.
    cdef MoveList moves
    cdef float by_roll[8]
    cdef int at
    list_moves(search, node.position, &moves)
    score_all(search, moves.steps, moves.total, node.dark_turn, moves.scores)
    clear_scores(by_roll)
    for at in range(moves.total):
        by_roll[moves.rolls[at]] = larger(moves.scores[at], by_roll[moves.rolls[at]])
    return mean_of_best(search, by_roll, gives_logits(search.kind))


cdef float last_level_by_table(Search* search, Position position) noexcept nogil:
    # `last_level` for `classic` on a short path. Moves that capture nothing have a loop of their own, in which the
    # opponent's half of the evaluation is constant and the compiler computes it once.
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


cdef inline int list_for_net(const Search* search, Position position, float* by_roll, Pending* pending,
                             int total) noexcept nogil:
    # Appends a position's leaves to a batch that holds `total`, and returns the batch's new size. A move that neither
    # captures nor wins only adds a constant to its own side, which saves calling `step`.
    cdef Squares own = sources(position.me), free = ~barred(search.rules, position)
    cdef Squares prey = seen(search.rules, position.you)
    cdef const MoveBit* move
    cdef Step made
    cdef uint64_t left
    cdef int word
    clear_scores(by_roll)
    pending.keys[total], pending.signs[total], pending.bests[total] = packed(swapped(position)), -1, by_roll
    total += 1
    for word in range(search.words):
        left = move_bits(&search.moves[word], own, free)
        while left:
            move = &search.moves[word].bits[lowest(left)]
            made = Step(Position(position.me + move.change, position.you), False, move.again)
            if <uint64_t>prey >> move.target & 1 or made.after.me == 0:
                made = step(search.rules, position, move.source, move.roll)
                by_roll[move.roll] = by_roll[move.roll] if made.after.me else INFINITY
            pending.keys[total] = packed(swapped_if(made.after, not made.again))
            pending.signs[total], pending.bests[total] = 2 * made.again - 1, by_roll + move.roll
            left, total = left & (left - 1), total + 1
    return total


cdef void last_levels_by_net(Search* search, const uint64_t* nodes, uint64_t wanted, float* values) noexcept nogil:
    # `last_level` for a net, for those nodes (identities) whose bits are set in `wanted`. Their leaves go through the
    # net together, so that its loads from memory overlap.
    cdef float by_roll[MAX_LISTED][8]
    cdef float logits[NET_BATCH]
    cdef Pending pending
    cdef uint64_t left = wanted
    cdef int node, at, leaves = 0
    while left:
        node, left = lowest(left), left & (left - 1)
        leaves = list_for_net(search, node_of(nodes[node]).position, by_roll[node], &pending, leaves)
        if leaves + MAX_LISTED > NET_BATCH or not left:
            net_scores(<const NetTables*>search.weights, pending.keys, leaves, logits)
            for at in range(leaves):
                pending.bests[at][0] = larger(pending.signs[at] * logits[at], pending.bests[at][0])
            search.nodes, leaves = search.nodes + leaves, 0
    while wanted:
        node, wanted = lowest(wanted), wanted & (wanted - 1)
        values[node] = mean_of_best(search, by_roll[node], True)


cdef inline void last_levels(Search* search, const uint64_t* nodes, uint64_t wanted, float* values) noexcept nogil:
    # `last_level` for those nodes whose bits are set in `wanted`, by the quickest way that the evaluator has.
    cdef int at
    if search.kind == NET:
        last_levels_by_net(search, nodes, wanted, values)
        return
    while wanted:
        at, wanted = lowest(wanted), wanted & (wanted - 1)
        if search.kind == CLASSIC_SHORT:
            values[at] = last_level_by_table(search, node_of(nodes[at]).position)
        else:
            values[at] = last_level(search, node_of(nodes[at]))
