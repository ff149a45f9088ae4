"""The sweep over blocks. It is a module of its own, since only this part of the kernel has an x86-64-v3 build."""

from ._arrangements cimport Arrangement, Sweep, Sweeper


cdef extern from "ur/solver/kernels/blocks/sweep_types.h" nogil:
    double sweep_float(const Sweep* sweep, const Arrangement* listed, size_t total, double boost)
    double sweep_double(const Sweep* sweep, const Arrangement* listed, size_t total, double boost)


def sweeper(bint double):
    """This build's sweep, for doubles or for floats."""
    cdef Sweeper made = Sweeper()
    made.run = sweep_double if double else sweep_float
    return made
