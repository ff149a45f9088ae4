"""Players that look their moves up."""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from .._core cimport Position, Squares, Step, lowest, step, to_roll
from ..agents.players cimport MIXED, Options, Player
from ..evaluation.compiled cimport squash
from ..solver.ranking cimport Ranker, index_of

from ..solver.ranking import ranker


cdef class LookupPlayer(Player):
    """The move that leads to the highest value; of equal moves, the first.

    `light` and `dark` each hold two tables, in the ranking's order: for the positions in which that side rolls again,
    and for those in which it does not, whose values it multiplies by `sign`. With `logits`, values are compared as the
    chances that they round to, as in a search.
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
        self.signs[0], self.signs[1], self.instant = sign, 1, True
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
    """Gives prepared answers in turn: the `sources` of its moves, or if that is None, a row of `chances` each."""

    cdef const int64_t[::1] sources
    cdef const double[:, ::1] chances
    cdef Py_ssize_t made

    def __cinit__(self, variant, const int64_t[::1] sources, const double[:, ::1] chances):
        self.sources, self.chances = sources, chances

    cdef int weigh(self, Position position, bint dark_turn, int roll, const Options* options,
                   double* chances) except -1 nogil:
        cdef int at = 0
        self.made += 1
        if self.sources is None:
            memcpy(chances, &self.chances[self.made - 1, 0], options.count * sizeof(double))
            return MIXED
        while options.sources[at] != self.sources[self.made - 1]:
            at += 1
        return at
