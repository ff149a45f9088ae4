# The data of a search, and how to set it up. Neither this nor the tree walk (_root.pxi) needs Python at run time: the
# walk reaches its host, which owns the clock and any user's evaluator, through the function pointers in `Search`.
#
# A value is the mover's chance of winning less one half, so that a change of turn negates it without rounding.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from .._core cimport ROLLS, Pieces, Position, Rules, Squares, Step, highest, step
from ..evaluation.compiled cimport Kind
from ..evaluation.corrections cimport Corrections
from ..evaluation.margins cimport Margins

cdef enum:
    EPOCH_SHIFT = 20
    POLL_NODES = 8192    # between calls of `Search.poll`: about a tenth of a millisecond
    PREPARED_DEPTH = 5   # of the largest subtrees that `Search.prepare` is told of

cdef enum Goal:
    BEST_MOVE
    LIKELY_MOVE  # by the selective search
    BEST_VALUE
    EVERY_VALUE  # With any other goal, the moves that are not best may be missing, or have only bounds for values.

cdef struct Node:
    Position position
    bint dark_turn  # Only a user's function can tell the colours apart.

cdef struct Entry:
    uint64_t position
    float value
    uint32_t note  # the epoch from EPOCH_SHIFT up, and below it the depth and the kind of bound

cdef struct HashTable:
    Entry* entries
    uint64_t slots  # those in use, 0 for no table

# The moves of up to four rolls are the bits of one 64-bit word, so that one loop takes them all.
cdef struct MoveBit:
    Pieces change  # what the move adds to its side
    uint8_t source, roll, again, target

cdef struct MoveWord:
    Squares reach[4]
    uint8_t rolls[4]
    uint8_t shifts[4]  # where each roll's bits begin
    MoveBit bits[64]

cdef struct Search:
    const Rules* rules
    float chances[ROLLS]
    int words
    MoveWord moves[3]

    Kind kind
    const void* weights
    Margins margins
    const Corrections* corrections  # With these, a search for a move gives the perfect one, whatever its depth.
    bint prune

    # The transposition table has two halves. The host supplies 2 * capacity + 1 zeroed entries.
    Entry* entries
    uint64_t capacity
    HashTable shallow  # positions one move from the leaves
    HashTable deeper   # all the others
    uint32_t epoch     # Entries of another epoch belong to other rules or another evaluator.

    int depth          # the deepest search that has finished; the clock must not stop a search while this is 0
    bint stopped       # From then on values mean nothing, and none is stored.
    uint64_t nodes
    uint64_t hits
    uint64_t next_poll

    void* host
    # Called now and then. It sets `stopped` if the time is up or the user has interrupted.
    void (*poll)(Search*) noexcept nogil
    # For the kind FUNCTION: the values of the sides about to roll in unfinished keys. It sets `stopped` on failure.
    void (*evaluate)(Search*, const uint64_t* keys, int total, float* values) noexcept nogil
    # NULL, or told before these keys are searched to this depth, so that their leaves can be valued in one batch.
    void (*prepare)(Search*, const uint64_t* keys, int total, int depth) noexcept nogil


cdef inline void take_rules(Search* search, const Rules* rules) noexcept nogil:
    # This serves rules under which a move that neither captures nor wins depends only on its source and its roll.
    cdef MoveWord* word = search.moves
    cdef Step made
    cdef int roll, source, width, part = 0, used = 0
    memset(search.moves, 0, sizeof(search.moves))
    search.rules = rules
    for roll in range(ROLLS):
        search.chances[roll] = rules.chances[roll]
        if not rules.reach[roll]:
            continue
        width = highest(rules.reach[roll]) + 1
        if part == 4 or used + width > 64:
            word, part, used = word + 1, 0, 0
        word.reach[part], word.rolls[part], word.shifts[part] = rules.reach[roll], roll, used
        for source in range(width):
            made = step(rules, Position(0, 0), source, roll)
            word.bits[used + source] = MoveBit(made.after.me, source, roll, made.again, source + roll)
        part, used = part + 1, used + width
    search.words = word - search.moves + 1


cdef inline uint64_t move_bits(const MoveWord* word, Squares own, Squares targets) noexcept nogil:
    # The moves of `own` pieces that land on `targets`.
    cdef uint64_t bits = 0
    cdef int part
    for part in range(4):
        bits |= <uint64_t>(own & word.reach[part] & <Squares>(<int>targets >> word.rolls[part])) << word.shifts[part]
    return bits


cdef inline void forget(Search* search) noexcept nogil:
    # Empties the table. This must come before the first search, and after any change of rules or evaluator.
    search.epoch += 1u << EPOCH_SHIFT
    if search.epoch == 0:
        memset(search.entries, 0, 2 * search.capacity * sizeof(Entry))


cdef inline void begin(Search* search, int depth) noexcept nogil:
    # Readies a search of this depth. A shallow one keeps to the start of each half of the table, which then stays in
    # the processor's cache.
    cdef uint64_t wanted = (<uint64_t>4) << min(2 * depth, 40)
    search.shallow = HashTable(search.entries, min(search.capacity, wanted))
    search.deeper = HashTable(search.entries + search.capacity, min(search.capacity, wanted // 4))
    search.stopped = False


cdef inline Entry* slot(const HashTable* table, uint64_t position, int depth) noexcept nogil:
    # With no table this is a spare entry, to which nothing is written.
    cdef uint64_t mixed = (position ^ position >> 29) * 0x9e3779b97f4a7c15ULL + depth * 0xbf58476d1ce4e5b9ULL
    return &table.entries[(mixed >> 32) * table.slots >> 32]
