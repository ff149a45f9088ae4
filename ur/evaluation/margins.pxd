# A net's proven margins. exact/margins.py proves them, and search/_narrowing.pxi prunes by them.
#
# A shallow search screens the moves of a roll. The margin is an upper bound on how far the move that a deeper search
# chooses can trail the screening's best. A table of margins serves one screening depth and a range of deeper ones. It
# has a margin for each row of the net's weights, which holds for every position that picks that row. A position picks
# seven rows, and so gets the least of their seven margins.

from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy, memset

cdef enum:
    DEEPEST_SCREEN = 4
    DEEPEST_PROOF = 9
    _DROPPED_BITS = 20  # A margin is stored as a byte: a float32 with 3 bits of mantissa, from about 2^-32 up to 1.
    _SMALLEST = 761

cdef struct Margins:
    int depth  # the deepest search that they hold for, or 0 if there are none
    const uint8_t* codes[DEEPEST_PROOF + 1][DEEPEST_SCREEN + 1]  # by the search's depth and the screening's, or NULL


cdef inline void take_margins(Margins* margins, const uint8_t* tables, int rows) noexcept nogil:
    # Each of the `tables` is its screening depth, the first and last depth that it serves, and a byte for each row. A
    # zero ends them.
    cdef int depth
    memset(margins, 0, sizeof(Margins))
    while tables[0]:
        for depth in range(tables[1], tables[2] + 1):
            margins.codes[depth][tables[0]], margins.depth = tables + 3, max(margins.depth, depth)
        tables += 3 + rows


cdef inline uint8_t margin_code(float gap) noexcept nogil:
    # The byte for the least margin that is at least `gap`, which runs from 0 to 1.
    cdef uint32_t bits
    memcpy(&bits, &gap, sizeof(bits))
    return max(<int>((bits + (1 << _DROPPED_BITS) - 1) >> _DROPPED_BITS) - _SMALLEST, 0)


cdef inline float least_margin(const uint8_t* codes, const uint16_t* rows, int total) noexcept nogil:
    # The least of the margins of these rows, as a difference of chances.
    cdef uint32_t bits = 255
    cdef float margin
    cdef int at
    for at in range(total):
        bits = min(bits, <uint32_t>codes[rows[at]])
    bits = (bits + _SMALLEST) << _DROPPED_BITS
    memcpy(&margin, &bits, sizeof(margin))
    return margin
