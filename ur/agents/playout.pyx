"""The game loop: plays compiled players against each other, with the GIL released. Callers check every argument."""

cimport cython
from libc.stdlib cimport free, realloc

from .._core cimport (
    NO_MOVE, NO_ROLL, Pieces, Rules, Squares, Step, key_dark_turn, key_position, key_roll, lowest, make_key, movable,
    now, step, throw_dice,
)
from ..evaluation.compiled cimport MoveValues
from ..solver.table cimport Lookup, chance, rank_moves
from ..support.interrupt cimport check_interrupt
from .draws cimport uniform
from .players cimport NO_ANSWER
from .scoring cimport MAX_SCORED, MoveScore, score_moves

import numpy as np

cdef enum:
    POLL_PLIES = 1024
    TIMED_PAIRS = 512  # Reading the clock would slow instant players down, so only one pair of this many is timed.
    FINISHED = 2  # in place of a seat, for a game that needs no more moves

GAME_TOTALS = np.dtype(
    [(name, "f8") for name in ("score", "plies", "turns", "captures", "lead_changes")]
    + [(name, "f8", 2) for name in ("decisions", "loss", "timed", "seconds")]
    + [("digest", "u8")]
)
LOGGED_PLY = np.dtype([("key", "u8"), ("game", "u4"), ("source", "u1")])


cdef inline bint advance(const Rules* rules, GameState* play, int source) noexcept nogil:
    # Makes the move and throws the dice. Returns whether the move wins. Passes and extra rolls are too irregular to
    # branch on, so a pass is a step of no squares from the tray, and the sides are swapped by a mask.
    cdef int moves = -<int>(source != NO_MOVE)
    cdef Step made = step(rules, play.position, source & moves, play.roll & moves)
    cdef int roll = throw_dice(rules, &play.dice)
    cdef int64_t changes = <int64_t>made.again - 1  # all ones if the turn passes
    cdef Pieces pieces = (made.after.me ^ made.after.you) & changes
    cdef int rolls = (roll ^ play.other_roll) & changes
    cdef uint64_t dice = (play.dice ^ play.other_dice) & changes
    play.position = Position(made.after.me ^ pieces, made.after.you ^ pieces)
    play.dark_turn ^= changes & 1
    play.captures += made.capture
    play.turns += changes & 1
    play.roll, play.other_roll = roll ^ rolls, play.other_roll ^ rolls
    play.dice, play.other_dice = play.dice ^ dice, play.other_dice ^ dice
    return made.after.me == 0


cdef inline bint dark_leads_at(Lookup* lookup, uint64_t key) noexcept nogil:
    cdef MoveValues moves
    if key_roll(key) == NO_ROLL:
        return (chance(lookup, key_position(key)) > 0.5) == key_dark_turn(key)
    rank_moves(lookup, key_position(key), key_roll(key), &moves)
    return (moves.chances[moves.best] > 0.5) == key_dark_turn(key)


