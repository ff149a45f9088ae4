# Dice and choices come from random streams that depend on the seed and a game's number alone, so a game can be played
# on any thread and in any order. Each colour has dice of its own: light's tenth roll is the same however the game goes.

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from .._core cimport Position, scramble
from ..search.searcher cimport Searcher
from ..solver.table cimport Table
from .players cimport Player


# The result of a game. The arrays are by seat: 0 is the first player, whichever colour it had.
cdef packed struct GameTotals:
    double score  # the first player's: 1, 0, or one half for a game cut short
    double plies
    double turns
    double captures
    double lead_changes  # of the favourite, by the table or the net
    double decisions[2]
    double loss[2]
    double timed[2]  # the number of decisions that were timed
    double seconds[2]
    uint64_t digest  # a hash of the moves

cdef packed struct LoggedPly:
    uint64_t key  # before the move, with the roll
    uint32_t game  # the index of its game among the outcomes
    uint8_t source

cpdef enum Logging:
    NOTHING
    DECISIONS  # the plies that have two or more legal moves
    EVERY_PLY

# What decides a game, apart from the players.
cdef struct Seeds:
    uint64_t start       # the key of the first position
    uint64_t dice[2]     # by colour
    uint64_t streams[2]  # by seat, for the players' random choices

# What changes at every ply. The loop keeps it in registers.
cdef struct GameState:
    Position position
    bint dark_turn
    int roll
    int other_roll  # the opponent's next roll, thrown early so that the next ply need not wait for it
    uint64_t dice   # those of the side to move
    uint64_t other_dice
    int64_t captures
    int64_t turns  # those that are over

# A game that can be suspended until a batched policy has answered.
cdef struct OpenGame:
    GameState play
    uint64_t streams[2]
    uint64_t number
    bint dark_leads


@cython.final
cdef class GameRunner:
    cdef Player first, second
    cdef bint paired  # there are two players, not one against itself
    cdef Table table
    cdef public Searcher net         # with no table, it names the favourite
    cdef public uint64_t net_games   # in the games whose numbers are below this
    cdef uint64_t seed
    cdef uint64_t salts[2]
    cdef int64_t max_plies
    cdef const uint64_t[::1] starts
    cdef bint batched[2]  # by seat
    cdef Logging logging
    cdef LoggedPly* log
    cdef size_t logged, log_size
    cdef public size_t max_logged    # play stops when the log has so many plies; 0 for no limit
    cdef uint64_t first_number
    cdef double signals_due
    cdef double draw                 # from 0 to 1, for the decision at which a game was last suspended
    cdef readonly Py_ssize_t played  # how many of the first games are finished
    cdef readonly int culprit        # after a failure: the seat that was to move,
    cdef readonly uint64_t number    # in which game,
    cdef readonly uint64_t key       # and in which position

    cdef inline Seeds seeds(self, uint64_t number) noexcept nogil:
        cdef Seeds found
        cdef int side
        found.start = self.starts[(number >> self.paired) % self.starts.shape[0]]
        for side in range(2):
            found.dice[side] = substream(self.seed, number >> self.paired, side)
            found.streams[side] = substream(self.seed ^ self.salts[side], number, 2 + side * self.paired)
        return found

    cdef OpenGame _new_game(self, uint64_t number) noexcept nogil
    cdef int _run(self, OpenGame* game, GameTotals* outcome, int answer) except -1 nogil
    cdef void _score(self, OpenGame* game, const uint64_t* keys, const int64_t* sources, int total,
                     GameTotals* outcome) noexcept nogil
    cdef int _dark_leads_by_net(self, Position position, bint dark_turn) except -1 nogil
    cdef int _log(self, int source) except -1 nogil


cdef inline uint64_t substream(uint64_t seed, uint64_t number, uint64_t purpose) noexcept nogil:
    return scramble(scramble(scramble(seed) + number) + purpose)
