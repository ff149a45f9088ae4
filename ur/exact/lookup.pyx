"""Players that look their moves up."""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from .._core cimport Position, Squares, Step, lowest, step, to_roll
from ..agents.players cimport Options, Player
from ..evaluation.compiled cimport squash
from ..solver.ranking cimport Ranker, index_of

from ..solver.ranking import ranker


cdef class LookupPlayer(Player):
    """The move that leads to the highest value; of equal moves, the first.

    For light and for dark there are two tables: where it rolls again, and where it does not, whose values it takes
    times `sign`. `logits` are compared as chances, as a search compares them.
    """

    cdef Ranker ranker
    cdef const float* values[2][2]
    cdef object tables
    cdef float signs[2]
    cdef bint logits

    def __cinit__(self, variant, light, dark, float sign, bint logits):
        cdef const float[::1] table
        cdef int colour, again
        self.ranker, self.tables, self.logits = ranker(variant), (light, dark), logits
        self.signs[0], self.signs[1] = sign, 1
        for colour in range(2):
            for again in range(2):
                table = self.tables[colour][1 - again]
                self.values[colour][again] = &table[0]

    cdef int pick(self, Position position, bint dark_turn, int roll, Squares legal) except -1 nogil:
        cdef Options options
        cdef Step made
        options.count = 0
        while legal:
            made = step(self.rules, position, lowest(legal), roll)
            options.sources[options.count], options.again[options.count] = lowest(legal), made.again
            options.indices[options.count] = index_of(&self.ranker.ranking, to_roll(made))
            options.count += 1
            legal &= legal - 1
        return options.sources[self.weigh(position, dark_turn, roll, &options, NULL)]

    cdef int weigh(self, Position position, bint dark_turn, int roll, const Options* options,
                   double* chances) except -1 nogil:
        cdef float value, most = -INFINITY
        cdef int at, found = 0
        for at in range(options.count):
            value = self.signs[options.again[at]] * self.values[dark_turn][options.again[at]][options.indices[at]]
            value = squash(value) if self.logits else value
            found, most = at if value > most else found, max(value, most)
        return found


cdef class ScriptedPlayer(Player):
    """Makes the moves from `sources` in turn."""

    cdef const int64_t[::1] sources
    cdef Py_ssize_t made

    def __cinit__(self, variant, const int64_t[::1] sources):
        self.sources = sources

    cdef int pick(self, Position position, bint dark_turn, int roll, Squares legal) except -1 nogil:
        self.made += 1
        return self.sources[self.made - 1]
