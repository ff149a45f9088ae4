"""Searches and table look-ups over arrays of keys. Callers pass checked keys, and arrays of matching sizes."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint64_t

from .._core cimport Position, finished, key_dark_turn, key_position, key_roll
from .._searcher cimport Searcher
from ..evaluation._judge cimport Judge
from ..solver._table cimport BATCH, Table, chances
from ._numbering cimport action_from

cdef enum:
    SIGNAL_KEYS = 1 << 16  # A deep search lets Ctrl-C through by itself, but a run of shallow ones does not.


cdef inline int allow_interrupt(Py_ssize_t index) except -1 nogil:
    if index % SIGNAL_KEYS == SIGNAL_KEYS - 1:
        with gil:
            PyErr_CheckSignals()
    return 0


def assess(Searcher searcher not None, Judge judge not None, const uint64_t[::1] keys, int depth, double[::1] out):
    """Writes the mover's chance before the roll."""
    cdef Py_ssize_t index
    cdef Position position
    searcher.use(judge)
    with nogil:
        for index in range(keys.shape[0]):
            allow_interrupt(index)
            position = key_position(keys[index])
            if finished(position):
                out[index] = position.me == 0
            else:
                out[index] = searcher.assess(position, key_dark_turn(keys[index]), depth)


def choose(Searcher searcher not None, Judge judge not None, const uint64_t[::1] keys, int depth, int64_t[::1] out):
    """Writes the best action for keys with rolls."""
    cdef Py_ssize_t index
    cdef uint64_t key
    searcher.use(judge)
    with nogil:
        for index in range(keys.shape[0]):
            allow_interrupt(index)
            key = keys[index]
            out[index] = action_from(
                &judge.book.rules, searcher.choose(key_position(key), key_dark_turn(key), key_roll(key), depth)
            )


def look_up(Table table not None, const uint64_t[::1] keys, double[::1] out):
    """Writes the mover's exact chance before the roll."""
    cdef Position positions[BATCH]
    cdef Py_ssize_t index, size, first = 0
    with nogil:
        while first < keys.shape[0]:
            size = min(keys.shape[0] - first, <Py_ssize_t>BATCH)
            for index in range(size):
                positions[index] = key_position(keys[first + index])
            chances(&table.lookup, positions, &out[first], size)
            first += size
    table.check()