@cython.final
cdef class GameRunner:
    """Numbered games between two players, and perhaps a table to score their moves.

    Games 2n and 2n + 1 share dice and swap colours. They begin at the nth key of `starts`, which are taken in turn.
    `salts` are the players' own seeds. If both players are one object, it has seat 0 for both colours, and every game
    has dice of its own.
    """

    def __cinit__(self, Player first not None, Player second not None, Table table, uint64_t seed, salts,
                  int64_t max_plies, const uint64_t[::1] starts not None, Logging logging):
        self.first, self.second, self.paired, self.table = first, second, first is not second, table
        self.seed, self.salts, self.max_plies, self.starts, self.logging = seed, salts, max_plies, starts, logging
        self.batched = [first.policy is not None, second.policy is not None]

    def __dealloc__(self):
        free(self.log)

    def plies(self):
        """The log, in the order in which the moves were made."""
        return np.frombuffer((<char*>self.log)[:self.logged * sizeof(LoggedPly)], LOGGED_PLY)

    def play(self, uint64_t number, outcomes):
        """Fills `outcomes`, which are zeros, with the games from `number` on. For two players `number` is even."""
        cdef GameTotals[::1] totals = outcomes
        cdef OpenGame game
        self.played, self.first_number = 0, number
        if self.batched[0] or self.batched[1]:
            return self._play_in_step(outcomes)
        with nogil:
            while self.played < totals.shape[0] and not self.first.halted:
                game = self._new_game(number + self.played)
                self._run(&game, &totals[self.played], NO_ANSWER)
                self.played += 1
                if self.played % 16 == 0:
                    check_interrupt(&self.signals_due)

    def _play_in_step(self, outcomes):
        """Runs every game up to a batched policy's next decision, asks for all those moves in one call, and repeats."""
        cdef GameTotals[::1] totals = outcomes
        cdef Py_ssize_t at, count = totals.shape[0]
        cdef bytearray memory = bytearray(count * sizeof(OpenGame))
        cdef OpenGame* games = <OpenGame*><char*>memory
        seats, keys, draws = np.zeros(count, np.int64), np.zeros(count, np.uint64), np.zeros(count)
        sources = np.full(count, NO_ANSWER, np.int64)
        cdef int64_t[::1] seat_of = seats, source_of = sources
        cdef uint64_t[::1] key_of = keys
        cdef double[::1] draw_of = draws
        for at in range(count):
            games[at] = self._new_game(self.first_number + at)
        while self.played < count and not self.first.halted:
            with nogil:
                for at in range(self.played, count):
                    if seat_of[at] != FINISHED:
                        seat_of[at] = self._run(&games[at], &totals[at], source_of[at])
                        key_of[at], draw_of[at] = self.key, self.draw
                    if at == self.played and seat_of[at] == FINISHED:
                        self.played += 1
                    if at % 16 == 0:
                        check_interrupt(&self.signals_due)
            for seat, policy in enumerate([self.first.policy, self.second.policy]):
                pending = np.flatnonzero(seats == seat)
                if len(pending):
                    self.culprit, self.number, self.key = seat, self.first_number + int(pending[0]), keys[pending[0]]
                    started = now()
                    sources[pending] = policy(keys[pending], draws[pending])
                    outcomes["seconds"][pending, seat] += (now() - started) / len(pending)
                    outcomes["timed"][pending, seat] += 1

    cdef OpenGame _new_game(self, uint64_t number) noexcept nogil:
        cdef Seeds seeds = self.seeds(number)
        cdef bint dark = key_dark_turn(seeds.start)
        cdef OpenGame game
        game.play = GameState(key_position(seeds.start), dark, 0, 0, seeds.dice[dark], seeds.dice[not dark], 0, 0)
        game.play.roll = throw_dice(self.first.rules, &game.play.dice)
        game.play.other_roll = throw_dice(self.first.rules, &game.play.other_dice)
        if key_roll(seeds.start) != NO_ROLL:  # It replaces the first throw.
            game.play.roll = key_roll(seeds.start)
        game.number, game.streams[0], game.streams[1] = number, seeds.streams[0], seeds.streams[1]
        game.dark_leads = self.table is not None and dark_leads_at(&self.table.lookup, seeds.start)
        return game

    cdef int _run(self, OpenGame* game, GameTotals* outcome, int answer) except -1 nogil:
        # Plays until the game ends or a batched policy has a choice. Returns FINISHED, or that policy's seat. The next
        # call resumes the game, with the source square of the policy's move as `answer`.
        cdef const Rules* rules = self.first.rules
        cdef GameState play = game.play
        cdef bint instant = self.first.instant and self.second.instant
        cdef bint timed = self.paired and (not instant or (game.number - self.first_number) // 2 % TIMED_PAIRS == 0)
        cdef bint swap = game.number & 1, scored = self.table is not None
        cdef int64_t ply = <int64_t>outcome.plies
        cdef uint64_t digest = outcome.digest
        cdef int seat, source, pending = FINISHED
        cdef double started
        cdef Squares legal
        cdef bint choice, won, dark_leads, watched = game.number < self.net_games
        cdef uint64_t keys[MAX_SCORED]  # of the moves that have yet to be scored
        cdef int64_t sources[MAX_SCORED]
        cdef int unscored = 0
        cdef void* players[2]
        players[:] = [<void*>self.first, <void*>self.second]
        self.first.stream, self.second.stream, self.number = game.streams[0], game.streams[1], game.number
        outcome.score = 0.5
        if watched and ply == 0:
            game.dark_leads = self._dark_leads_by_net(play.position, play.dark_turn)
        while ply < self.max_plies:
            self.culprit = seat = (play.dark_turn ^ swap) & self.paired
            self.key = make_key(play.position, play.dark_turn, play.roll)
            legal = movable(rules, play.position, play.roll)
            choice = legal & (legal - 1) != 0
            if self.batched[seat]:
                if not choice:
                    source = lowest(legal) if legal else NO_MOVE
                elif answer != NO_ANSWER:
                    source, answer = answer, NO_ANSWER
                else:
                    pending, self.draw = seat, uniform(&(<Player>players[seat]).stream)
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
            if scored:
                keys[unscored], sources[unscored], unscored = self.key, source, unscored + 1
                if unscored == MAX_SCORED:
                    self._score(game, keys, sources, unscored, outcome)
                    unscored = 0
            if self.logging == EVERY_PLY or (self.logging == DECISIONS and choice):
                self._log(source)
            ply, digest = ply + 1, (digest + source) * 0x9e3779b97f4a7c15ULL
            won = advance(rules, &play, source)
            if watched:
                dark_leads = self._dark_leads_by_net(play.position, play.dark_turn)
                outcome.lead_changes += dark_leads != game.dark_leads
                game.dark_leads = dark_leads
            if won:
                outcome.score = 1 - seat
                break
            if ply % POLL_PLIES == 0:
                check_interrupt(&self.signals_due)
                if self.first.halted:
                    break
        if unscored:
            self._score(game, keys, sources, unscored, outcome)
        game.play, game.streams[0], game.streams[1] = play, self.first.stream, self.second.stream
        outcome.plies, outcome.captures, outcome.digest = ply, play.captures, digest
        # If the last ply's side is still to roll, the game was cut short within a turn, which counts too.
        outcome.turns = play.turns + (key_dark_turn(self.key) == play.dark_turn)
        return pending

    cdef void _score(self, OpenGame* game, const uint64_t* keys, const int64_t* sources, int total,
                     GameTotals* outcome) noexcept nogil:
        # Adds some moves of a game to the totals that need the table.
        cdef MoveScore scores[MAX_SCORED]
        cdef bint dark_leads
        cdef int at, seat
        score_moves(&self.table.lookup, keys, sources, total, scores)
        for at in range(total):
            seat = key_dark_turn(keys[at]) ^ (game.number & 1)
            dark_leads = (scores[at].chance > 0.5) == key_dark_turn(keys[at])
            outcome.loss[seat] += scores[at].loss
            outcome.decisions[seat] += scores[at].choice
            outcome.lead_changes += dark_leads ^ game.dark_leads
            game.dark_leads = dark_leads

    cdef int _dark_leads_by_net(self, Position position, bint dark_turn) except -1 nogil:
        cdef uint64_t key = make_key(position, dark_turn, NO_ROLL)
        cdef double found
        self.net.assess(&key, 1, 0, &found)
        return (found > 0.5) == dark_turn

    cdef int _log(self, int source) except -1 nogil:
        # Appends the move that is about to be made.
        cdef void* grown
        if self.logged == self.log_size:
            grown = realloc(self.log, 2 * (self.log_size + POLL_PLIES) * sizeof(LoggedPly))
            if not grown:
                with gil:
                    raise MemoryError
            self.log, self.log_size = <LoggedPly*>grown, 2 * (self.log_size + POLL_PLIES)
        self.log[self.logged] = LoggedPly(self.key, self.number - self.first_number, source)
        self.logged += 1
        if self.logged == self.max_logged:
            self.max_plies = 0  # This cuts every game short.
        return 0
