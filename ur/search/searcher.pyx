"""Runs searches: owns the transposition table, deepens against the clock, and lets Ctrl-C and errors through."""

from libc.math cimport INFINITY
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from .._core cimport NO_MOVE, NO_ROLL, Step, count, finished, key_dark_turn, key_position, lowest, movable, now, step
from ..evaluation.compiled cimport FUNCTION, SOLVED, choices
from ..rules.state cimport State, move_from
from ..support.interrupt cimport interrupted, next_check

from ..errors import UrError

cdef enum:
    POLL_NODES = 8192   # about a tenth of a millisecond
    FIRST_FREE_DEPTH = 3  # a shallower search takes less time than handing over the GIL
    BATCH = 64


cdef class Searcher:
    """A transposition table of `size` bytes, and the searches that use it. Callers check every argument."""

    def __cinit__(self, size_t size, bint prune):
        self.search.prune, self.deadline = prune, INFINITY
        self.search.searcher = <PyObject*>self
        self.capacity = size // sizeof(Entry) // 2
        self.memory = <Entry*>calloc(2 * self.capacity + 1, sizeof(Entry))
        if self.memory == NULL:
            raise UrError(f"there is not enough memory for a table of {size >> 20} MB")
        self.search.shallow.entries = self.memory
        self.search.deeper.entries = self.memory + self.capacity

    def __dealloc__(self):
        free(self.memory)

    @property
    def nodes(self):
        return self.search.nodes

    @property
    def hits(self):
        return self.search.hits

    def clear(self):
        """Empties the table."""
        self._forget()

    def reset_stats(self):
        """Sets the counters to zero, for a call that may need no search."""
        if not self.busy:
            self.search.nodes = self.search.hits = self.depth = 0
            self.seconds = 0

    def best_move(self, CompiledEvaluator evaluator, State state, int depth, double seconds, bint selective):
        """The best move of a state with its roll. `seconds` is 0 for no time limit."""
        cdef MoveValues moves
        self._run(evaluator, state, depth, seconds, LIKELY_MOVE if selective else BEST_MOVE, &moves)
        return move_from(state, moves.sources[moves.best])

    def analyse(self, CompiledEvaluator evaluator, State state, int depth, double seconds):
        """Every move with its exact value, best first."""
        cdef MoveValues moves
        self._run(evaluator, state, depth, seconds, EVERY_VALUE, &moves)
        return choices(state, &moves)

    def win_chance(self, CompiledEvaluator evaluator, State state, int depth, double seconds):
        """The mover's chance in an unfinished state, before or after its roll."""
        cdef MoveValues moves
        self._run(evaluator, state, depth, seconds, BEST_VALUE, &moves)
        return moves.chances[moves.best]

    cpdef int use(self, CompiledEvaluator evaluator) except -1:
        # A user's function may learn between calls, so its values are never kept.
        if evaluator is self.evaluator and evaluator.kind != FUNCTION:
            return 0
        self._forget()
        self.evaluator = evaluator
        if self.search.rules != &evaluator.compiled.rules:
            _take_rules(&self.search, &evaluator.compiled.rules)
        self.search.kind = evaluator.kind
        self.search.weights = evaluator.weights
        return 0

    cdef int choose(self, Position position, bint dark_turn, int roll, int depth) except -1 nogil:
        cdef MoveValues moves
        cdef unsigned sources = movable(self.search.rules, position, roll)
        if count(sources) <= 1:
            return lowest(sources) if sources else NO_MOVE
        if self.search.kind == SOLVED:
            self.evaluator.rank(position, roll, &moves)
        else:
            self._begin(depth)
            self.rank(position, dark_turn, roll, depth, LIKELY_MOVE if self.selective else BEST_MOVE, &moves)
            self._raise_failure()
        return moves.sources[moves.best]

    cdef int assess(self, const uint64_t* keys, Py_ssize_t total, int depth, double* found) except -1 nogil:
        cdef Position positions[BATCH]
        cdef Py_ssize_t at, size
        self._begin(depth)
        while total > 0:
            size = min(total, <Py_ssize_t>BATCH)
            for at in range(size):
                positions[at] = key_position(keys[at])
            if self.search.kind == SOLVED:
                self.evaluator.look_up(positions, found, size)
            else:
                for at in range(size):
                    found[at] = positions[at].me == 0
                    if not finished(positions[at]):
                        found[at] = 0.5 + self.value(positions[at], key_dark_turn(keys[at]), depth)
            self.poll()
            self._raise_failure()
            keys, found, total = keys + size, found + size, total - size
        return 0

    cdef void poll(self) noexcept nogil:
        self.search.next_poll = self.search.nodes + POLL_NODES
        if not self.search.stopped:
            self.interrupted = interrupted(&self.signals_due)
            self.search.stopped = self.interrupted or (
                self.deadline != INFINITY and (self.expired or now() >= self.deadline)
            )

    cdef float ask(self, Position position, bint dark_turn) noexcept nogil:
        self.poll()
        return 0 if self.search.stopped else _call_function(self, position, dark_turn)

    cdef void rank(self, Position position, bint dark_turn, int roll, int depth, Goal goal,
                   MoveValues* out) noexcept nogil:
        pass

    cdef float value(self, Position position, bint dark_turn, int depth) noexcept nogil:
        pass

    cdef void scores(self, const uint64_t* positions, int total, float* found) noexcept nogil:
        pass

    cdef void _forget(self) noexcept:
        self.search.epoch += 1u << EPOCH_SHIFT
        if self.search.epoch == 0:
            memset(self.memory, 0, 2 * self.capacity * sizeof(Entry))

    cdef void _begin(self, int depth) noexcept nogil:
        # A shallow search keeps to the start of each table, which then stays in the processor's cache.
        cdef uint64_t wanted = (<uint64_t>4) << min(2 * depth, 40)
        self.search.shallow.slots = min(self.capacity, wanted)
        self.search.deeper.slots = min(self.capacity, wanted // 4)
        self.search.stopped = self.search.settled = False

    cdef int _raise_failure(self) except -1 nogil:
        if self.interrupted:
            self.interrupted = False
            return -1
        return _raise_any(self) if self.search.stopped else 0

    cdef int _run(self, CompiledEvaluator evaluator, object state, int depth, double seconds, Goal goal,
                  MoveValues* out) except -1:
        cdef State root = <State>state
        if self.busy:
            raise UrError("this Engine is already searching: an evaluator needs an Engine of its own")
        if evaluator.kind == SOLVED:
            return evaluator.rank(root.position, root.rolled, out)
        self.use(evaluator)
        self.busy = True
        cdef double started = now()
        cdef double deadline = started + seconds if seconds else INFINITY
        self.search.nodes = self.search.hits = 0
        self.search.next_poll = POLL_NODES
        self.signals_due = next_check(started)
        if goal in (BEST_MOVE, LIKELY_MOVE) and count(movable(self.search.rules, root.position, root.rolled)) <= 1:
            depth = 1
        if depth < FIRST_FREE_DEPTH or evaluator.kind == FUNCTION:
            self._deepen(root.position, root.dark_turn, root.rolled, depth, deadline, goal, out)
        else:
            with nogil:
                self._deepen(root.position, root.dark_turn, root.rolled, depth, deadline, goal, out)
        self.seconds, self.deadline = now() - started, INFINITY
        self.busy = False
        if evaluator.kind == FUNCTION:
            self.evaluator = None
        return self._raise_failure()

    cdef void _deepen(self, Position position, bint dark_turn, int roll, int depth, double deadline, Goal goal,
                      MoveValues* out) noexcept nogil:
        # Against the clock, each depth in turn; the first always finishes, so that there is an answer.
        cdef MoveValues latest
        cdef int reached
        self.deadline = INFINITY
        self.depth = 0
        for reached in range(depth if deadline == INFINITY else min(depth, 1), depth + 1):
            self._begin(reached)
            if roll == NO_ROLL:
                latest.best = 0
                latest.chances[0] = 0.5 + self.value(position, dark_turn, reached)
            else:
                self.rank(position, dark_turn, roll, reached, goal, &latest)
            if self.search.stopped:
                return
            out[0], self.depth, self.deadline = latest, reached, deadline
            if self.search.settled:
                return


cdef void _take_rules(Search* search, const Rules* rules) noexcept:
    cdef MoveWord* word = search.moves
    cdef Step made
    cdef int roll, source, width, part = 0, used = 0
    memset(search.moves, 0, sizeof(search.moves))
    search.rules = rules
    for roll in range(ROLLS):
        search.chances[roll] = rules.chances[roll]
        if not rules.reach[roll]:
            continue
        width = count(rules.reach[roll])
        if part == 4 or used + width > 64:
            word, part, used = word + 1, 0, 0
        word.reach[part], word.rolls[part], word.shifts[part] = rules.reach[roll], roll, used
        for source in range(width):
            made = step(rules, Position(0, 0), source, roll)
            word.bits[used + source] = MoveBit(made.after.me, source, roll, made.again, source + roll)
        part, used = part + 1, used + width
    search.words = word - search.moves + 1


# These stand apart because a nogil function with a Python variable takes the GIL at every exit.

cdef float _call_function(Searcher searcher, Position position, bint dark_turn) noexcept with gil:
    try:
        return searcher.evaluator.ask(position, dark_turn)
    except BaseException as error:
        searcher.failure, searcher.search.stopped = error, True
        return 0


cdef int _raise_any(Searcher searcher) except -1 with gil:
    failure, searcher.failure = searcher.failure, None
    if failure is not None:
        raise failure
    return 0


cdef class SearcherPool:
    """Answers as a `Searcher` does. Each call takes an idle one, or has `make` supply one, so threads never wait."""

    cdef object make
    cdef list idle

    def __cinit__(self, make):
        self.make, self.idle = make, []

    cdef object take(self):
        try:
            return self.idle.pop()
        except IndexError:
            return self.make()

    def best_move(self, evaluator, state, depth, seconds, selective):
        searcher = self.take()
        try:
            return searcher.best_move(evaluator, state, depth, seconds, selective)
        finally:
            self.idle.append(searcher)

    def analyse(self, evaluator, state, depth, seconds):
        searcher = self.take()
        try:
            return searcher.analyse(evaluator, state, depth, seconds)
        finally:
            self.idle.append(searcher)

    def win_chance(self, evaluator, state, depth, seconds):
        searcher = self.take()
        try:
            return searcher.win_chance(evaluator, state, depth, seconds)
        finally:
            self.idle.append(searcher)
