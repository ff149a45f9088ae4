"""Lists the positions that a search is about to value, so that a batched evaluator can value them in a few calls.

The tree walk then reads the values from this hash table. Its size is fixed, so a deep search takes one subtree at a
time, and a position that did not fit is valued when the walk reaches it.
"""

from cpython.memoryview cimport PyMemoryView_GET_BUFFER
from libc.string cimport memset

from .._core cimport (
    MAX_MOVES, NO_ROLL, ROLLS, Position, Squares, Step, finished, key_dark_turn, key_position, lowest, make_key,
    movable, prefetch, step, swapped, to_roll,
)

from ..support.memory import allocate

cdef enum:
    SLOT_BITS = 19
    SLOTS = 1 << SLOT_BITS
    MAX_LEAVES = SLOTS // 2
    MAX_CHILDREN = 1 + (ROLLS - 1) * MAX_MOVES


cdef class LeafCache:
    """Up to 262,144 positions with their values, in 11 MB."""

    def __cinit__(self):
        # `allocate` asks for large pages, which make the scattered reads quicker.
        self.memory = memoryview(allocate(SLOTS * sizeof(Leaf) + MAX_LEAVES * (sizeof(uint64_t) + sizeof(float))))
        self.slots, self.epoch = <Leaf*>PyMemoryView_GET_BUFFER(self.memory).buf, 1
        self.pending_keys = <uint64_t*>(self.slots + SLOTS)
        self.pending_values = <float*>(self.pending_keys + MAX_LEAVES)

    cdef int gather(self, const Rules* rules, const uint64_t* keys, int total, int depth) noexcept nogil:
        cdef Leaf* leaf
        cdef int at, size
        self.pending = 0
        if self.used > MAX_LEAVES // 2:  # Make room, unless this subtree is part of one that is here already.
            for at in range(total):
                leaf = _find(self, keys[at])
                if leaf.epoch != self.epoch or leaf.depth < depth:
                    self.clear()
                    break
        while total > 0:
            size = min(total, <int>MAX_CHILDREN)
            _add(self, rules, keys, size, depth)
            keys, total = keys + size, total - size
        return self.pending

    cdef void store(self) noexcept nogil:
        cdef int at
        for at in range(self.pending):
            _find(self, self.pending_keys[at]).value = self.pending_values[at]

    cdef bint read(self, const uint64_t* keys, int total, float* values) noexcept nogil:
        cdef Leaf* leaf
        cdef int at
        for at in range(total):
            prefetch(&self.slots[_home(keys[at])])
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


cdef inline uint64_t _home(uint64_t key) noexcept nogil:
    return (key ^ key >> 29) * 0x9e3779b97f4a7c15ULL >> (64 - SLOT_BITS)


cdef inline Leaf* _find(LeafCache cache, uint64_t key) noexcept nogil:
    # The slot that holds `key`, or else the empty one where it belongs, by linear probing.
    cdef uint64_t at = _home(key)
    while cache.slots[at].epoch == cache.epoch and cache.slots[at].key != key:
        at = (at + 1) % SLOTS
    return &cache.slots[at]


cdef void _add(LeafCache cache, const Rules* rules, const uint64_t* keys, int total, int depth) noexcept nogil:
    # Inner positions are added as well as leaves, since the walk orders moves by their values.
    # All of `keys` are marked before any is expanded, so that fewer are first met lower down and expanded twice.
    cdef uint64_t children[MAX_CHILDREN]
    cdef uint64_t expanding[MAX_CHILDREN]
    cdef Leaf* leaf
    cdef int at, marked = 0
    for at in range(total):
        prefetch(&cache.slots[_home(keys[at])])
    for at in range(total):
        leaf = _find(cache, keys[at])
        if leaf.epoch != cache.epoch:
            if finished(key_position(keys[at])) or cache.used == MAX_LEAVES:
                continue
            leaf[0], cache.pending_keys[cache.pending] = Leaf(keys[at], 0, cache.epoch, 0), keys[at]
            cache.used, cache.pending = cache.used + 1, cache.pending + 1
        if leaf.depth < depth:
            leaf.depth, expanding[marked] = depth, keys[at]
            marked += 1
    for at in range(marked):
        _add(cache, rules, children, _list_children(rules, expanding[at], children), depth - 1)


cdef inline int _list_children(const Rules* rules, uint64_t key, uint64_t* children) noexcept nogil:
    # The keys after every move of every roll, and after the pass.
    cdef Position position = key_position(key)
    cdef Squares left
    cdef Step made
    cdef int roll, total = 0
    for roll in range(1, rules.rolls):
        left = movable(rules, position, roll)
        while left:
            made = step(rules, position, lowest(left), roll)
            children[total] = make_key(to_roll(made), key_dark_turn(key) ^ (not made.again), NO_ROLL)
            total, left = total + 1, left & (left - 1)
    children[total] = make_key(swapped(position), not key_dark_turn(key), NO_ROLL)
    return total + 1
