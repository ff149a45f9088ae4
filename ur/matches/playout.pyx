"""Runs compiled players through whole games or lists of decisions, with the GIL released.

Callers check every argument. Each game draws its dice from the seed and its number alone, and so can be played anywhere
and in any order. Each colour has dice of its own: light's tenth roll is the same however the game has gone.
"""

cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport free, realloc

from .._core cimport (
    NO_MOVE, NO_ROLL, Pieces, Position, Rules, Squares, Step, key_dark_turn, key_position, key_roll, lowest, make_key,
    movable, now, scramble, start, step, throw_dice,
)
from ..agents.players cimport Player, Random
from ..evaluation.compiled cimport MoveValues
from ..solver.table cimport Lookup, Table, chance, rank_moves
from ..support.interrupt cimport check_interrupt

import numpy as np

from ..support import cpu

cdef enum:
    POLL_PLIES = 1024
    TIMED_PAIRS = 512  # an instant player is timed in one pair of this many
    NOBODY = 2  # the seat for which a finished game waits
    NO_ANSWER = -2
    BARREN_GAMES = 200  # self-play gives up if so many yield no position

# What a game came to. Index 0 is the first player, whichever colour it had.
cdef packed struct GameTotals:
    double score  # the first player's: 1, 0, or one half for a game cut short
    double plies
    double captures
    double lead_changes  # of the favourite, by the table
    double decisions[2]
    double loss[2]
    double timed[2]  # the decisions that were timed
    double seconds[2]

GAME_TOTALS = np.dtype(
    [(name, "f8") for name in ("score", "plies", "captures", "lead_changes")]
    + [(name, "f8", 2) for name in ("decisions", "loss", "timed", "seconds")]
)

cdef packed struct LoggedPly:
    uint32_t game  # its index among the outcomes
    unsigned char roll
    unsigned char source

LOGGED_PLY = np.dtype([("game", "u4"), ("roll", "u1"), ("source", "u1")])

cdef struct GameState:
    Position position
    bint dark_turn
    int roll
    int other_roll  # thrown ahead, so that the processor need not wait for it
    uint64_t dice   # those of the side to move
    uint64_t other_dice
    int64_t captures


cdef inline uint64_t substream(uint64_t seed, uint64_t number, uint64_t purpose) noexcept nogil:
    return scramble(scramble(scramble(seed) + number) + purpose)


cdef inline GameState begin(const Rules* rules, uint64_t seed, uint64_t number, uint64_t key) noexcept nogil:
    # From the position `key`. If that has a roll, it stands for the first that the dice give.
    cdef bint dark = key_dark_turn(key)
    cdef GameState play = GameState(
        key_position(key), dark, 0, 0, substream(seed, number, dark), substream(seed, number, not dark), 0
    )
    play.roll, play.other_roll = throw_dice(rules, &play.dice), throw_dice(rules, &play.other_dice)
    if key_roll(key) != NO_ROLL:
        play.roll = key_roll(key)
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
    play.captures += made.capture
    play.roll, play.other_roll = roll ^ rolls, play.other_roll ^ rolls
    play.dice, play.other_dice = play.dice ^ dice, play.other_dice ^ dice
    return made.after.me == 0


cdef class RandomLoop:
    """One build of the loop over random games, as `_random_games.pyx` makes it."""


# A game that can be put aside until a policy has answered.
cdef struct OpenGame:
    GameState play
    uint64_t streams[2]  # by seat
    uint64_t number
    bint dark_leads


cdef inline double chance_after(Lookup* lookup, Position position, int roll, int source, double* loss) noexcept nogil:
    # The mover's chance after its move from `source`, whose loss goes to `loss`.
    cdef MoveValues moves
    cdef int at = 0
    rank_moves(lookup, position, roll, &moves)
    while moves.sources[at] != source:
        at += 1
    loss[0] = moves.chances[moves.best] - moves.chances[at]
    return moves.chances[at]


cdef inline bint dark_leads_at(Lookup* lookup, uint64_t key) noexcept nogil:
    cdef MoveValues moves
    if key_roll(key) == NO_ROLL:
        return (chance(lookup, key_position(key)) > 0.5) == key_dark_turn(key)
    rank_moves(lookup, key_position(key), key_roll(key), &moves)
    return (moves.chances[moves.best] > 0.5) == key_dark_turn(key)


