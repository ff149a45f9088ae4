"""Makes evaluators ready for the compiled search."""

from cpython.memoryview cimport PyMemoryView_GET_BUFFER
from libc.string cimport memcpy

from .._core cimport NO_ROLL, TRAY_SHIFT, key_dark_turn, key_position
from ..rules.state cimport Move, make_state, move_from
from .classic_tables cimport MIDDLE_SQUARE, ClassicWeights, fill_classic
from .margins cimport take_margins

from numbers import Real
from zlib import crc32

from ..errors import MustRollError, UrError
from ..support.checks import shown
from ..support.memory import allocate
from .choice import Choice

cdef enum:
    CACHE_LINE = 64
    LARGE_PAGE = 1 << 21

MIDDLE = MIDDLE_SQUARE
AGENT_AS_EVALUATOR = "an agent, which chooses moves, cannot serve as an evaluator, which gives win chances"


cdef class CompiledEvaluator:
    """An evaluator made ready for one variant."""

    def __cinit__(self, variant, *parts):
        self.compiled = variant._compiled

    @property
    def exact(self):
        """Whether its values are those of perfect play, so that a search would add nothing."""
        return is_exact(self.kind)

    @property
    def calls_python(self):
        """Whether it is a user's function."""
        return calls_python(self.kind)

    @property
    def corrected(self):
        """Whether it is a net with corrections, whose moves are perfect although its values are not exact."""
        return self.corrections != NULL

    cdef int rank(self, Position position, int roll, MoveValues* out) except -1 nogil:
        return 0

    cdef int look_up(self, const Position* positions, double* found, Py_ssize_t total) except -1 nogil:
        return 0

    cdef int evaluate(self, const uint64_t* keys, Py_ssize_t total, float* scores) except -1:
        cdef const double[::1] chances
        cdef Py_ssize_t at
        if self.batched:
            chances = self.owner((<const char*>keys)[:total * sizeof(uint64_t)])
            for at in range(total):
                scores[at] = chances[at] - 0.5
        else:
            for at in range(total):
                state = make_state(self.compiled, key_position(keys[at]), key_dark_turn(keys[at]), NO_ROLL)
                scores[at] = _chance_by(self.owner, state) - 0.5
        return 0


cdef double _chance_by(object function, State state) except -1:
    cdef double chance
    try:
        answer = function(state)
    except MustRollError as error:
        raise UrError(f"{error}, and an evaluator gets states before their rolls: {AGENT_AS_EVALUATOR}") from error
    try:
        chance = answer
    except (TypeError, OverflowError):
        chance = -1
    if not 0 <= chance <= 1:
        raise not_a_chance(answer, state)
    return chance


def not_a_chance(answer, State state):
    """The error for a user's evaluator that gave `answer`."""
    message = f"the evaluator must return a chance from 0 to 1, but gave {shown(answer)} for '{state.notation()}'"
    if isinstance(answer, Move):
        message += f": {AGENT_AS_EVALUATOR}"
    elif isinstance(answer, Real) and answer == answer:  # A NaN is no score.
        message += ": pass a score through a logistic, such as 1 / (1 + math.exp(-score / scale))"
    return UrError(message)


cdef list choices(State state, const MoveValues* moves):
    cdef int index
    order = sorted([(-moves.chances[index], moves.sources[index]) for index in range(moves.count)])
    return [Choice(move_from(state, source), -chance) for chance, source in order]


