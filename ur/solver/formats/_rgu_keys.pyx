"""The keys of RoyalUr's tables, and moving values between their order and ours.

From its top bit a key holds: light's tray and dark's (3 bits each), light's private tiles, the shared tiles in one or
two segments, and dark's private tiles. Light is the side about to roll. Tiles go by row and then by column.
"""

from cpython.memoryview cimport PyMemoryView_GET_BUFFER
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from ..._core cimport TRAY_SHIFT, Position, count
from ..ranking cimport COUNTS, Ranker, in_play, index_of
from ..table cimport FULL_SCALE, Table, chance

from itertools import pairwise, product

from ...errors import UrError
from ...rules import DARK, LIGHT
from ..ranking import ranker

cdef enum:
    TRAY_BITS = 3
    MAX_PRIVATE = 64  # the values of a field of private tiles
    MAX_CODES = 6561  # 3 ** 8

# Every position in the order of its key, like an odometer. Each field adds its pieces to both sides.
cdef struct Field:
    int shift
    int total
    Position adds[MAX_CODES]

cdef struct Walk:
    int pieces
    int fields
    int at[6]
    Position sums[7]  # of the fields before each
    uint64_t key
    int room          # how many pieces dark has left for the last field
    uint8_t following[COUNTS][MAX_PRIVATE]  # by `room`, the last field's next value; 0 if there is none
    bint ended


