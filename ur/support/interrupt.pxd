# Lets Ctrl-C through from compiled loops. Each call reads the clock, so make one every few microseconds at the most.
# `due` is the caller's own, and may start at 0.

from .._core cimport now


cdef extern from "Python.h":
    int run_signal_handlers "PyErr_CheckSignals"()


cdef inline double next_check(double time) noexcept nogil:
    return time + 0.04


cdef inline bint interrupted(double* due) noexcept nogil:
    # Whether a signal's handler has raised. Its exception is then pending, and the caller must fail in its turn.
    cdef double time = now()
    if time < due[0]:
        return False
    due[0] = next_check(time)
    return _handler_raised()


cdef inline int check_interrupt(double* due) except -1 nogil:
    return -1 if interrupted(due) else 0


cdef inline bint _handler_raised() noexcept with gil:
    return run_signal_handlers() < 0
