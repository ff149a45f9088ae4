"""The tree walk's host in Python: it owns the table and the clock, calls users' evaluators, and lets Ctrl-C through."""

from libc.math cimport INFINITY
from libc.stdlib cimport calloc, free

from .._core cimport NO_MOVE, count, finished, key_dark_turn, key_position, lowest, movable, now
from ..evaluation.compiled cimport MAX_CALL, calls_python, choices, is_exact
from ..rules.state cimport State, move_from
from ..support.interrupt cimport interrupted, next_check
from .walk cimport (
    BEST_MOVE, BEST_VALUE, EVERY_VALUE, LIKELY_MOVE, POLL_NODES, PREPARED_DEPTH, Entry, begin, forget, take_rules,
)

from ..errors import UrError

cdef enum:
    FIRST_FREE_DEPTH = 3  # A shallower search takes less time than handing over the GIL.
    ASSESSED = 4096       # the most keys that `assess` takes together

# What `Searcher.answer` can be asked for.
MOVE, SELECTIVE_MOVE, CHANCE, CHOICES = <int>BEST_MOVE, <int>LIKELY_MOVE, <int>BEST_VALUE, <int>EVERY_VALUE


cdef class Searcher:
    """A transposition table of `size` bytes, and the searches that use it. Callers check every argument."""

    def __cinit__(self, size_t size, bint prune):
        cdef Search* search = &self.search
        search.prune, search.capacity, self.deadline = prune, size // sizeof(Entry) // 2, INFINITY
        search.host, search.poll, search.evaluate = <void*>self, _poll, _evaluate
        search.entries = <Entry*>calloc(2 * search.capacity + 1, sizeof(Entry))
        if search.entries == NULL:
            raise UrError(f"there is not enough memory for a table of {size >> 20} MB")

    def __dealloc__(self):
        free(self.search.entries)

    @property
    def counts(self):
        """The last search's depth, and the nodes and table hits."""
        return self.search.depth, self.search.nodes, self.search.hits

    def clear(self):
        """Empties the table."""
        forget(&self.search)
        if self.leaves is not None:
            self.leaves.clear()

    def reset_stats(self):
        """Sets the counters to zero, for a call that may need no search."""
        if not self.busy:
            self.search.nodes = self.search.hits = self.search.depth = 0
            self.seconds = 0

    def halt(self):
        """From any thread: this search and every later one give up at once, and `choose` gives any legal move."""
        self.halted = True

    def answer(self, CompiledEvaluator evaluator, State state, int depth, double seconds, int goal):
        """The best move, every `Choice`, or the mover's chance, which alone needs no roll. `seconds` is 0 for none."""
        cdef MoveValues moves
        cdef Node node = Node(state.position, state.dark_turn)
        cdef double started
        if self.busy:
            raise UrError("this Engine is already searching: an evaluator needs an Engine of its own")
        if finished(state.position):
            return float(state.position.me == 0)
        if is_exact(evaluator.kind):
            evaluator.rank(state.position, state.rolled, &moves)
        else:
            self.use(evaluator)
            self.busy, started = True, now()
            self.deadline, self.signals_due = started + seconds if seconds else INFINITY, next_check(started)
            self.search.nodes = self.search.hits = 0
            self.search.next_poll = POLL_NODES
            if depth < FIRST_FREE_DEPTH or (calls_python(evaluator.kind) and not evaluator.batched):
                self.deepen(node, state.rolled, depth, seconds > 0, <Goal>goal, &moves)
            else:
                with nogil:
                    self.deepen(node, state.rolled, depth, seconds > 0, <Goal>goal, &moves)
            self.busy, self.seconds, self.deadline = False, now() - started, INFINITY
            if calls_python(evaluator.kind):
                self.evaluator = None
            self._raise_failure()
        if goal == EVERY_VALUE:
            return choices(state, &moves)
        return moves.chances[moves.best] if goal == BEST_VALUE else move_from(state, moves.sources[moves.best])

    cpdef int use(self, CompiledEvaluator evaluator) except -1:
        # A user's function may learn between calls, so its values are never kept.
        if evaluator is self.evaluator and not calls_python(evaluator.kind):
            return 0
        if evaluator.batched and self.leaves is None:
            self.leaves = LeafCache()
        self.clear()
        self.evaluator = evaluator
        if self.search.rules != &evaluator.compiled.rules:
            take_rules(&self.search, &evaluator.compiled.rules)
        self.search.kind, self.search.weights = evaluator.kind, evaluator.weights
        self.search.margins, self.search.corrections = evaluator.margins, evaluator.corrections
        self.search.prepare = NULL
        if evaluator.batched:
            self.search.prepare = _prepare
        return 0

    cdef int choose(self, Position position, bint dark_turn, int roll, int depth) except -1 nogil:
        cdef MoveValues moves
        cdef Goal goal = LIKELY_MOVE if self.selective else BEST_MOVE
        cdef unsigned sources = movable(self.search.rules, position, roll)
        if count(sources) <= 1:
            return lowest(sources) if sources else NO_MOVE
        if is_exact(self.search.kind):
            self.evaluator.rank(position, roll, &moves)
        else:
            self.deadline = now() + self.time_limit if self.time_limit else INFINITY
            self.deepen(Node(position, dark_turn), roll, depth, self.time_limit > 0, goal, &moves)
            self._raise_failure()
        return lowest(sources) if self.halted else moves.sources[moves.best]

    cdef int assess(self, const uint64_t* keys, Py_ssize_t total, int depth, double* found) except -1 nogil:
        cdef Position positions[ASSESSED]
        cdef Py_ssize_t at, size
        begin(&self.search, depth)
        while total > 0:
            size = min(total, max(ASSESSED >> min(2 * depth, 30), 1))
            for at in range(size):
                positions[at] = key_position(keys[at])
            if is_exact(self.search.kind):
                self.evaluator.look_up(positions, found, size)
            else:
                if self.search.prepare != NULL and depth <= PREPARED_DEPTH:
                    _prepare(&self.search, keys, size, depth)
                for at in range(size):
                    found[at] = positions[at].me == 0
                    if not finished(positions[at]):
                        found[at] = 0.5 + self.value(Node(positions[at], key_dark_turn(keys[at])), depth)
            _poll(&self.search)
            self._raise_failure()
            keys, found, total = keys + size, found + size, total - size
        return 0

    cdef void deepen(self, Node node, int roll, int depth, bint timed, Goal goal, MoveValues* out) noexcept nogil:
        pass

    cdef float value(self, Node node, int depth) noexcept nogil:
        pass

    cdef void scores(self, const uint64_t* positions, int total, float* found) noexcept nogil:
        pass

    cdef int _raise_failure(self) except -1 nogil:
        if self.interrupted:
            self.interrupted = False
            return -1
        return _raise_any(self) if self.search.stopped else 0


