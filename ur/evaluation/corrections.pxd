# Perfect play as a shallow search and a list of its mistakes. docs/how-perfect.md explains the method.
#
# 1. A fixed procedure ranks the moves of a decision: all at depth 1, and then, for as long as the leaders are close,
#    those leaders at a greater depth. The caller supplies the values, from a search or from the sweeps' tables:
#
#        contest.total = contest.leaders = the number of moves;  contest.stage = 0;  depth = 1
#        while depth:
#            contest.values[i] = the value of contest.moves[i] at this depth, for each i below contest.leaders
#            depth = settle(corrections, &contest)
#
# 2. The corrections answer a question for each place of the ranking in turn: is this move wrong? A filter says no to
#    most questions, and never to a mistake. Those that pass it have a stored verdict.
#
# exact/corrections.py makes them. A change to anything here needs a new version of their format, and new files.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from .._core cimport MAX_MOVES, Position, next_random, packed, scramble
from .ribbon cimport holds

cdef enum:
    STAGES = 4
    OCTAVES = 32  # A gap between two moves is classed by its power of two, from 2^-27 logits to 2^4.
    BUCKETS = 2 * STAGES * OCTAVES  # of questions: by whether they concern the first place, the stage and the gap
    NEVER_WRONG = 255

# The start of a file's body. The ribbon of the filter follows it, and then that of the verdicts.
cdef struct Corrections:
    float cutoffs[STAGES]    # by stage: the moves that are within so many logits of the best go on to the next
    uint8_t depths[STAGES]   # by stage: the depth of the next, or 0 if there is none
    uint32_t filter_bytes
    uint32_t verdict_bytes
    uint8_t tests[BUCKETS]   # the filter's equations for each question, or NEVER_WRONG; each halves those that pass

cdef struct Contest:
    int total, leaders, stage
    int moves[MAX_MOVES]     # whatever the caller knows them by: at first by rising square, and in the end best first
    float values[MAX_MOVES]  # logits at depth 1, and otherwise chances less one half
    int buckets[MAX_MOVES]   # of the question about each place but the last


cdef inline int settle(const Corrections* corrections, Contest* contest) noexcept nogil:
    # Sorts the leaders by their new values. Returns the depth at which to value those that are still close, or else 0.
    cdef float* values = contest.values
    cdef int at, place, close = 1, stage = contest.stage
    for at in range(1, contest.leaders):  # An insertion sort, which keeps equal moves in their order.
        place = at
        while place and values[place] > values[place - 1]:
            values[place], values[place - 1] = values[place - 1], values[place]
            contest.moves[place], contest.moves[place - 1] = contest.moves[place - 1], contest.moves[place]
            place -= 1
    # One logit is worth p * (1 - p) of win chance. A little is added, so that this is never 0.
    cdef float logit = <float>0.250001 - values[0] * values[0] if stage else <float>1
    for at in range(1, contest.leaders):
        contest.buckets[at - 1] = ((at > 1) * STAGES + stage) * OCTAVES + _octave((values[at - 1] - values[at]) / logit)
        close += values[0] - values[at] <= corrections.cutoffs[stage] * logit
    contest.leaders, contest.stage = close, stage + 1
    return corrections.depths[stage] if close > 1 else 0


cdef inline int _octave(float gap) noexcept nogil:
    # From the float's exponent, since a library's logarithm is not the same everywhere.
    cdef uint32_t bits
    memcpy(&bits, &gap, sizeof(bits))
    return min(max(<int>(bits >> 23 & 255) - 100, 0), OCTAVES - 1)


cdef inline uint64_t question_about(Position position, int roll, int place) noexcept nogil:
    # A hash, which is the same for both colours. It seeds the stream of the filter's equations, and with the answer in
    # its lowest bit it is the verdict's equation.
    return scramble(scramble(packed(position)) + 8 * place + roll) | 1


cdef inline bint passes_filter(const Corrections* corrections, uint64_t question, int bucket) noexcept nogil:
    cdef int _
    if corrections.tests[bucket] == NEVER_WRONG:
        return False
    for _ in range(corrections.tests[bucket]):
        if not holds(<const uint8_t*>(corrections + 1), corrections.filter_bytes, next_random(&question)):
            return False
    return True


cdef inline int perfect_choice(const Corrections* corrections, const Contest* contest, Position position,
                               int roll) noexcept nogil:
    # The first move of a settled contest that is no mistake.
    cdef const uint8_t* verdicts = <const uint8_t*>(corrections + 1) + corrections.filter_bytes
    cdef uint64_t question
    cdef int place
    for place in range(contest.total - 1):
        question = question_about(position, roll, place)
        if not passes_filter(corrections, question, contest.buckets[place]):
            return contest.moves[place]
        if not holds(verdicts, corrections.verdict_bytes, question):
            return contest.moves[place]
    return contest.moves[contest.total - 1]
