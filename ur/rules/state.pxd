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
    cdef Position position  # as the side whose turn it is sees it
    cdef bint dark_turn
    cdef int rolled         # NO_ROLL before the roll


# A state from parts that are known to be valid.
cdef State make_state(CompiledRules compiled, Position position, bint dark_turn, int roll)

# `state` checked to be one, with `roll` if that is not None.
cpdef State as_state(object state, object roll=*)

# The same, and a UrError unless there is then a move to make.
cpdef State as_decision(object state, object roll=*)

# The interned legal move from `source`, or PASS for NO_MOVE, in a state that has its roll.
cdef Move move_from(State state, int source)