cdef void _poll(Search* search) noexcept nogil:
    if search.stopped:
        return
    (<Searcher>search.host).interrupted = interrupted(&(<Searcher>search.host).signals_due)
    search.stopped = _must_stop(<Searcher>search.host)


cdef inline bint _must_stop(Searcher searcher) noexcept nogil:
    if searcher.interrupted or searcher.halted:
        return True
    cdef bint timed = searcher.deadline != INFINITY and searcher.search.depth > 0
    return timed and (searcher.expired or now() >= searcher.deadline)


cdef void _evaluate(Search* search, const uint64_t* keys, int total, float* values) noexcept nogil:
    if search.prepare == NULL:
        _call_in_parts(search, keys, total, values, 1)
    elif not (<Searcher>search.host).leaves.read(keys, total, values):
        _call_in_parts(search, keys, total, values, MAX_CALL)


cdef void _prepare(Search* search, const uint64_t* keys, int total, int depth) noexcept nogil:
    _value_leaves(search, (<Searcher>search.host).leaves, keys, total, depth)


cdef inline void _value_leaves(Search* search, LeafCache leaves, const uint64_t* keys, int total,
                               int depth) noexcept nogil:
    cdef int added = 0 if search.stopped else leaves.gather(search, keys, total, depth), first = leaves.used + 1 - added
    _call_in_parts(search, leaves.keys + first, added, leaves.values + first, MAX_CALL)
    if search.stopped:
        leaves.clear()


cdef void _call_in_parts(Search* search, const uint64_t* keys, int total, float* values, int part) noexcept nogil:
    # Has the user's function value the keys, and looks at the clock before each call.
    cdef int at = 0
    while at < total:
        _poll(search)
        if search.stopped:
            return
        _call(<Searcher>search.host, keys + at, min(part, total - at), values + at)
        at += part


# These stand apart because a nogil function with a Python variable takes the GIL at every exit.

cdef void _call(Searcher searcher, const uint64_t* keys, int total, float* values) noexcept with gil:
    try:
        searcher.evaluator.evaluate(keys, total, values)
    except BaseException as error:
        searcher.failure, searcher.search.stopped = error, True


cdef int _raise_any(Searcher searcher) except -1 with gil:
    failure, searcher.failure = searcher.failure, None
    if failure is not None:
        raise failure
    return 0
