"""An endless supply of decisions with their exact answers, from games of every quality."""

from .._core cimport (
    NO_ROLL, Rules, Squares, Step, count, finished, lowest, movable, next_random, start, step, swapped, throw_dice,
    to_roll,
)
from ..solver.table cimport chances
from ..rules.state cimport make_state

from ..errors import UrError

cdef enum:
    FORCED_ONE_IN = 2
    WARM_UP = 150  # decisions a game, after which the games are at all stages

# Game number n makes this many moves in 16 at random, by n % 8, and the others perfectly.
cdef unsigned char[8] RANDOM_MOVES = [0, 0, 1, 2, 4, 7, 11, 16]


cdef class Examples:
    """Decisions between two or more moves, in the game that `table` solves.

    With `forced`, some runs have one outcome alone: a position that no choice leads to still needs the right value.
    """

    def __cinit__(self, Table table not None, uint64_t stream, bint forced):
        cdef Example outcomes[MOST_EXAMPLES]
        cdef int game, _round
        if table.lookup.rules.pieces == 1:
            raise UrError("with one piece a side every move is forced, so there is nothing to learn")
        self.table, self.stream, self.forced = table, stream, forced
        for game in range(GAMES):
            self.positions[game] = start(table.lookup.rules)
        with nogil:
            for _round in range(WARM_UP * GAMES // DRAW):
                self.draw(outcomes)

    def take(self):
        """Some decisions. Each is a list, best move first, of the state that a move leads to, the chance of the side
        that rolls next there, and 1 if that side made the move or -1 if not."""
        cdef Example outcomes[MOST_EXAMPLES]
        cdef Example* outcome
        cdef int at, total = self.draw(outcomes)
        self.table.check()
        compiled, taken, decision = self.table.variant._compiled, [], []
        for at in range(total):
            outcome = &outcomes[at]
            if at == 0 or len(decision) == outcomes[at - 1].moves:
                decision = []
                taken.append(decision)
            decision.append((make_state(compiled, outcome.position, False, NO_ROLL), outcome.chance, outcome.sign))
        return taken

    cdef int draw(self, Example* outcomes) noexcept nogil:
        cdef Position positions[MOST_EXAMPLES]
        cdef double found[MOST_EXAMPLES]
        cdef int game, at, best, played, total = 0, first = 0
        cdef uint64_t bits
        for game in range(self.next_game, self.next_game + DRAW):
            total += self._next_choice(game, outcomes + total)
        for at in range(total):
            positions[at] = outcomes[at].position
        chances(&self.table.lookup, positions, found, total)
        for game in range(self.next_game, self.next_game + DRAW):
            best = first
            for at in range(first, first + outcomes[first].moves):
                outcomes[at].chance = found[at]
                if (found[at] - 0.5) * outcomes[at].sign > (found[best] - 0.5) * outcomes[best].sign:
                    best = at
            outcomes[first], outcomes[best] = outcomes[best], outcomes[first]
            bits = next_random(&self.stream)
            played = (bits >> 32) * outcomes[first].moves >> 32 if bits % 16 < RANDOM_MOVES[game % 8] else 0
            self.positions[game] = outcomes[first + played].position
            first += outcomes[first].moves
        self.next_game = (self.next_game + DRAW) % GAMES
        return total

    cdef int _next_choice(self, int game, Example* outcomes) noexcept nogil:
        # Plays on to a choice, in a new game if need be. Only a side's last piece can win, so no choice ends a game.
        cdef const Rules* rules = self.table.lookup.rules
        cdef Position position = self.positions[game]
        cdef Squares legal = 0
        cdef Step made
        cdef int at, roll = 0
        while True:
            roll = throw_dice(rules, &self.stream)
            legal = movable(rules, position, roll)
            if legal & (legal - 1):
                break
            position = to_roll(step(rules, position, lowest(legal), roll)) if legal else swapped(position)
            if finished(position):
                position = start(rules)
            if self.forced and next_random(&self.stream) % FORCED_ONE_IN == 0:
                outcomes[0] = Example(position, 0, 1, 1)
                return 1
        cdef int moves = count(legal)
        for at in range(moves):
            made = step(rules, position, lowest(legal), roll)
            outcomes[at] = Example(to_roll(made), 0, 2 * made.again - 1, moves)
            legal &= legal - 1
        return moves
