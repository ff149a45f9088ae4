"""Runs compiled players through whole games or lists of decisions, with the GIL released.

Callers check every argument. Each game draws its dice from the seed and its number alone, and so can be played anywhere
and in any order. Each colour has dice of its own: light's tenth roll is the same however the game has gone.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t

from .._core cimport (
    NO_MOVE, Pieces, Position, Rules, Squares, Step, key_dark_turn, key_position, key_roll, make_key, movable, now,
    scramble, start, step, throw_dice,
)
from ..agents.players cimport Player, Random, random_move
from ..solver.table cimport Table, loss_of
from ..support.interrupt cimport check_interrupt

import numpy as np

cdef enum:
    POLL_PLIES = 1024
    TIMED_PAIRS = 64  # an instant player is timed in one pair of this many

# What a game came to. Index 0 is the first player, whichever colour it had.
cdef packed struct GameTotals:
    double score  # the first player's: 1, 0, or one half for a game cut short
    double plies
    double decisions[2]
    double loss[2]
    double timed[2]  # the decisions that were timed
    double seconds[2]

GAME_TOTALS = np.dtype(
    [("score", "f8"), ("plies", "f8"), *[(name, "f8", 2) for name in ("decisions", "loss", "timed", "seconds")]]
)

cdef struct GameState:
    Position position
    bint dark_turn
    int roll
    int other_roll  # thrown ahead, so that the processor need not wait for it
    uint64_t dice   # those of the side to move
    uint64_t other_dice


cdef inline uint64_t substream(uint64_t seed, uint64_t number, uint64_t purpose) noexcept nogil:
    return scramble(scramble(scramble(seed) + number) + purpose)


cdef inline GameState begin(const Rules* rules, uint64_t seed, uint64_t number) noexcept nogil:
    cdef GameState play = GameState(start(rules), False, 0, 0, substream(seed, number, 0), substream(seed, number, 1))
    play.roll, play.other_roll = throw_dice(rules, &play.dice), throw_dice(rules, &play.other_dice)
    return play


cdef inline bint advance(const Rules* rules, GameState* play, int source) noexcept nogil:
    # Makes the move and throws the dice, or says that the move wins. Passes and extra rolls are too irregular to
    # branch on: a pass is a step of no squares from the tray, and the sides change places through a mask.
    cdef int moves = -<int>(source != NO_MOVE)
    cdef Step made = step(rules, play.position, source & moves, play.roll & moves)
    cdef int roll = throw_dice(rules, &play.dice)
    cdef int64_t changes = <int64_t>made.again - 1
    cdef Pieces pieces = (made.after.me ^ made.after.you) & changes
    cdef int rolls = (roll ^ play.other_roll) & changes
    cdef uint64_t dice = (play.dice ^ play.other_dice) & changes
    play.position = Position(made.after.me ^ pieces, made.after.you ^ pieces)
    play.dark_turn ^= changes & 1
    play.roll, play.other_roll = roll ^ rolls, play.other_roll ^ rolls
    play.dice, play.other_dice = play.dice ^ dice, play.other_dice ^ dice
    return made.after.me == 0


cdef struct RandomGame:
    GameState play
    uint64_t streams[2]  # by colour
    int64_t plies_left
    bint won


cdef inline void random_ply(const Rules* rules, RandomGame* game) noexcept nogil:
    cdef Squares legal = movable(rules, game.play.position, game.play.roll)
    game.won = advance(rules, &game.play, random_move(legal, &game.streams[game.play.dark_turn]))
    game.plies_left -= 1


@cython.final
cdef class GameRunner:
    """Two players, and perhaps a table to score their moves. Games 2n and 2n + 1 share dice and swap colours."""

    cdef Player first, second
    cdef Table table
    cdef uint64_t seed
    cdef uint64_t salts[2]
    cdef int64_t max_plies
    cdef bint at_random
    cdef double signals_due
    cdef readonly Py_ssize_t played  # the games that `play` has finished
    cdef readonly int culprit        # after a failure: the player that was to move,
    cdef readonly uint64_t key       # and in which position

    def __cinit__(self, Player first not None, Player second not None, Table table, uint64_t seed, salts,
                  int64_t max_plies):
        self.first, self.second, self.table = first, second, table
        self.seed, self.salts, self.max_plies = seed, salts, max_plies
        self.at_random = type(first) is type(second) is Random and table is None

    def play(self, uint64_t number, GameTotals[::1] outcomes):
        """Fills `outcomes`, which are zeros, with the games from the even `number` on."""
        self.played = 0
        with nogil:
            while self.played < outcomes.shape[0] and not self.first.halted:
                if self.at_random and self.played + 2 <= outcomes.shape[0] and not self._is_timed(number + self.played):
                    self._random_pair(number + self.played, &outcomes[self.played])
                    self.played += 2
                else:
                    self._game(number + self.played, &outcomes[self.played])
                    self.played += 1
                if self.played % 16 == 0:
                    check_interrupt(&self.signals_due)

    cdef inline bint _is_timed(self, uint64_t number) noexcept nogil:
        return not (self.first.instant and self.second.instant) or number // 2 % TIMED_PAIRS == 0

    cdef inline uint64_t _stream(self, uint64_t number, int seat) noexcept nogil:
        return substream(self.seed ^ self.salts[seat], number, 2 + seat)

    cdef void _random_pair(self, uint64_t number, GameTotals* outcomes) noexcept nogil:
        # The games that `_game` would play between two random players. A ply is one long chain of steps that each wait
        # for the last, so the processor gets through two games at once in little more time than one.
        cdef const Rules* rules = self.first.rules
        cdef RandomGame games[2]
        cdef int swap
        for swap in range(2):
            games[swap].play, games[swap].plies_left = begin(rules, self.seed, number // 2), self.max_plies
            games[swap].streams[swap] = self._stream(number + swap, 0)
            games[swap].streams[1 - swap] = self._stream(number + swap, 1)
            games[swap].won = False
        while games[0].plies_left and not (games[0].won | games[1].won):
            random_ply(rules, &games[0])
            random_ply(rules, &games[1])
        for swap in range(2):
            while games[swap].plies_left and not games[swap].won:
                random_ply(rules, &games[swap])
            outcomes[swap].plies = self.max_plies - games[swap].plies_left
            outcomes[swap].score = (games[swap].play.dark_turn != swap) if games[swap].won else 0.5

    cdef int _game(self, uint64_t number, GameTotals* outcome) except -1 nogil:
        cdef const Rules* rules = self.first.rules
        cdef GameState play = begin(rules, self.seed, number // 2)
        cdef bint timed = self._is_timed(number)
        cdef int64_t ply = 0
        cdef int seat, source
        cdef double started = 0
        cdef Squares legal
        cdef bint choice
        cdef void* players[2]
        players[:] = [<void*>self.first, <void*>self.second]
        self.first.stream, self.second.stream = self._stream(number, 0), self._stream(number, 1)
        outcome.score = 0.5
        for ply in range(1, self.max_plies + 1):
            self.culprit = seat = play.dark_turn ^ (number & 1)
            self.key = make_key(play.position, play.dark_turn, play.roll)
            legal = movable(rules, play.position, play.roll)
            choice = legal & (legal - 1) != 0
            if timed and choice:
                started = now()
            source = (<Player>players[seat]).choose(play.position, play.dark_turn, play.roll)
            if timed and choice:
                outcome.seconds[seat] += now() - started
                outcome.timed[seat] += 1
                if self.first.halted:
                    break
            if self.table is not None and choice:
                outcome.loss[seat] += loss_of(&self.table.lookup, play.position, play.roll, source)
                outcome.decisions[seat] += 1
            if advance(rules, &play, source):
                outcome.score = 1 - seat
                break
            if ply % POLL_PLIES == 0:
                check_interrupt(&self.signals_due)
                if self.first.halted:
                    break
        outcome.plies = ply
        return 0


def self_play(Player player not None, uint64_t seed, int64_t max_plies, bint choices_only, uint64_t[::1] keys,
              int64_t[::1] games):
    """Fills `keys` with the positions that `player` meets against itself, and `games` with the game of each."""
    cdef const Rules* rules = player.rules
    cdef Py_ssize_t filled = 0
    cdef int64_t _ply, number = 0
    cdef double signals_due = 0
    cdef Squares legal
    cdef GameState play
    with nogil:
        while filled < keys.shape[0]:
            play = begin(rules, seed, number)
            player.stream = substream(seed, number, 2)
            for _ply in range(max_plies):
                legal = movable(rules, play.position, play.roll)
                if legal & (legal - 1) or not choices_only:
                    keys[filled], games[filled] = make_key(play.position, play.dark_turn, play.roll), number
                    filled += 1
                    if filled == keys.shape[0]:
                        break
                if advance(rules, &play, player.choose(play.position, play.dark_turn, play.roll)):
                    break
            number += 1
            check_interrupt(&signals_due)


def decide(Player player not None, uint64_t seed, uint64_t number, const uint64_t[::1] keys, int64_t[::1] sources):
    """Fills `sources` with the choices of `player` at the decisions `keys`, the first of which has this `number`."""
    cdef Py_ssize_t index
    cdef uint64_t key
    with nogil:
        for index in range(keys.shape[0]):
            if player.halted:
                break
            key, player.stream = keys[index], substream(seed, number + index, 3)
            sources[index] = player.choose(key_position(key), key_dark_turn(key), key_roll(key))


def weigh(Table table not None, const uint64_t[::1] keys, const int64_t[::1] sources, double[::1] losses):
    """Fills `losses` with those of the legal moves from `sources`."""
    cdef Py_ssize_t index
    with nogil:
        for index in range(keys.shape[0]):
            losses[index] = loss_of(&table.lookup, key_position(keys[index]), key_roll(keys[index]), sources[index])
    table.check()