cdef class RguKeys:
    """Walks through a variant's keys, rising. The segments are coded as for `layout_pieces` pieces."""

    cdef Ranker ranker
    cdef Field fields[6]
    cdef Walk walk

    def __cinit__(self, variant, int layout_pieces):
        self.ranker = ranker(variant)
        light, dark = [
            {variant.tile(side, square): 1 << square for square in range(1, variant.length + 1)}
            for side in (LIGHT, DARK)
        ]
        tiles = sorted(light.keys() | dark.keys(), key=_row_then_column)
        shared = [tile for tile in tiles if tile in light and tile in dark]
        segments = [shared] if len(shared) <= 8 else [shared[:len(shared) // 2], shared[len(shared) // 2:]]
        trays = [waiting << TRAY_SHIFT for waiting in range(1 << TRAY_BITS)]
        fields = [
            [(tray, 0) for tray in trays],
            [(0, tray) for tray in trays],
            [(mine, 0) for mine in _subsets([light[tile] for tile in tiles if tile not in dark])],
            *[_codes([(light[tile], dark[tile]) for tile in segment], layout_pieces) for segment in segments],
            [(0, theirs) for theirs in _subsets([dark[tile] for tile in tiles if tile not in light])],
        ]
        cdef int field, code, room, shift = 0
        for field in reversed(range(len(fields))):
            self.fields[field].shift, self.fields[field].total = shift, len(fields[field])
            shift += (len(fields[field]) - 1).bit_length()
            for code, (mine, theirs) in enumerate(fields[field]):
                self.fields[field].adds[code] = Position(mine, theirs)
        for room in range(COUNTS):
            for before, code in pairwise([code for code in range(len(fields[len(fields) - 1])) if count(code) <= room]):
                self.walk.following[room][before] = code
        self.walk.pieces, self.walk.fields = variant.pieces, len(fields)
        self.rewind()

    def rewind(self):
        """Goes back to the first key."""
        self.walk.ended, self.walk.key, self.walk.room = False, 0, self.walk.pieces
        self.walk.at, self.walk.sums = [0] * 6, [Position(0, 0)] * 7
        _advance(&self.walk, self.fields)  # Both sides have won at the key 0.

    def map_sizes(self):
        """For each value of a key's bits above the lowest 32, how many keys have it."""
        cdef uint64_t sizes[4]
        sizes = [0] * 4
        self.rewind()
        with nogil:
            while not self.walk.ended:
                sizes[self.walk.key >> 32] += 1
                _advance(&self.walk, self.fields)
        self.rewind()
        return [size for size in <list>sizes if size]

    def next_keys(self, Py_ssize_t most):
        """The low 32 bits of up to `most` more keys, big-endian."""
        cdef bytearray found = bytearray(4 * most)
        cdef uint8_t* out = found
        cdef Py_ssize_t total = 0
        with nogil:
            while total < most and not self.walk.ended:
                _put(out + 4 * total, 4, self.walk.key)
                total += 1
                _advance(&self.walk, self.fields)
        del found[4 * total:]
        return found

    def next_values(self, Table table not None, Py_ssize_t most):
        """The 16-bit values of up to `most` more keys, big-endian."""
        cdef bytearray found = bytearray(2 * most)
        cdef uint8_t* out = found
        cdef Py_ssize_t total = 0
        with nogil:
            while total < most and not self.walk.ended:
                _put(out + 2 * total, 2, <uint16_t>(chance(&table.lookup, _position(&self.walk)) * FULL_SCALE + 0.5))
                total += 1
                _advance(&self.walk, self.fields)
        del found[2 * total:]
        return found

    def place_values(self, bytes stored not None, int width, values):
        """Puts the next keys' values, of `width` bytes each, in their places. Floats become doubles."""
        cdef const uint8_t* source = stored
        cdef Py_ssize_t at, total = len(stored) // width
        cdef Position position
        cdef double percent
        cdef object view = memoryview(values)
        cdef void* out = PyMemoryView_GET_BUFFER(view).buf
        if view.readonly or view.nbytes != self.ranker.ranking.slots * (2 if width == 2 else 8):
            raise ValueError("the buffer has the wrong size")
        for at in range(total):
            position = _position(&self.walk)
            if self.walk.ended:
                raise UrError("it has more values than keys")
            if position.me and width == 2:
                (<uint16_t*>out)[index_of(&self.ranker.ranking, position)] = _get(source + 2 * at, 2)
            elif position.me:
                percent = _real(_get(source + width * at, width), width)
                if not -1e-3 <= percent <= 100 + 1e-3:
                    raise UrError(f"it holds the value {percent}, which is not a percentage")
                (<double*>out)[index_of(&self.ranker.ranking, position)] = min(max(percent / 100, 0), 1)
            _advance(&self.walk, self.fields)


def _row_then_column(tile):
    return int(tile[1:]), tile[0]


def _subsets(squares):
    """The squares that each value of a private field stands for. The first is its lowest bit."""
    return [sum(taken) for taken in product(*[(0, square) for square in reversed(squares)])]


def _codes(tiles, pieces):
    """Both sides' squares for each code of a segment. A tile is a digit (empty, dark, light), highest first."""
    codes = [(0, 0)]
    for light, dark in tiles:
        digits = (0, 0), (0, dark), (light, 0)
        codes = [(mine | digit[0], theirs | digit[1]) for mine, theirs in codes for digit in digits]
    return [(mine, theirs) for mine, theirs in codes if mine.bit_count() <= pieces and theirs.bit_count() <= pieces]


cdef inline Position _position(const Walk* walk) noexcept nogil:
    return walk.sums[walk.fields]


cdef inline void _advance(Walk* walk, const Field* fields) noexcept nogil:
    # Steps to the next position that has few enough pieces, and that dark has not won.
    cdef int code, last = walk.fields - 1
    while True:
        code = walk.following[walk.room][walk.at[last]]
        walk.key += code - walk.at[last]
        walk.at[last] = code
        if not code:
            _carry(walk, fields)
        walk.sums[last + 1] = Position(walk.sums[last].me, walk.sums[last].you + fields[last].adds[code].you)
        if walk.sums[last + 1].you or walk.ended:
            return


cdef void _carry(Walk* walk, const Field* fields) noexcept nogil:
    # Steps the fields before the last.
    cdef int field = walk.fields - 2, other
    cdef Position position
    while field >= 0:
        walk.at[field] += 1
        if walk.at[field] == fields[field].total:
            walk.at[field] = 0
            field -= 1
            continue
        position = fields[field].adds[walk.at[field]]
        position = Position(position.me + walk.sums[field].me, position.you + walk.sums[field].you)
        if in_play(position.me) <= walk.pieces and in_play(position.you) <= walk.pieces:
            walk.key, walk.room = 0, walk.pieces - in_play(position.you)
            for other in range(field + 1):
                walk.key |= <uint64_t>walk.at[other] << fields[other].shift
            for other in range(field + 1, walk.fields):  # A field's first value adds nothing.
                walk.sums[other] = position
            return
    walk.ended = True


cdef inline void _put(uint8_t* out, int width, uint64_t bits) noexcept nogil:
    cdef int at
    for at in range(width):
        out[at] = <uint8_t>(bits >> 8 * (width - 1 - at))


cdef inline uint64_t _get(const uint8_t* source, int width) noexcept nogil:
    cdef int at
    cdef uint64_t bits = 0
    for at in range(width):
        bits = bits << 8 | source[at]
    return bits


cdef inline double _real(uint64_t bits, int width) noexcept nogil:
    cdef uint32_t low = <uint32_t>bits
    cdef float single
    cdef double wide
    memcpy(&single, &low, sizeof(float))
    memcpy(&wide, &bits, sizeof(double))
    return single if width == 4 else wide
