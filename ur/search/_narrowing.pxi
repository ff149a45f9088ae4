# Forward pruning: dropping moves from a `MoveList` before they are searched. Part of _root.pxi.
#
# A shallow search screens the moves, and those that trail the best of their roll by more than a margin are dropped.
# With a net's proven margins (evaluation/margins.pxd) the best move always stays, so the search is still exact. The
# selective search guesses its margins, and widens them with the depth, so that more depth brings a dropped move back.

from libc.stdint cimport uint16_t

from ..evaluation.compiled cimport NET_WINDOWS, net_picks
from ..evaluation.margins cimport DEEPEST_SCREEN, least_margin

cdef enum:
    NARROW_DEPTH = 4     # Up to this depth, the selective search follows little but favourites inside the tree.
    FIRST_WIDENED = 6    # The guessed margins widen at each depth from this one
    LAST_WIDENED = 13    # to this one.

# How the selective search guesses its margins.
cdef struct Guess:
    float logits     # the margin after the screening at depth 1
    float shrinking  # the factor by which it narrows at each further screening
    float near       # near the leaves, how far a move's score may trail the favourite's


cdef inline bint has_margins(const Search* search, int depth) noexcept nogil:
    return search.prune and depth <= search.margins.depth


cdef inline float proven_margin(const Search* search, Position position, int screen, int depth) noexcept nogil:
    cdef uint16_t rows[NET_WINDOWS + 1]
    net_picks(&(<const NetTables*>search.weights).index, packed(position), rows)
    return least_margin(search.margins.codes[depth][screen], rows, NET_WINDOWS)


cdef void keep_proven(Search* search, Node node, MoveList* moves, int depth) noexcept nogil:
    # Drops moves that a search of `depth` is proven not to choose.
    cdef int screen
    cdef float margin
    for screen in range(1, min(depth, DEEPEST_SCREEN + 1)):
        if search.margins.codes[depth][screen]:
            margin = proven_margin(search, node.position, screen, depth)  # First, so that its loads overlap the net's.
            screen_moves(search, node, moves, screen, EXACT)
            if not drop_trailing(moves, margin, INFINITY):
                return


cdef inline Guess guess_for(const Search* search) noexcept nogil:
    if is_accurate(search.kind):
        return Guess(0.03, 0.6, 0.004)
    return Guess(0.15, 0.7, 0.01 if gives_logits(search.kind) else 0.0025)


cdef void keep_likely(Search* search, Node node, MoveList* moves, int depth) noexcept nogil:
    # Drops moves that a search of `depth` is unlikely to choose. Each shallower depth screens them in turn, and the
    # deeper the screening, the narrower its guessed margin. Where a margin is proven, the narrower of the two counts.
    cdef Guess guess = guess_for(search)
    cdef int screen, proven_depth = min(depth, search.margins.depth)
    cdef float proven
    for _ in range(FIRST_WIDENED, min(depth, LAST_WIDENED) + 1):
        guess.logits *= <float>1.4
    for screen in range(1, depth):
        proven = INFINITY
        if screen <= DEEPEST_SCREEN and search.margins.codes[proven_depth][screen]:
            proven = proven_margin(search, node.position, screen, proven_depth)
        if depth > proven_depth:  # Nothing is proven for so deep a search, so twice the deepest margin serves.
            proven *= 2
        screen_moves(search, node, moves, screen, LIKELY)
        if not drop_trailing(moves, proven, guess.logits):
            return
        guess.logits *= guess.shrinking


cdef inline void score_listed(Search* search, Node node, MoveList* moves) noexcept nogil:
    score_all(search, moves.steps + 1, moves.total - 1, node.dark_turn, moves.scores + 1)


cdef inline void value_at_once(Search* search, Node node, MoveList* moves) noexcept nogil:
    # Gives each move its value at depth 1.
    cdef int at
    score_listed(search, node, moves)
    if gives_logits(search.kind):
        for at in range(moves.total, moves.total + 7):
            moves.scores[at] = 0
        for at in range(1, moves.total, 8):
            squash_eight(moves.scores + at)


cdef inline void screen_moves(Search* search, Node node, MoveList* moves, int depth, int bound) noexcept nogil:
    # Values the moves at `depth`. One that is alone in its roll may keep an older value.
    cdef int at
    if depth == 1:
        value_at_once(search, node, moves)
        return
    for at in range(1, moves.total):
        if moves.rolls[at] == moves.rolls[at - 1] or (at + 1 < moves.total and moves.rolls[at] == moves.rolls[at + 1]):
            moves.scores[at] = after(search, moves.steps[at], node.dark_turn, depth - 1, bound)


cdef inline bint drop_trailing(MoveList* moves, float chance, float logits) noexcept nogil:
    # Drops each move that trails the best of its roll by more than a margin, and returns whether any roll still has a
    # choice. The margin is given as a difference of win `chance` and as one of `logits`. The narrower counts.
    cdef float by_roll[8]
    cdef float best, margin = chance
    cdef int at, kept = 1, rolls = 0
    clear_scores(by_roll)
    for at in range(1, moves.total):
        by_roll[moves.rolls[at]] = max(by_roll[moves.rolls[at]], moves.scores[at])
        rolls += moves.rolls[at] != moves.rolls[at - 1]
    for at in range(1, moves.total):
        best = by_roll[moves.rolls[at]]
        if logits != INFINITY:  # A logit is worth p * (1 - p) of win chance, and `best` is p - 1/2.
            margin = min(chance, logits * (<float>0.25 - best * best))
        # Every move is copied down, and a dropped one is overwritten by the next, which saves a branch.
        moves.steps[kept], moves.rolls[kept], moves.scores[kept] = moves.steps[at], moves.rolls[at], moves.scores[at]
        kept += best - moves.scores[at] <= margin
    moves.total = kept
    return kept > 1 + rolls


cdef inline void keep_favourites(Search* search, Node node, MoveList* moves, float margin) noexcept nogil:
    # Drops each move but the pass, the favourites, and those whose scores are within `margin` of theirs.
    cdef int favourites[8]
    cdef int at, favourite, kept = 1
    score_listed(search, node, moves)
    find_favourites(moves, favourites)
    for at in range(1, moves.total):
        favourite = favourites[moves.rolls[at]]
        moves.steps[kept], moves.rolls[kept] = moves.steps[at], moves.rolls[at]
        kept += (at == favourite) | (moves.scores[at] >= moves.scores[favourite] - margin)
    moves.total = kept


cdef inline void find_favourites(MoveList* moves, int* favourites) noexcept nogil:
    # Finds the index of each roll's best-scored move, or 0 where there is none.
    cdef int at
    moves.scores[0] = -INFINITY
    for at in range(8):
        favourites[at] = 0
    for at in range(1, moves.total):  # A select by a bit mask, since a branch here is often mispredicted.
        favourites[moves.rolls[at]] ^= (favourites[moves.rolls[at]] ^ at) & -<int>(
            moves.scores[at] > moves.scores[favourites[moves.rolls[at]]]
        )
