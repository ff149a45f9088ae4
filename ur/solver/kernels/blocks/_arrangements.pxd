from libc.stdint cimport uint8_t, uint16_t, uint32_t

from ...ranking cimport Ranker


cdef extern from "ur/solver/kernels/blocks/layout.h" nogil:
    enum:
        WIDEST_PANEL, ILLEGAL, AGAIN, CAPTURE, ENTER, LEAVE, BLOCKED, TAIL, KINDS

    ctypedef struct LaneMove:
        uint8_t rank[2]
        uint8_t kind

    ctypedef struct LaneSide:
        uint32_t first_move
        uint16_t rank
        uint8_t pieces
        uint8_t on_rosette
        uint8_t never_passes

    ctypedef struct Arrangement:
        LaneSide sides[2]

    ctypedef struct Blocks:
        char* first
        int step
        int columns

    ctypedef struct BlockGroup:
        Blocks targets[22]
        int spare
        int columns

    ctypedef struct LayerSide:
        BlockGroup groups[8][8]
        int tail_sets
        uint8_t tail_kinds[2][6]
        int always_again

    ctypedef struct Sweep:
        LayerSide sides[2]
        const LaneMove* moves
        double odds[7]
        int top_roll
        int again_squares
        int no_entry
        int repeat_rolls


cdef class Sweeper:
    # Updates the blocks of these arrangements in order, and returns the largest change.
    cdef double (*run)(const Sweep* sweep, const Arrangement* listed, size_t total, double boost) noexcept nogil


cdef class Arrangements:
    cdef Ranker ranker
    cdef Arrangement* listed  # in the order of one thread's sweep
    cdef LaneMove* moves
    cdef uint8_t* leads   # for each arrangement, whether it comes no later than its mirror image (the sides exchanged)
    cdef uint16_t* ranks  # by `lane_code`, the place in its group; in the sweep's order, so that a chunk is contiguous
    cdef uint32_t total, total_moves
    cdef int near_bits          # how many squares are near
    cdef uint8_t near_sets[64]  # the ways for one side to fill them, in the order of the sweep
    cdef int chunks
    cdef uint32_t* starts  # of each chunk in `listed`, and the end of the last
    cdef uint8_t* touches  # for each pair of chunks, whether a move leads from the first to the second
    cdef int* chunk_of     # by both sides' far squares
    cdef list mirrors      # for each chunk, its mirror image
    cdef int lag           # see `schedule`
    cdef dict schedules

    cdef int chunk_at(self, uint32_t first, uint32_t second) noexcept nogil
    cdef uint32_t order(self, uint32_t squares) noexcept nogil
    cdef int rank(self, uint32_t mine, uint32_t theirs) noexcept nogil
    cdef void add_chunk(self, int chunk, uint32_t first_far, uint32_t second_far, uint32_t* pairs) noexcept nogil
    cdef LaneSide add_side(self, int chunk, int side, uint32_t mine, uint32_t theirs) noexcept nogil
    cdef list schedule(self, bint symmetric)
