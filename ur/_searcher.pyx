"""Runs searches: owns the transposition table, deepens against the clock, and lets Ctrl-C and errors through."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from ._core cimport NO_MOVE, NO_ROLL, count, lowest, movable, now
from .evaluation._judge cimport FUNCTION
from .state cimport State, move_from

from .choice import Choice
from .errors import UrError

cdef enum:
    POLL_NODES = 8192   # about a tenth of a millisecond
    MOST_LEAF_SLOTS = 16384  # beyond the cache, the network is quicker than its table
    FIRST_FREE_DEPTH = 3  # a shallower search takes less time than handing over the GIL

cdef double SIGNAL_SECONDS = 0.04


cdef class Searcher:
    """A transposition table of `size` bytes, and the searches that use it. Callers check every argument."""

    def __cinit__(self, size_t size, bint prune):
        self.search.prune = prune
        self.search.searcher = <PyObject*>self
        self.leaf_capacity = min(size // sizeof(Entry) // 4, <size_t>MOST_LEAF_SLOTS)
        self.capacity = (size // sizeof(Entry) - self.leaf_capacity) // 2
        self.memory = <Entry*>calloc(2 * self.capacity + self.leaf_capacity + 1, sizeof(Entry))
        if self.memory == NULL:
            raise UrError(f"there is not enough memory for a table of {size >> 20} MB")
        self.search.glances.entries = self.memory
        self.search.deeper.entries = self.memory + self.capacity
        self.search.leaves.entries = self.memory + 2 * self.capacity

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

    def best_move(self, Judge judge, State state, int depth, double seconds):
        """The best move of a state with its roll. `seconds` is 0 for no time limit."""
        cdef Ranking ranking
        self._run(judge, state, depth, seconds, BEST_MOVE, &ranking)
        return move_from(state, ranking.sources[ranking.best])

    def analyse(self, Judge judge, State state, int depth, double seconds):
        """Every move with its exact value, best first."""
        cdef Ranking ranking
        cdef int index
        self._run(judge, state, depth, seconds, EVERY_VALUE, &ranking)
        order = sorted([(-ranking.values[index], index) for index in range(ranking.count)])
        return [Choice(move_from(state, ranking.sources[index]), 0.5 - value) for value, index in order]

    def win_chance(self, Judge judge, State state, int depth, double seconds):
        """The mover's chance in an unfinished state, before or after its roll."""
        cdef Ranking ranking
        self._run(judge, state, depth, seconds, BEST_VALUE, &ranking)
        return 0.5 + ranking.values[ranking.best]

    cdef int use(self, Judge judge) except -1:
        # A user's function may learn between calls, so its values are never kept.
        if judge is self.judge and judge.kind != FUNCTION:
            return 0
        self._forget()
        self.judge = judge
        self.search.chances = judge.book.variant.roll_chances
        self.search.rules = &judge.book.rules
        self.search.kind = judge.kind
        self.search.weights = judge.weights
        return 0

    cdef int choose(self, Position position, bint dark_turn, int roll, int depth) except -1 nogil:
        cdef Ranking ranking
        cdef unsigned sources = movable(self.search.rules, position, roll)
        if count(sources) <= 1:
            return lowest(sources) if sources else NO_MOVE
        self.deadline = INFINITY
        self._begin(depth)
        self.rank(position, dark_turn, roll, depth, BEST_MOVE, &ranking)
        self._raise_failure()
        return ranking.sources[ranking.best]

    cdef double assess(self, Position position, bint dark_turn, int depth) except -1 nogil:
        self.deadline = INFINITY
        self._begin(depth)
        cdef float value = self.value(position, dark_turn, depth)
        self._raise_failure()
        return 0.5 + value

    cdef void poll(self) noexcept nogil:
        cdef double time = now()
        self.search.next_poll = self.search.nodes + POLL_NODES
        if time >= self.deadline:
            self.search.stopped = True
        elif time >= self.next_signal_check:
            self.next_signal_check = time + SIGNAL_SECONDS
            _check_signals(self)

    cdef float ask(self, Position position, bint dark_turn) noexcept nogil:
        self.poll()
        return 0 if self.search.stopped else _call_function(self, position, dark_turn)

    cdef void rank(self, Position position, bint dark_turn, int roll, int depth, Goal goal,
                   Ranking* out) noexcept nogil:
        pass

    cdef float value(self, Position position, bint dark_turn, int depth) noexcept nogil:
        pass

    cdef void _forget(self) noexcept:
        self.search.epoch += 1u << EPOCH_SHIFT
        if self.search.epoch == 0:
            memset(self.memory, 0, (2 * self.capacity + self.leaf_capacity) * sizeof(Entry))

    cdef void _begin(self, int depth) noexcept nogil:
        # A shallow search keeps to the start of each table, which then stays in the processor's cache.
        cdef uint64_t wanted = (<uint64_t>4) << min(2 * depth, 40)
        self.search.glances.slots = min(self.capacity, wanted)
        self.search.deeper.slots = min(self.capacity, wanted // 4)
        self.search.leaves.slots = min(self.leaf_capacity, wanted)
        self.search.stopped = False

    cdef int _raise_failure(self) except -1 nogil:
        return _raise_any(self) if self.search.stopped else 0

    cdef int _run(self, Judge judge, object state, int depth, double seconds, Goal goal, Ranking* out) except -1:
        cdef State root = <State>state
        if self.busy:
            raise UrError("this Engine is already searching: an evaluator needs an Engine of its own")
        self.use(judge)
        self.busy = True
        cdef double started = now()
        cdef double deadline = started + seconds if seconds else INFINITY
        self.search.nodes = self.search.hits = 0
        self.search.next_poll = POLL_NODES
        self.next_signal_check = started + SIGNAL_SECONDS
        if goal == BEST_MOVE and count(movable(self.search.rules, root.position, root.rolled)) <= 1:
            depth = 1
        if depth < FIRST_FREE_DEPTH or judge.kind == FUNCTION:
            self._deepen(root.position, root.dark_turn, root.rolled, depth, deadline, goal, out)
        else:
            with nogil:
                self._deepen(root.position, root.dark_turn, root.rolled, depth, deadline, goal, out)
        self.seconds = now() - started
        self.busy = False
        if judge.kind == FUNCTION:
            self.judge = None
        return self._raise_failure()

    cdef void _deepen(self, Position position, bint dark_turn, int roll, int depth, double deadline, Goal goal,
                      Ranking* out) noexcept nogil:
        # Against the clock, each depth in turn; the first always finishes, so that there is an answer.
        cdef Ranking latest
        cdef int reached
        self.deadline = INFINITY
        self.depth = 0
        for reached in range(depth if deadline == INFINITY else min(depth, 1), depth + 1):
            self._begin(reached)
            if roll == NO_ROLL:
                latest.best = 0
                latest.values[0] = self.value(position, dark_turn, reached)
            else:
                self.rank(position, dark_turn, roll, reached, goal, &latest)
            if self.search.stopped:
                return
            out[0], self.depth, self.deadline = latest, reached, deadline


# These stand apart because a nogil function with a Python variable takes the GIL at every exit.

cdef void _check_signals(Searcher searcher) noexcept with gil:
    try:
        PyErr_CheckSignals()
    except BaseException as error:
        searcher.failure, searcher.search.stopped = error, True


cdef float _call_function(Searcher searcher, Position position, bint dark_turn) noexcept with gil:
    try:
        return searcher.judge.ask(position, dark_turn)
    except BaseException as error:
        searcher.failure, searcher.search.stopped = error, True
        return 0


cdef int _raise_any(Searcher searcher) except -1 with gil:
    failure, searcher.failure = searcher.failure, None
    if failure is not None:
        raise failure
    return 0


cdef class Pool:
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

    def best_move(self, judge, state, depth, seconds):
        searcher = self.take()
        try:
            return searcher.best_move(judge, state, depth, seconds)
        finally:
            self.idle.append(searcher)

    def analyse(self, judge, state, depth, seconds):
        searcher = self.take()
        try:
            return searcher.analyse(judge, state, depth, seconds)
        finally:
            self.idle.append(searcher)

    def win_chance(self, judge, state, depth, seconds):
        searcher = self.take()
        try:
            return searcher.win_chance(judge, state, depth, seconds)
        finally:
            self.idle.append(searcher)
