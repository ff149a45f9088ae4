"""The ways of choosing a move, compiled, so that games need not return to Python between moves."""

from libc.math cimport INFINITY, frexp

from .._core cimport (
    MAX_MOVES, NO_MOVE, Pieces, Step, highest, hit_odds, landing, lowest, make_key, movable, next_random, step,
)
from ..search.searcher cimport Searcher
from ..search.walk cimport Search
from ..evaluation.compiled cimport FUNCTION, SOLVED
from ..rules.state cimport Move, State, make_state, move_from
from . cimport levels
from .draws cimport drawn_move, uniform, weighted_move
from .levels cimport Level, level_chances, level_of, positions_after

from ..errors import IllegalMoveError

TOP_LEVEL, TOP_LEVEL_DEPTH, HARD_DEPTH = levels.TOP_LEVEL, levels.TOP_LEVEL_DEPTH, levels.HARD_DEPTH
EVALUATOR_AS_AGENT = (
    "is an evaluator, which gives win chances, not an agent, which gives moves: "
    "use ur.agent(evaluator=..., depth=5), or in a command module:name:5"
)


cdef extern from "ur/agents/highest.h" nogil:
    void add_chances_of_highest(double (*lows)[2], int total, double second, double weight, double* chances)


cdef class Player:
    """An agent made ready for one variant. Callers check every argument."""

    def __cinit__(self, variant, *parts):
        self.compiled = variant._compiled
        self.rules = &self.compiled.rules

    def move(self, State state):
        """Its move in a state of its variant that has its roll."""
        return move_from(state, self.choose(state.position, state.dark_turn, state.rolled))

    def chances(self, State state):
        """The chance of each of the state's legal moves."""
        moves = state.legal_moves()
        chosen = self.move(state) if len(moves) > 1 else moves[0]
        return [float(move == chosen) for move in moves]

    def halt(self):
        """Asks the thread that is using this player to give up."""
        self.halted = True

    cdef int choose(self, Position position, bint dark_turn, int roll) except -1 nogil:
        cdef Squares legal = movable(self.rules, position, roll)
        if legal & (legal - 1):
            return self.pick(position, dark_turn, roll, legal)
        return lowest(legal) if legal else NO_MOVE

    cdef int pick(self, Position position, bint dark_turn, int roll, Squares legal) except -1 nogil:
        with gil:
            raise NotImplementedError

    cdef int weigh(self, Position position, bint dark_turn, int roll, const Options* options,
                   double* chances) except -1 nogil:
        cdef int at = 0, source = self.choose(position, dark_turn, roll)
        while options.sources[at] != source:
            at += 1
        return at


cdef class Heuristic(Player):
    """A player that does not search."""

    def __cinit__(self, variant, *parts):
        self.instant = True

    def chances(self, State state):
        cdef Options options
        cdef double found[MAX_MOVES]
        cdef int at
        options.count = len(state.legal_moves())
        for at, move in enumerate(state.legal_moves()):
            options.sources[at] = move.src
        if options.count == 1 or self.weigh(state.position, state.dark_turn, state.rolled, &options, found) != MIXED:
            return Player.chances(self, state)
        return (<list>found)[:options.count]


cdef class Random(Heuristic):
    """Any legal move, each as likely as the others."""

    cdef int choose(self, Position position, bint dark_turn, int roll) except -1 nogil:
        return drawn_move(movable(self.rules, position, roll), next_random(&self.stream) >> 32)

    cdef int weigh(self, Position position, bint dark_turn, int roll, const Options* options,
                   double* chances) except -1 nogil:
        cdef int at
        for at in range(options.count):
            chances[at] = 1.0 / options.count
        return MIXED


cdef class First(Heuristic):
    """The least advanced piece."""

    cdef int pick(self, Position position, bint dark_turn, int roll, Squares legal) except -1 nogil:
        return lowest(legal)


cdef class Last(Heuristic):
    """The most advanced piece."""

    cdef int pick(self, Position position, bint dark_turn, int roll, Squares legal) except -1 nogil:
        return highest(legal)


