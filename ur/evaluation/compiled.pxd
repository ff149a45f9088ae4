# Evaluators in compiled form. Each gives a score for the side `position.me`, which rises with its chance of winning:
# a logit, or for a user's function the chance less one half. `my_roll` says whether that side rolls next.

from libc.stdint cimport int16_t, uint8_t, uint16_t, uint64_t

from .._core cimport MAX_MOVES, Pieces, Position, CompiledRules, Rules, Squares, hit_by, lowest
from ..rules.state cimport State
from .corrections cimport Corrections
from .margins cimport Margins


cdef extern from "ur/evaluation/classic.h" nogil:
    ctypedef struct ClassicRow:
        uint8_t threat[16]
        uint8_t stake[16]

    ctypedef struct ClassicTables:
        ClassicRow rows[2][256]
        float worth[4][256]
        float risk[2][8]
        float tempo[2]

    float classic_worth(const ClassicTables* tables, Pieces side)
    float classic_risk(const ClassicTables* tables, Pieces me, Pieces you, int my_roll)


cdef extern from "ur/evaluation/net.h" nogil:
    enum:
        NET_BATCH
        NET_WINDOWS
        NET_WIDTH
        NET_RECTIFIED
        NET_UNITS

    ctypedef struct NetIndex:
        uint16_t shares[2][3][1024][NET_WINDOWS + 1]

    ctypedef struct NetHead:
        float hidden[NET_UNITS][NET_UNITS]
        float bias[NET_UNITS]
        float output[NET_UNITS]
        float direct[NET_UNITS]

    ctypedef struct NetTables:
        NetIndex index
        const int16_t* rows
        const void* heads
        int version

    void net_picks(const NetIndex* index, uint64_t position, uint16_t* picks)
    void net_scores(const NetTables* net, const uint64_t* positions, int total, float* logits)


cdef extern from "ur/evaluation/logistic.h" nogil:
    float squash(float logit)
    void squash_eight(float* logits)


cdef enum:
    MAX_CALL = 32768  # the most keys in one call of a batched evaluator

# Only the functions that score positions, in search/_last_level.pxi, choose by kind. Other code asks what differs.
cdef enum Kind:
    CLASSIC_SHORT  # by the tables of classic.h
    CLASSIC_LONG   # by the move generator, on the paths that cross themselves
    NET
    FUNCTION       # a user's
    SOLVED         # a table of exact values, which needs no search

cdef struct MoveValues:
    int count
    int best                   # the index of the best move; of several, the first
    int sources[MAX_MOVES]     # rising, or NO_MOVE alone for a pass
    double chances[MAX_MOVES]  # the mover's


# An evaluator made ready for one variant. It never changes, so threads share it.
cdef class CompiledEvaluator:
    cdef readonly CompiledRules compiled
    cdef Kind kind
    cdef const void* weights  # ClassicTables or NetTables
    cdef object owner         # what keeps `weights` alive, or the user's function
    cdef Margins margins      # a net's
    cdef bytes margin_codes   # what `margins` points into
    cdef const Corrections* corrections  # NULL, or those that make a net's moves perfect
    cdef readonly bint batched  # whether the user's function takes many keys in one call

    # What a FUNCTION one supplies: the checked scores of the sides about to roll in unfinished keys without rolls.
    cdef int evaluate(self, const uint64_t* keys, Py_ssize_t total, float* scores) except -1

    # What a SOLVED one supplies: every move of a roll (for NO_ROLL, the position's own chance as the only entry), and
    # the chances of the sides about to roll in many positions, finished or not.
    cdef int rank(self, Position position, int roll, MoveValues* out) except -1 nogil
    cdef int look_up(self, const Position* positions, double* found, Py_ssize_t total) except -1 nogil


# The moves of `state` as `Choice`s, best first.
cdef list choices(State state, const MoveValues* moves)


# Builds the index from `Layout.shares`.
cdef int fill_index(NetIndex* index, object shares) except -1


cdef inline bint is_exact(Kind kind) noexcept nogil:
    # It answers by `rank` and `look_up`, and is never searched.
    return kind == SOLVED


cdef inline bint calls_python(Kind kind) noexcept nogil:
    # Such an evaluator needs the GIL, may tell the colours apart, and may learn between searches.
    return kind == FUNCTION


cdef inline bint gives_logits(Kind kind) noexcept nogil:
    return kind == CLASSIC_SHORT or kind == CLASSIC_LONG or kind == NET


cdef inline bint is_accurate(Kind kind) noexcept nogil:
    # Its favourite move at depth 1 is nearly always that of a deeper search.
    return kind == NET


cdef inline float classic_short(const ClassicTables* tables, Position position, bint my_roll) noexcept nogil:
    return (
        (classic_worth(tables, position.me) - classic_worth(tables, position.you) + tables.tempo[my_roll])
        + classic_risk(tables, position.me, position.you, my_roll)
    )


cdef inline int at_stake(const Rules* rules, Pieces prey, Pieces hunter) noexcept nogil:
    # The squares of progress that `prey` stands to lose to the next roll, summed over the throws.
    cdef int roll, total = 0
    cdef Squares hit
    for roll in range(1, rules.rolls):
        hit = hit_by(rules, prey, hunter, roll)
        while hit:
            total += rules.odds[roll] * lowest(hit)
            hit &= hit - 1
    return total


cdef inline float classic_long(
    const ClassicTables* tables, const Rules* rules, Position position, bint my_roll
) noexcept nogil:
    cdef float mine = classic_worth(tables, position.me) + tables.worth[2][(position.me >> 17) & 255]
    cdef float theirs = classic_worth(tables, position.you) + tables.worth[2][(position.you >> 17) & 255]
    return (mine - theirs + tables.tempo[my_roll]) + (
        tables.risk[my_roll][0] * at_stake(rules, position.you, position.me)
        + tables.risk[my_roll][4] * at_stake(rules, position.me, position.you)
    )
