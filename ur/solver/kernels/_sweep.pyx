"""The sweep over blocks, apart from the rest of its kernel, since only this needs a build for each processor."""

from ._lanes cimport Lane, Sweep, Sweeper


cdef extern from "ur/solver/kernels/blocks.h" nogil:
    double sweep_lanes_float(const Sweep* sweep, const Lane* lanes, size_t total, double boost)
    double sweep_lanes_double(const Sweep* sweep, const Lane* lanes, size_t total, double boost)


def sweeper(bint double):
    """This build's sweep, for doubles or for floats."""
    cdef Sweeper made = Sweeper()
    made.run = sweep_lanes_double if double else sweep_lanes_float
    return made