cdef class Greedy(Heuristic):
    """A capture, else a rosette, else any move; of several, that of the most advanced piece."""

    cdef int pick(self, Position position, bint dark_turn, int roll, Squares legal) except -1 nogil:
        cdef Squares captures = 0, left = legal, rosettes = legal & (self.rules.rosettes >> roll)
        while left:
            captures |= <Squares>step(self.rules, position, lowest(left), roll).capture << lowest(left)
            left &= left - 1
        return highest(captures if captures else rosettes if rosettes else legal)


# What each feature of a move adds to its score for `Easy`. The score also has uniform noise, from 0 to 1.
cdef double CAPTURE = 1.2, ROSETTE = 0.9, BEARING_OFF = 0.6, ESCAPE = 0.5, FEAR = 0.96
# The chance that it notices a move's capture or rosette, and the chance that it considers danger in this turn.
cdef double SEES_CHANCE = 0.75, SEES_DANGER = 0.4


cdef struct Appeal:
    double plain  # always counted: bearing off, and leaving the lane
    double bonus  # counted if noticed: a capture and a rosette
    double fear   # counted if wary: the fall in the chance that the piece is hit


cdef inline Appeal appeal_of(const Rules* rules, Position position, int roll, int source, bint wary) noexcept nogil:
    cdef Squares shared = rules.straight | rules.crossed
    cdef int target = landing(rules, source, roll)
    cdef Step made = step(rules, position, source, roll)
    cdef int risk = hit_odds(rules, position.you, source) - hit_odds(rules, made.after.you, target) if wary else 0
    return Appeal(
        BEARING_OFF * (target > rules.length) + ESCAPE * ((shared >> source) & ~(shared >> target) & 1),
        CAPTURE * made.capture + ROSETTE * ((rules.rosettes >> target) & 1),
        FEAR * risk / rules.throws,
    )


cdef class Easy(Heuristic):
    """Plays by feel: likes captures, rosettes and getting home, but overlooks some, and seldom thinks of danger."""

    cdef int pick(self, Position position, bint dark_turn, int roll, Squares legal) except -1 nogil:
        cdef bint wary = uniform(&self.stream) < SEES_DANGER
        cdef double liking, best = -INFINITY
        cdef int favourite = NO_MOVE
        cdef Appeal appeal
        while legal:
            appeal = appeal_of(self.rules, position, roll, lowest(legal), wary)
            liking = uniform(&self.stream) + appeal.plain
            liking += appeal.bonus * (uniform(&self.stream) < SEES_CHANCE) + appeal.fear
            if liking > best:
                best, favourite = liking, lowest(legal)
            legal &= legal - 1
        return favourite

    cdef int weigh(self, Position position, bint dark_turn, int roll, const Options* options,
                   double* chances) except -1 nogil:
        cdef double lows[2][MAX_MOVES][2]  # scores without noise, by [wary][move][bonus noticed]
        cdef Appeal appeal
        cdef int at
        for at in range(options.count):
            appeal, chances[at] = appeal_of(self.rules, position, roll, options.sources[at], True), 0
            lows[0][at][0], lows[0][at][1] = appeal.plain, appeal.plain + appeal.bonus
            lows[1][at][0], lows[1][at][1] = lows[0][at][0] + appeal.fear, lows[0][at][1] + appeal.fear
        add_chances_of_highest(lows[0], options.count, SEES_CHANCE, 1 - SEES_DANGER, chances)
        add_chances_of_highest(lows[1], options.count, SEES_CHANCE, SEES_DANGER, chances)
        return MIXED


cdef inline double logit_of(double chance) noexcept nogil:
    # Within 2e-6, by the series of atanh, since each system's log() rounds differently. Certainty gives about 11.5.
    cdef int exponent
    cdef double mantissa = frexp((chance + 1e-5) / (1 - chance + 1e-5), &exponent)
    cdef double z = (mantissa - 0.70710678) / (mantissa + 0.70710678)
    return (exponent - 0.5) * 0.69314718 + 2 * z * (1 + z * z * (1 / 3.0 + z * z / 5))


