cimport cython

from .._core cimport Position, CompiledRules


@cython.final
cdef class Move:
    cdef readonly int src
    cdef readonly int dst
    cdef readonly bint capture
    cdef readonly bint extra_roll


@cython.final
@cython.no_gc
cdef class State:
    cdef CompiledRules compiled
    cdef Position position  # `me` is the side whose turn it is
    cdef bint dark_turn
    cdef int rolled         # NO_ROLL before the roll


# A state from parts that are known to be valid.
cdef State make_state(CompiledRules compiled, Position position, bint dark_turn, int roll)

# Checks that `state` is a State. With a `roll`, it is `as_decision`.
cpdef State as_state(object state, object roll=*)

# Checks that `state` is an unfinished State with a roll, which is `roll` if that is given.
cpdef State as_decision(object state, object roll=*)

# The legal move from `source`, or PASS for NO_MOVE, in a state that has its roll. Equal moves are one shared object.
cdef Move move_from(State state, int source)
