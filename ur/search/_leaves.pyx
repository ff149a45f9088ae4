"""Lists the positions that a search is about to value, so that a batched evaluator can value them in a few calls.

The tree walk then reads the values from here. There is a limit to their number, so a deep search takes one subtree at a
time, and a position that did not fit is valued when the walk reaches it.
"""

from cpython.memoryview cimport PyMemoryView_GET_BUFFER
from libc.string cimport memset

from .._core cimport (
    MAX_MOVES, NO_ROLL, ROLLS, Position, Squares, Step, barred, finished, key_dark_turn, key_position, lowest, make_key,
    sources, step, swapped, swapped_if,
)
from .walk cimport MoveBit, move_bits

from ..support.memory import allocate

cdef enum:
    MOST_BITS = 20
    SPARSENESS = 4  # At most one slot in so many is taken, so that most searches of the table end at their first.
    MAX_LEAVES = (1 << MOST_BITS) // SPARSENESS
    MAX_CHILDREN = 1 + (ROLLS - 1) * MAX_MOVES


cdef class LeafCache:
    """Up to 262,143 positions with their values. The table grows with them, so a few stay in the processor's cache."""

    def __cinit__(self):
        # `allocate` asks for large pages, which make the scattered reads quicker.
        self.memory = memoryview(allocate(MAX_LEAVES * (8 + 4 + 4 + 4 * SPARSENESS + 1)))
        self.keys = <uint64_t*>PyMemoryView_GET_BUFFER(self.memory).buf
        self.values = <float*>(self.keys + MAX_LEAVES)
        self.queue = <uint32_t*>(self.values + MAX_LEAVES)
        self.slots = self.queue + MAX_LEAVES
        self.depths = <uint8_t*>(self.slots + SPARSENESS * MAX_LEAVES)
        self.clear()

    cdef int gather(self, const Search* search, const uint64_t* keys, int total, int depth) noexcept nogil:
        # A breadth-first search, so that each position is expanded once. Inner positions are added as well as leaves,
        # since the walk orders moves by their values.
        cdef uint64_t children[MAX_CHILDREN]
        cdef int at, number, queued = 0, taken = 0
        if self.used > MAX_LEAVES // 2:  # Make room, unless this subtree is part of one that is here already.
            for at in range(total):
                number = _slot(self, keys[at])[0]
                if not number or self.depths[number] < depth:
                    self.clear()
                    break
        cdef int before = self.used
        if self.bits < min(7 + 2 * depth, MOST_BITS):  # It will need about so many.
            _resize(self, min(7 + 2 * depth, MOST_BITS))
        for at in range(total):
            if not finished(key_position(keys[at])):
                queued = _add(self, keys[at], depth, queued)
        while taken < queued:
            number, taken = self.queue[taken], taken + 1
            for at in range(_list_children(search, self.keys[number], children)):
                queued = _add(self, children[at], self.depths[number] - 1, queued)
        return self.used - before

    cdef bint read(self, const uint64_t* keys, int total, float* values) noexcept nogil:
        cdef int at, number
        for at in range(total):
            number = _slot(self, keys[at])[0]
            if not number:
                return False
            values[at] = self.values[number]
        return True

    cdef void clear(self) noexcept nogil:
        self.used = 0
        _resize(self, 4)


cdef inline uint32_t* _slot(LeafCache cache, uint64_t key) noexcept nogil:
    # The slot that holds the number of `key`, or else the empty one where it belongs, by linear probing.
    cdef uint64_t at = (key ^ key >> 29) * 0x9e3779b97f4a7c15ULL >> (64 - cache.bits)
    cache.keys[0] = key  # An empty slot then matches too, which saves a branch.
    while cache.keys[cache.slots[at]] != key:
        at = (at + 1) & ((1 << cache.bits) - 1)
    return &cache.slots[at]


cdef void _resize(LeafCache cache, int bits) noexcept nogil:
    cdef int number
    cache.bits = bits
    memset(cache.slots, 0, sizeof(uint32_t) << bits)
    for number in range(1, cache.used + 1):
        _slot(cache, cache.keys[number])[0] = number


cdef inline int _add(LeafCache cache, uint64_t key, int depth, int queued) noexcept nogil:
    # Takes in an unfinished position, and queues it unless it has been expanded so deep. Returns the queue's length.
    cdef uint32_t* slot
    cdef int number, spare = cache.used + 1
    if spare * SPARSENESS == 1 << cache.bits:
        if cache.bits == MOST_BITS:
            return queued
        _resize(cache, cache.bits + 1)
    # Whether it is new cannot be predicted, so it is written to the spare place in either case.
    slot = _slot(cache, key)
    cache.keys[spare], cache.depths[spare], cache.used = key, 0, cache.used + (slot[0] == 0)
    number = slot[0] = slot[0] | (spare & -<int>(slot[0] == 0))
    if depth:
        cache.queue[queued] = number
        queued += cache.depths[number] < depth
        cache.depths[number] = max(cache.depths[number], depth)
    return queued


cdef inline int _list_children(const Search* search, uint64_t key, uint64_t* children) noexcept nogil:
    # The keys after the pass, and after every move of every roll that does not win.
    cdef Position position = key_position(key)
    cdef Squares own = sources(position.me), free = ~barred(search.rules, position)
    cdef bint dark_turn = key_dark_turn(key)
    cdef const MoveBit* move
    cdef uint64_t left
    cdef Step made
    cdef int word, total = 1
    children[0] = make_key(swapped(position), not dark_turn, NO_ROLL)
    for word in range(search.words):
        left = move_bits(&search.moves[word], own, free)
        while left:
            move = &search.moves[word].bits[lowest(left)]
            made = step(search.rules, position, move.source, move.roll)
            children[total] = make_key(swapped_if(made.after, not made.again), dark_turn ^ (not made.again), NO_ROLL)
            total, left = total + (made.after.me != 0), left & (left - 1)
    return total
