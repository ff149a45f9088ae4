"""An endless supply of decisions with a teacher's answers, from games of every quality."""

from libc.stdint cimport uint32_t

from .._core cimport (
    NO_ROLL, Rules, Squares, Step, count, finished, lowest, make_key, movable, next_random, start, step, swapped,
    throw_dice, to_roll,
)
from ..rules.state cimport make_state
from ..search.searcher cimport Searcher
from ._example cimport lead
from ._set_ups cimport below, nudged, scattered

from ..errors import UrError

cdef enum:
    FORCED_ONE_IN = 2  # of the positions after a forced move become examples of their own
    WARM_UP = 150  # decisions a game are played first, so that the games are spread over all stages
    SET_UP_ONE_IN = 7   # of the games start from set-up positions; coprime with the 8 of RANDOM_MOVES
    RESTART_ONE_IN = 3  # of those games' decisions give way to a new set-up position

cdef float FAR = 0.008  # a move this far behind the best is taught half the time

# Game number n makes this many moves in 16 at random, by n % 8, and the others perfectly.
cdef unsigned char[8] RANDOM_MOVES = [0, 0, 1, 2, 4, 7, 11, 16]


cdef class Lookahead(CompiledEvaluator):
    """The teacher of self-play: the evaluator that `searcher` is using, one move deeper (a Bellman update).

    At each move a `share` of the games end with the value that `adjudicator` gives.
    """

    cdef Searcher searcher, adjudicator
    cdef double share

    def __cinit__(self, variant, Searcher searcher not None, Searcher adjudicator not None, double share):
        self.searcher, self.adjudicator, self.share = searcher, adjudicator, share

    cdef int look_up(self, const Position* positions, double* found, Py_ssize_t total) except -1 nogil:
        cdef uint64_t keys[MAX_EXAMPLES]
        cdef double judged[MAX_EXAMPLES]
        cdef Py_ssize_t at
        for at in range(total):
            keys[at] = make_key(positions[at], False, NO_ROLL)
        self.searcher.assess(keys, total, 1, found)
        if self.share:
            self.adjudicator.assess(keys, total, 0, judged)
            for at in range(total):
                found[at] += self.share * (judged[at] - found[at])
        return 0


cdef class Examples:
    """Decisions between two or more moves, as `teacher` values them: a solved table, or a `Lookahead`.

    A network must know more than the choices that games bring. So `for_net`, some runs have one outcome alone, and
    some games last a few moves from a position that is set up at random, or next to one that was misjudged.
    """

    def __cinit__(self, CompiledEvaluator teacher not None, uint64_t stream, bint for_net):
        cdef Example outcomes[MAX_EXAMPLES]
        cdef int game, _round
        if teacher.compiled.rules.pieces == 1:
            raise UrError("with one piece a side every move is forced, so there is nothing to learn")
        self.teacher, self.stream, self.for_net = teacher, stream, for_net
        for game in range(GAMES):
            self.positions[game] = start(&teacher.compiled.rules)
        with nogil:
            for _round in range(WARM_UP * GAMES // DRAW):
                self._draw(outcomes)

    def take(self):
        """Some decisions. Each is a list, best move first, of the state that a move leads to, the chance of the side
        that rolls next there, and 1 if that side made the move or -1 if not."""
        cdef Example outcomes[MAX_EXAMPLES]
        cdef Example* outcome
        cdef int at, total = self._draw(outcomes)
        compiled, taken, decision = self.teacher.compiled, [], []
        for at in range(total):
            outcome = &outcomes[at]
            if at == 0 or len(decision) == outcomes[at - 1].moves:
                decision = []
                taken.append(decision)
            decision.append((make_state(compiled, outcome.position, False, NO_ROLL), outcome.chance, outcome.sign))
        return taken

    def batch(self, int decisions):
        """The `Example`s of at least so many decisions, as bytes, less most moves that are plainly bad."""
        cdef int total = 0, _round, draws = (decisions + DRAW - 1) // DRAW
        cdef bytearray found = bytearray(draws * MAX_EXAMPLES * sizeof(Example))
        cdef Example* outcomes = <Example*><char*>found
        with nogil:
            for _round in range(draws):
                total += _thinned(outcomes + total, self._draw(outcomes + total), &self.stream)
        return (<char*>outcomes)[:total * sizeof(Example)]

    def revisit(self, list positions not None):
        """Brings more examples like these packed positions, which came in a batch."""
        cdef uint64_t position
        for position in positions:
            self.misjudged[self.reported % REMEMBERED] = Position(<uint32_t>position, position >> 32)
            self.reported += 1

    cdef int _draw(self, Example* outcomes) except -1 nogil:
        cdef Position positions[MAX_EXAMPLES]
        cdef double found[MAX_EXAMPLES]
        cdef int game, at, best, played, total = 0, first = 0
        cdef uint64_t bits
        for game in range(self.next_game, self.next_game + DRAW):
            total += self._next_choice(game, outcomes + total)
        for at in range(total):
            positions[at] = outcomes[at].position
        self.teacher.look_up(positions, found, total)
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
        # Plays on to a choice, in a new game if need be, and lists where its moves lead. Only a side's last piece can
        # win, so no choice ends a game.
        cdef const Rules* rules = &self.teacher.compiled.rules
        cdef Position position = self.positions[game]
        cdef Squares legal = 0
        cdef Step made
        cdef int at, roll = 0
        cdef bint set_up = self.for_net and game % SET_UP_ONE_IN == 0
        if set_up and below(RESTART_ONE_IN, &self.stream) == 0:
            outcomes[0] = Example(self._set_up(), 0, 1, 1)
            return 1
        while True:
            roll = throw_dice(rules, &self.stream)
            legal = movable(rules, position, roll)
            if legal & (legal - 1):
                break
            position = to_roll(step(rules, position, lowest(legal), roll)) if legal else swapped(position)
            if finished(position):
                position = self._set_up() if set_up else start(rules)
            if self.for_net and next_random(&self.stream) % FORCED_ONE_IN == 0:
                outcomes[0] = Example(position, 0, 1, 1)
                return 1
        cdef int moves = count(legal)
        for at in range(moves):
            made = step(rules, position, lowest(legal), roll)
            outcomes[at] = Example(to_roll(made), 0, 2 * made.again - 1, moves)
            legal &= legal - 1
        return moves

    cdef Position _set_up(self) noexcept nogil:
        cdef const Rules* rules = &self.teacher.compiled.rules
        cdef int known = min(self.reported, <uint64_t>REMEMBERED)
        if not known or below(2, &self.stream):
            return scattered(rules, &self.stream)
        return nudged(rules, self.misjudged[below(known, &self.stream)], &self.stream)


cdef int _thinned(Example* outcomes, int total, uint64_t* stream) noexcept nogil:
    # Subsamples in place, and returns the new total. A move that trails the best by d is kept with a chance of about
    # FAR / (FAR + d). A decision that is left with only its best move is dropped whole.
    cdef int at, first, moves, kept = 0, read = 0
    cdef float reach
    while read < total:
        first, moves = kept, outcomes[read].moves
        reach = lead(&outcomes[read]) + FAR - FAR * 1024 / (1 + below(1024, stream))
        for at in range(read, read + moves):
            outcomes[kept] = outcomes[at]
            kept += (at == read) | (lead(&outcomes[at]) >= reach)
        for at in range(first, kept):
            outcomes[at].moves = kept - first
        kept -= (moves > 1) & (kept == first + 1)
        read += moves
    return kept
