# What a source of examples hands to the trainer.

from libc.stdint cimport int16_t

from .._core cimport Position

# The position after a move, with the teacher's value. A decision is a run of consecutive examples, best move first.
cdef struct Example:
    Position position  # as the side that rolls next sees it; never finished
    float chance       # that side's
    int16_t sign       # 1 if that side made the move, and -1 if not
    int16_t moves      # the length of the run


cdef inline float lead(const Example* outcome) noexcept nogil:
    # The mover's chance, less one half.
    return (outcome.chance - <float>0.5) * outcome.sign
