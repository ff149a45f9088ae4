"""Lists the positions that a search is about to value, so that a batched evaluator can value them in a few calls.

The tree walk then reads the values from this hash table. Its size is fixed, so a deep search takes one subtree at a
time, and a position that did not fit is valued when the walk reaches it.
"""

from libc.stdlib cimport calloc, free
from libc.string cimport memset

from .._core cimport (
    NO_ROLL, Squares, Step, finished, key_dark_turn, key_position, lowest, make_key, movable, step, swapped, to_roll,
)

cdef enum:
    SLOT_BITS = 19
    SLOTS = 1 << SLOT_BITS
    MAX_LEAVES = SLOTS // 2


cdef class LeafCache:
    """Up to 262,144 positions with their values, in 11 MB."""

    def __cinit__(self):
        self.slots, self.epoch = <Leaf*>calloc(SLOTS, sizeof(Leaf)), 1
        self.pending_keys = <uint64_t*>calloc(MAX_LEAVES, sizeof(uint64_t))
        self.pending_values = <float*>calloc(MAX_LEAVES, sizeof(float))
        if self.slots == NULL or self.pending_keys == NULL or self.pending_values == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.slots)
        free(self.pending_keys)
        free(self.pending_values)

    cdef int gather(self, const Rules* rules, const uint64_t* keys, int total, int depth) noexcept nogil:
        cdef Leaf* leaf
        cdef int at
        self.pending = 0
        if self.used > MAX_LEAVES // 2:  # Make room, unless this subtree is part of one that is here already.
            for at in range(total):
                leaf = _find(self, keys[at])
                if leaf.epoch != self.epoch or leaf.depth < depth:
                    self.clear()
                    break
        for at in range(total):
            _add(self, rules, key_position(keys[at]), key_dark_turn(keys[at]), depth)
        return self.pending

    cdef void store(self) noexcept nogil:
        cdef int at
        for at in range(self.pending):
            _find(self, self.pending_keys[at]).value = self.pending_values[at]

    cdef bint read(self, const uint64_t* keys, int total, float* values) noexcept nogil:
        cdef Leaf* leaf
        cdef int at
        for at in range(total):
            leaf = _find(self, keys[at])
            if leaf.epoch != self.epoch:
                return False
            values[at] = leaf.value
        return True

    cdef void clear(self) noexcept nogil:
        self.used, self.epoch = 0, self.epoch + 1
        if self.epoch == 0:
            memset(self.slots, 0, SLOTS * sizeof(Leaf))
            self.epoch = 1


cdef inline Leaf* _find(LeafCache cache, uint64_t key) noexcept nogil:
    # The slot that holds `key`, or else the empty one where it belongs, by linear probing.
    cdef uint64_t at = (key ^ key >> 29) * 0x9e3779b97f4a7c15ULL >> (64 - SLOT_BITS)
    while cache.slots[at].epoch == cache.epoch and cache.slots[at].key != key:
        at = (at + 1) % SLOTS
    return &cache.slots[at]


cdef void _add(LeafCache cache, const Rules* rules, Position position, bint dark_turn, int depth) noexcept nogil:
    # Inner positions are added as well as leaves, since the walk orders moves by their values.
    cdef uint64_t key = make_key(position, dark_turn, NO_ROLL)
    cdef Leaf* leaf = _find(cache, key)
    cdef Squares left
    cdef Step made
    cdef int roll
    if leaf.epoch != cache.epoch:
        if finished(position) or cache.used == MAX_LEAVES:
            return
        leaf[0], cache.pending_keys[cache.pending] = Leaf(key, 0, cache.epoch, 0), key
        cache.used, cache.pending = cache.used + 1, cache.pending + 1
    if leaf.depth >= depth:
        return
    leaf.depth = depth
    for roll in range(1, rules.rolls):
        left = movable(rules, position, roll)
        while left:
            made = step(rules, position, lowest(left), roll)
            _add(cache, rules, to_roll(made), dark_turn ^ (not made.again), depth - 1)
            left &= left - 1
    _add(cache, rules, swapped(position), not dark_turn, depth - 1)