@cython.final
cdef class GameRunner:
    """Two players, and perhaps a table to score their moves.

    Games 2n and 2n + 1 share dice and swap colours. They begin at the nth key of `starts`, which are taken in turn.
    """

    cdef Player first, second
    cdef Table table
    cdef uint64_t seed
    cdef uint64_t salts[2]
    cdef int64_t max_plies
    cdef const uint64_t[::1] starts
    cdef RandomLoop random_loop  # None unless the games need no more than that
    cdef bint logs
    cdef bint waits[2]  # by seat: whether a policy makes its decisions
    cdef LoggedPly* log
    cdef size_t logged, log_size
    cdef uint64_t first_number
    cdef double signals_due
    cdef readonly Py_ssize_t played  # how many of the first games are finished
    cdef readonly int culprit        # after a failure: the player that was to move,
    cdef readonly uint64_t number    # in which game,
    cdef readonly uint64_t key       # and in which position

    def __cinit__(self, Player first not None, Player second not None, Table table, uint64_t seed, salts,
                  int64_t max_plies, const uint64_t[::1] starts not None, bint logs):
        self.first, self.second, self.table = first, second, table
        self.seed, self.salts, self.max_plies, self.starts, self.logs = seed, salts, max_plies, starts, logs
        cdef bint rolled = key_roll(np.max(starts)) != NO_ROLL  # The roll is a key's highest part.
        if type(first) is type(second) is Random and table is None and not logs and not rolled:
            self.random_loop = cpu.load("ur.matches._random_games").loop()

    def __dealloc__(self):
        free(self.log)

    def plies(self):
        """With `logs`, every ply that was made, in that order."""
        return np.frombuffer((<char*>self.log)[:self.logged * sizeof(LoggedPly)], LOGGED_PLY)

    def play(self, uint64_t number, GameTotals[::1] outcomes):
        """Fills `outcomes`, which are zeros, with the games from the even `number` on."""
        cdef OpenGame game
        self.played, self.first_number = 0, number
        with nogil:
            while self.played < outcomes.shape[0] and not self.first.halted:
                if self.random_loop is not None and not self._is_timed(number + self.played):
                    self.played += self._random_games(
                        number + self.played, &outcomes[self.played], outcomes.shape[0] - self.played
                    )
                else:
                    game = self._new_game(number + self.played)
                    self._run(&game, &outcomes[self.played], NO_ANSWER)
                    self.played += 1
                if self.played % 16 == 0 or self.random_loop is not None:
                    check_interrupt(&self.signals_due)

    def play_in_step(self, uint64_t number, outcomes, policies):
        """As `play`, where a seat's policy, unless it is None, gives the sources for the keys of many games at once."""
        cdef GameTotals[::1] totals = outcomes
        cdef Py_ssize_t at, count = totals.shape[0]
        cdef bytearray memory = bytearray(count * sizeof(OpenGame))
        cdef OpenGame* games = <OpenGame*><char*>memory
        seats, keys = np.zeros(count, np.int64), np.zeros(count, np.uint64)
        sources = np.full(count, NO_ANSWER, np.int64)
        cdef int64_t[::1] seat_of = seats, source_of = sources
        cdef uint64_t[::1] key_of = keys
        self.played, self.first_number, self.waits = 0, number, [policy is not None for policy in policies]
        for at in range(count):
            games[at] = self._new_game(number + at)
        while self.played < count and not self.first.halted:
            with nogil:
                for at in range(self.played, count):
                    if seat_of[at] != NOBODY:
                        seat_of[at] = self._run(&games[at], &totals[at], source_of[at])
                        key_of[at] = self.key
                    self.played += at == self.played and seat_of[at] == NOBODY
                    if at % 16 == 0:
                        check_interrupt(&self.signals_due)
            for seat, policy in enumerate(policies):
                asked = np.flatnonzero(seats == seat)
                if len(asked):
                    self.culprit, self.number, self.key = seat, number + int(asked[0]), keys[asked[0]]
                    started = now()
                    sources[asked] = policy(keys[asked])
                    outcomes["seconds"][asked, seat] += (now() - started) / len(asked)
                    outcomes["timed"][asked, seat] += 1

    cdef inline bint _is_timed(self, uint64_t number) noexcept nogil:
        return not (self.first.instant and self.second.instant) or number // 2 % TIMED_PAIRS == 0

    cdef inline uint64_t _stream(self, uint64_t number, int seat) noexcept nogil:
        return substream(self.seed ^ self.salts[seat], number, 2 + seat)

    cdef inline uint64_t _start(self, uint64_t number) noexcept nogil:
        return self.starts[number // 2 % self.starts.shape[0]]

    cdef int _random_games(self, uint64_t number, GameTotals* outcomes, Py_ssize_t most) except -1 nogil:
        # Plays some of the games before the next that is timed, and says how many.
        cdef RandomGame games[2 * TIMED_PAIRS]
        cdef int at, side, seat, total = min(most, <int>(2 * TIMED_PAIRS - number % (2 * TIMED_PAIRS)))
        cdef uint64_t key
        for at in range(total):
            key = self._start(number + at)
            games[at].position, games[at].dark_turn = key_position(key), key_dark_turn(key)
            for side in range(2):
                seat = side ^ key_dark_turn(key) ^ ((number + at) & 1)
                games[at].dice[side] = substream(self.seed, (number + at) // 2, side ^ key_dark_turn(key))
                games[at].streams[side] = self._stream(number + at, seat)
        self.random_loop.play(self.first, games, total, self.max_plies)
        for at in range(total):
            outcomes[at].plies, outcomes[at].captures = games[at].plies, games[at].captures
            outcomes[at].score = 0.5 if games[at].winner < 0 else games[at].winner == <int>((number + at) & 1)
        return total

    cdef inline OpenGame _new_game(self, uint64_t number) noexcept nogil:
        cdef OpenGame game
        game.play, game.number = begin(self.first.rules, self.seed, number // 2, self._start(number)), number
        game.streams[0], game.streams[1] = self._stream(number, 0), self._stream(number, 1)
        game.dark_leads = self.table is not None and dark_leads_at(&self.table.lookup, self._start(number))
        return game

    cdef int _run(self, OpenGame* game, GameTotals* outcome, int answer) except -1 nogil:
        # Plays on until the game ends or needs a policy, and returns the seat for which it waits. `answer` is the
        # source of the move for which it waited last.
        cdef const Rules* rules = self.first.rules
        cdef GameState play = game.play
        cdef bint timed = self._is_timed(game.number), swap = game.number & 1
        cdef bint watched = self.logs or self.table is not None
        cdef int64_t ply = <int64_t>outcome.plies
        cdef int seat, source, waiting = NOBODY
        cdef double started
        cdef Squares legal
        cdef bint choice
        cdef void* players[2]
        players[:] = [<void*>self.first, <void*>self.second]
        self.first.stream, self.second.stream, self.number = game.streams[0], game.streams[1], game.number
        outcome.score = 0.5
        while ply < self.max_plies:
            self.culprit = seat = play.dark_turn ^ swap
            self.key = make_key(play.position, play.dark_turn, play.roll)
            legal = movable(rules, play.position, play.roll)
            choice = legal & (legal - 1) != 0
            if self.waits[seat]:
                if not choice:
                    source = lowest(legal) if legal else NO_MOVE
                elif answer != NO_ANSWER:
                    source, answer = answer, NO_ANSWER
                else:
                    waiting = seat
                    break
            elif timed and choice:
                started = now()
                source = (<Player>players[seat]).choose(play.position, play.dark_turn, play.roll)
                outcome.seconds[seat] += now() - started
                outcome.timed[seat] += 1
                if self.first.halted:
                    break
            else:
                source = (<Player>players[seat]).choose(play.position, play.dark_turn, play.roll)
            if watched:
                self._watch(game, play, source, choice, outcome)
            ply += 1
            if advance(rules, &play, source):
                outcome.score = 1 - seat
                break
            if ply % POLL_PLIES == 0:
                check_interrupt(&self.signals_due)
                if self.first.halted:
                    break
        game.play, game.streams[0], game.streams[1] = play, self.first.stream, self.second.stream
        outcome.plies, outcome.captures = ply, play.captures
        return waiting

    cdef inline int _watch(self, OpenGame* game, GameState play, int source, bint choice,
                           GameTotals* outcome) except -1 nogil:
        # Scores and logs the move that is about to be made.
        cdef int seat = play.dark_turn ^ (game.number & 1)
        cdef bint dark_leads
        cdef double after, loss
        cdef void* grown
        if self.table is not None:
            after = chance_after(&self.table.lookup, play.position, play.roll, source, &loss)
            dark_leads = (after > 0.5) == play.dark_turn
            outcome.loss[seat] += loss
            outcome.decisions[seat] += choice
            outcome.lead_changes += dark_leads ^ game.dark_leads
            game.dark_leads = dark_leads
        if self.logs:
            if self.logged == self.log_size:
                grown = realloc(self.log, 2 * (self.log_size + POLL_PLIES) * sizeof(LoggedPly))
                if not grown:
                    with gil:
                        raise MemoryError
                self.log, self.log_size = <LoggedPly*>grown, 2 * (self.log_size + POLL_PLIES)
            self.log[self.logged] = LoggedPly(game.number - self.first_number, play.roll, source)
            self.logged += 1
        return 0


def self_play(Player player not None, uint64_t seed, int64_t max_plies, bint choices_only, uint64_t[::1] keys,
              int64_t[::1] games):
    """Fills `keys` with the positions that `player` meets against itself, and `games` with the game of each.

    Returns whether it could.
    """
    cdef const Rules* rules = player.rules
    cdef Py_ssize_t filled = 0
    cdef int64_t _ply, number = 0
    cdef double signals_due = 0
    cdef Squares legal
    cdef GameState play
    with nogil:
        while filled < keys.shape[0] and (filled or number < BARREN_GAMES):
            play = begin(rules, seed, number, make_key(start(rules), False, NO_ROLL))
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
    return filled == keys.shape[0]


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


def fill_losses(Table table not None, const uint64_t[::1] keys, const int64_t[::1] sources, double[::1] losses):
    """Fills `losses` with those of the legal moves from `sources`."""
    cdef Py_ssize_t index
    cdef uint64_t key
    with nogil:
        for index in range(keys.shape[0]):
            key = keys[index]
            chance_after(&table.lookup, key_position(key), key_roll(key), sources[index], &losses[index])
    table.check()