cdef void* _allocate(CompiledEvaluator evaluator, size_t size) except NULL:
    """Zeroed memory for the weights. Large pages, where the system has them, make a net's rows quicker to reach."""
    evaluator.owner = memoryview(allocate(size + -size % LARGE_PAGE if size > LARGE_PAGE // 4 else size))[:size]
    cdef void* block = PyMemoryView_GET_BUFFER(evaluator.owner).buf
    evaluator.weights = block
    return block


def for_function(variant, function, bint batched=False):
    """The evaluator that calls `function`: with a state, or if `batched` with the bytes of many keys."""
    cdef CompiledEvaluator evaluator = CompiledEvaluator(variant)
    evaluator.kind, evaluator.owner, evaluator.batched = FUNCTION, function, batched
    return evaluator


def for_classic(variant, ClassicWeights weights):
    """The classic evaluator with these weights, given as a dict."""
    cdef CompiledEvaluator evaluator = CompiledEvaluator(variant)
    cdef ClassicTables* tables = <ClassicTables*>_allocate(evaluator, sizeof(ClassicTables))
    evaluator.kind = fill_classic(tables, &evaluator.compiled.rules, &weights)
    return evaluator


cdef int fill_index(NetIndex* index, object shares) except -1:
    cdef int by_bit[32]
    cdef int by_waiting[8]
    cdef int window, side, part, bits, bit
    cdef uint16_t* share
    for window in range(NET_WINDOWS + 1):
        for side in range(2):
            squares = shares[window][side].squares
            by_waiting = shares[window][side].tray
            by_bit = squares + [0] * (32 - len(squares))
            for part in range(3):
                for bits in range(1024):
                    share = &index.shares[side][part][bits][window]
                    bit = 10 * part + 1 + lowest(bits | 1024)
                    if bits and bit < TRAY_SHIFT:
                        share[0] = index.shares[side][part][bits & (bits - 1)][window] + by_bit[bit]
                    else:
                        share[0] = by_waiting[bits >> 7] if part == 2 else 0
    return 0


def for_net(variant, int version, shares, bytes heads not None, bytes low not None, bytes high not None,
            bytes margins not None):
    """This network. It has every head that `shares` can pick, and in `low` and `high` the bytes of every row.

    A weight w is stored as 2w, or as -2w - 1 if it is negative, so that small ones have a high byte near zero.
    `margins` are as `take_margins` reads them.
    """
    cdef CompiledEvaluator evaluator = CompiledEvaluator(variant)
    cdef size_t at, start = sizeof(NetTables) + -sizeof(NetTables) % CACHE_LINE
    cdef NetTables* tables = <NetTables*>_allocate(evaluator, start + len(low) * sizeof(int16_t) + len(heads))
    cdef int16_t* rows = <int16_t*>(<char*>tables + start)
    cdef int stored
    fill_index(&tables.index, shares)
    tables.heads = memcpy(rows + len(low), <char*>heads, len(heads))
    for at in range(<size_t>len(low)):
        stored = (<uint8_t*>high)[at] << 8 | (<uint8_t*>low)[at]
        rows[at] = (stored >> 1) ^ -(stored & 1)
    tables.rows, tables.version, evaluator.kind = rows, version, NET
    evaluator.margin_codes = margins
    take_margins(&evaluator.margins, margins, len(low) // NET_WIDTH)
    return evaluator


def weights_checksum(CompiledEvaluator net not None):
    """The CRC-32 of all that a net's values depend on: its index, its rows and its heads."""
    cdef const NetTables* tables = <const NetTables*>net.weights
    return crc32(net.owner[<const char*>tables.rows - <const char*>tables:], crc32(net.owner[:sizeof(NetIndex)]))


def with_corrections(CompiledEvaluator net not None, body):
    """`net` with the checked body of a file of its corrections, as a memoryview."""
    cdef CompiledEvaluator evaluator = CompiledEvaluator(net.compiled.variant)
    evaluator.kind, evaluator.weights, evaluator.margins = net.kind, net.weights, net.margins
    evaluator.corrections, evaluator.owner = <const Corrections*>PyMemoryView_GET_BUFFER(body).buf, (net, body)
    return evaluator


def exported(CompiledEvaluator net not None):
    """A net for the ports: its version and number of rows, and the bytes of its index, rows, heads and margins."""
    cdef const NetTables* tables = <const NetTables*>net.weights
    cdef bytes block = bytes(net.owner)
    rows, heads = <const char*>tables.rows - <const char*>tables, <const char*>tables.heads - <const char*>tables
    total_rows = (heads - rows) // sizeof(int16_t) // NET_WIDTH
    return tables.version, total_rows, block[:sizeof(NetIndex)], block[rows:heads], block[heads:], net.margin_codes