cdef class LevelPlayer(Heuristic):
    """A level below the top, as levels.pxd describes it. The searcher has its evaluator."""

    cdef Searcher searcher
    cdef Level level

    def __cinit__(self, variant, Searcher searcher not None, int number):
        self.searcher, self.level = searcher, level_of(number)

    cdef int pick(self, Position position, bint dark_turn, int roll, Squares legal) except -1 nogil:
        cdef double chances[MAX_MOVES]
        self.weigh(position, dark_turn, roll, NULL, chances)
        return weighted_move(legal, chances, uniform(&self.stream))

    cdef int weigh(self, Position position, bint dark_turn, int roll, const Options* options,
                   double* chances) except -1 nogil:
        cdef uint64_t positions[MAX_MOVES]
        cdef float logits[MAX_MOVES]
        cdef Squares legal = movable(self.rules, position, roll)
        cdef int total = positions_after(self.rules, position, roll, legal, positions)
        if self.searcher.search.kind == SOLVED:
            self.look_up(positions, total, logits)
        else:
            self.searcher.scores(positions, total, logits)
        level_chances(&self.level, self.rules, position, roll, legal, logits, chances)
        return MIXED

    cdef int look_up(self, const uint64_t* packed, int total, float* logits) except -1 nogil:
        # As `Searcher.scores`, where the evaluator is a solution.
        cdef Position position
        cdef double chance
        cdef int at
        for at in range(total):
            position = Position(<Pieces>packed[at], <Pieces>(packed[at] >> 32))
            self.searcher.evaluator.look_up(&position, &chance, 1)
            logits[at] = logit_of(chance)
        return 0


cdef class SearchPlayer(Player):
    """The best move by a searcher of its own, which has its evaluator."""

    cdef Searcher searcher
    cdef int depth

    def __cinit__(self, variant, Searcher searcher not None, int depth):
        self.searcher, self.depth = searcher, depth
        self.instant = depth == 1 and searcher.search.kind != FUNCTION

    def take_counts(self):
        """The nodes and the table hits since it was last asked."""
        cdef Search* search = &self.searcher.search
        counts = search.nodes, search.hits
        search.nodes = search.hits = search.next_poll = 0
        return counts

    def halt(self):
        self.halted = True
        self.searcher.halt()

    cdef int pick(self, Position position, bint dark_turn, int roll, Squares legal) except -1 nogil:
        if self.halted:
            return lowest(legal)
        if self.searcher.search.kind != FUNCTION:
            return self.searcher.choose(position, dark_turn, roll, self.depth)
        with gil:  # The function may have learnt since the last move, and `use` forgets what it said.
            self.searcher.use(self.searcher.evaluator)
            return self.searcher.choose(position, dark_turn, roll, self.depth)


cdef class FunctionPlayer(Player):
    """A user's function, which is asked for every move, forced ones and passes included."""

    cdef object function

    def __cinit__(self, variant, function):
        self.function = function

    cdef int choose(self, Position position, bint dark_turn, int roll) except -1 nogil:
        return self.pick(position, dark_turn, roll, movable(self.rules, position, roll))

    cdef int pick(self, Position position, bint dark_turn, int roll, Squares legal) except -1 nogil:
        with gil:
            state = make_state(self.compiled, position, dark_turn, roll)
            move = self.function(state)
            if isinstance(move, float):
                raise IllegalMoveError(f"the agent gave {move!r} in '{state.notation()}', so it {EVALUATOR_AS_AGENT}")
            try:
                move = state._legal(move)
            except IllegalMoveError as error:
                raise IllegalMoveError(f"the agent's move in '{state.notation()}' is illegal: {error}") from None
            return (<Move>move).src if legal else NO_MOVE


cdef class BatchedPlayer(Player):
    """A user's function of many keys. See `Player.policy`."""

    def __cinit__(self, variant, policy):
        self.policy = policy

    cdef int pick(self, Position position, bint dark_turn, int roll, Squares legal) except -1 nogil:
        with gil:
            return self.policy([make_key(position, dark_turn, roll)], [uniform(&self.stream)])[0]
