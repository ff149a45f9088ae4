"""Trains the network of evaluation/net.h in floats, by backpropagation and stochastic gradient descent.

Chances are first stretched at both ends, so that a game that is nearly won still has something to teach:

    stretched(p) = 0.3 * (p - 0.5) + 0.5 * (sqrt(p) - sqrt(1 - p))
    error(move)  = stretched(the net's chance) - stretched(the teacher's), for the side that makes the move

The loss of one decision is a ranking term, which teaches the choice, plus a value term, which teaches the odds:

    sum over moves of  closeness * huber(error(move) - error(best move))  +  weight * huber(error(move))

`closeness` is CLOSE / (CLOSE + how far the move trails the best), `weight` rises where the error is large, and `huber`
is a smooth absolute value, with the derivative x / (|x| + SMOOTHING).

The rows (the embeddings) take a step after every few decisions, by Adagrad with a decaying sum. Their gradients are
first whitened, that is, multiplied by the inverse square root of their covariance, because they all point nearly the
same way: the one that only raises the logit. The heads take steps by Adam.

There is one thread, and no library function whose rounding may vary, so every build gives the same weights.
"""

cimport cython
from libc.math cimport fabsf, sqrtf
from libc.stdint cimport uint16_t, uint64_t, uintptr_t

from .._core cimport MAX_MOVES, next_random, packed
from ..evaluation.compiled cimport (
    NET_RECTIFIED, NET_UNITS, NET_WIDTH, NET_WINDOWS, NetHead, NetIndex, fill_index, net_picks, squash,
)
from ._example cimport Example

cdef enum:
    GROUP = 44           # a minibatch has at least so many examples
    MAX_GROUP = GROUP + MAX_MOVES
    HEAD_BATCH = 512     # examples for each step of a head
    WORST_OF = 6         # the most misjudged position of every so many minibatches is reported
    SETTLING = 64        # batches between updates of the whitening, and of the decay
    CACHE_LINE = 64

cdef float ROW_RATE = 0.35, HEAD_RATE = 0.02
cdef float FADE = 0.75        # the decay of past gradients after SETTLING batches
cdef float DAMPING = 0.003    # directions with less than this of the mean variance are not whitened in full
cdef float SMOOTHING = 0.002  # errors below this count by their square, and larger ones by their size
cdef float CLOSE = 0.008      # a move this far behind the best counts half
cdef float VALUE_SHARE = 0.2, FORCED_SHARE = 0.6  # the weight of a value's error, in a choice and alone
cdef float LARGE = 0.007, LARGE_SLOPE = 200, LARGE_SHARE = 10  # where that weight starts to rise, how fast and how far
cdef float MOMENTUM_RATE = 0.1, VARIANCE_RATE = 0.005


cdef extern from "ur/training/backprop.h" nogil:
    ctypedef struct Trace:
        float units[NET_UNITS]
        float hidden[NET_UNITS]

    void net_forward(const float* rows, const uint16_t* picks, Trace* trace)
    float net_logit(const NetHead* head, const float* units, float* hidden)
    void net_backward(const NetHead* head, const float* transposed, const Trace* trace, float by_logit,
                      NetHead* gradient, float* by_sums)
    void row_add(float* row, float factor, const float* other)
    float row_times(const float* row, const float* matrix, float* out)


cdef struct Matrix:
    float rows[NET_WIDTH][NET_WIDTH]

cdef struct Head:
    NetHead weights, gradient, momentum, variance
    float transposed[NET_UNITS][NET_UNITS]
    float unseen  # Adam's bias correction: the share of `variance` that still comes from its start at zero
    int examples  # in `gradient`
    char padding[24]

# A minibatch's activations and gradients. Each `by_x` is the gradient of the loss with respect to x.
cdef struct Work:
    Matrix whitening, covariance
    Trace traces[MAX_GROUP]
    float by_sums[MAX_GROUP][NET_WIDTH]
    uint16_t picks[MAX_GROUP][NET_WINDOWS + 1]
    float logits[MAX_GROUP]
    float misses[MAX_GROUP]  # how far each chance is off
    float by_logits[MAX_GROUP]


@cython.final
cdef class Trainer:
    """A network with this `Layout`, which starts at random."""

    cdef NetIndex index
    cdef Work* work
    cdef Head* heads
    cdef float* rows
    cdef float* recent  # for each row, the decaying sum of its squared gradients
    cdef int head_count, row_count
    cdef uint64_t batches, groups
    cdef list blocks    # what the pointers point into

    def __cinit__(self, layout, uint64_t stream):
        cdef NetHead first
        cdef float offset
        cdef int at, to
        self.blocks, self.head_count, self.row_count = [], layout.heads, layout.starts[NET_WINDOWS]
        self.work = <Work*>self._allocate(sizeof(Work))
        self.heads = <Head*>self._allocate(self.head_count * sizeof(Head))
        self.rows = <float*>self._allocate(self.row_count * NET_WIDTH * sizeof(float))
        self.recent = <float*>self._allocate(self.row_count * sizeof(float))
        fill_index(&self.index, layout.shares)
        for at in range(NET_UNITS):
            for to in range(NET_UNITS):
                first.hidden[at][to] = _within(0.43, &stream)
            first.bias[at], first.output[at], first.direct[at] = 0.05, _within(0.3, &stream), _within(0.2, &stream)
        for at in range(self.head_count):
            self.heads[at].weights, self.heads[at].unseen = first, 1
            _transpose(&self.heads[at])
        for at in range(NET_WIDTH):
            self.work.whitening.rows[at][at] = 1
            offset = <float>0.2 + _within(0.1, &stream) if at < NET_RECTIFIED else _within(0.3, &stream)
            for to in range(layout.starts[NET_WINDOWS - 1], self.row_count):  # A product of zeros has no gradient.
                self.rows[to * NET_WIDTH + at] = offset

    cdef void* _allocate(self, size_t size) except NULL:
        self.blocks.append(bytearray(size + CACHE_LINE))
        cdef char* block = self.blocks[len(self.blocks) - 1]
        return block + -<uintptr_t>block % CACHE_LINE

    def weights(self):
        """The floats of the rows, and of each `NetHead`, as bytes."""
        cdef int at
        heads = b"".join([(<char*>&self.heads[at].weights)[:sizeof(NetHead)] for at in range(self.head_count)])
        return (<char*>self.rows)[:self.row_count * NET_WIDTH * sizeof(float)], heads

    def learn(self, bytes batch not None, float pace):
        """Learns from these `Example`s at `pace` times the full rates. Gives the positions that it knew least well."""
        cdef const Example* outcomes = <const Example*><char*>batch
        cdef const Example* end = outcomes + len(batch) // sizeof(Example)
        cdef int at, total
        cdef float most = -1
        cdef uint64_t worst = 0
        misjudged = []
        while outcomes < end:
            total = 0
            while total < GROUP and outcomes + total < end:
                total += outcomes[total].moves
            with nogil:
                _forward(self, outcomes, total)
                _loss_gradient(self.work, outcomes, total)
                _backward(self, total, pace)
            for at in range(total):
                if self.work.misses[at] > most:
                    most, worst = self.work.misses[at], packed(outcomes[at].position)
            outcomes += total
            self.groups += 1
            if self.groups % WORST_OF == 0:
                misjudged.append(worst)
                most = -1
        self.batches += 1
        if self.batches < SETTLING or self.batches % SETTLING == 0:
            _whiten(self.work)
            for at in range(self.row_count):
                self.recent[at] *= FADE if self.batches >= SETTLING else 1
        return misjudged


cdef float _within(float limit, uint64_t* stream) noexcept:
    return limit * (<float>(next_random(stream) >> 40) / (1 << 23) - 1)


cdef void _forward(Trainer trainer, const Example* outcomes, int total) noexcept nogil:
    cdef Work* work = trainer.work
    cdef NetHead* head
    cdef int at
    for at in range(total):
        net_picks(&trainer.index, packed(outcomes[at].position), work.picks[at])
    for at in range(total):
        net_forward(trainer.rows, work.picks[at], &work.traces[at])
    for at in range(total):
        head = &trainer.heads[work.picks[at][NET_WINDOWS]].weights
        work.logits[at] = net_logit(head, work.traces[at].units, work.traces[at].hidden)


cdef inline float _huber_slope(float error) noexcept nogil:
    return error / (fabsf(error) + SMOOTHING)


cdef inline float _stretched(float chance) noexcept nogil:
    return <float>0.3 * (chance - <float>0.5) + <float>0.5 * (sqrtf(chance) - sqrtf(1 - chance))


cdef inline float _slope(float chance) noexcept nogil:
    # The derivative of `_stretched` with respect to the logit. It never quite vanishes, so that a false
    # certainty can be unlearned.
    cdef float win = sqrtf(chance), loss = sqrtf(1 - chance)
    return win * loss * (<float>0.3 * win * loss + <float>0.25 * (win + loss)) + <float>1e-4


cdef void _loss_gradient(Work* work, const Example* outcomes, int total) noexcept nogil:
    # Fills in `by_logits`, the loss's gradient, and `misses` from `logits`. The best move of a decision comes first.
    cdef float truths[MAX_GROUP]
    cdef float signs[MAX_GROUP]
    cdef float errors[MAX_GROUP]
    cdef float slopes[MAX_GROUP]
    cdef float by_errors[MAX_GROUP]
    cdef float chance, apart
    cdef int at, best = 0, end = 0
    for at in range(total):
        truths[at], signs[at] = outcomes[at].chance, outcomes[at].sign
        by_errors[at] = VALUE_SHARE if outcomes[at].moves > 1 else FORCED_SHARE
    for at in range(total):
        chance = <float>0.5 + squash(work.logits[at])
        work.misses[at] = fabsf(chance - truths[at])
        truths[at], slopes[at] = signs[at] * _stretched(truths[at]), signs[at] * _slope(chance)
        errors[at] = signs[at] * _stretched(chance) - truths[at]
        by_errors[at] += min(max(LARGE_SLOPE * (work.misses[at] - LARGE), <float>0), LARGE_SHARE)
        by_errors[at] *= _huber_slope(errors[at])
    for at in range(total):
        best = at if at == end else best
        end = best + outcomes[best].moves
        apart = _huber_slope(errors[at] - errors[best]) * CLOSE / (CLOSE + truths[best] - truths[at])
        by_errors[at] += apart
        by_errors[best] -= apart
    for at in range(total):
        work.by_logits[at] = by_errors[at] * slopes[at]


cdef void _backward(Trainer trainer, int total, float pace) noexcept nogil:
    cdef Work* work = trainer.work
    cdef Head* head
    cdef float whitened[NET_WIDTH]
    cdef float squared, rate = -ROW_RATE * pace
    cdef float strides[NET_WINDOWS]
    cdef int at, window
    for at in range(total):
        head = &trainer.heads[work.picks[at][NET_WINDOWS]]
        head.examples += 1
        net_backward(
            &head.weights, head.transposed[0], &work.traces[at], work.by_logits[at], &head.gradient, work.by_sums[at]
        )
    cdef const float* sample = work.by_sums[trainer.groups % total]
    for at in range(NET_WIDTH):
        row_add(work.covariance.rows[at], sample[at], sample)
    for at in range(total):
        squared = row_times(work.by_sums[at], work.whitening.rows[0], whitened)
        for window in range(NET_WINDOWS):
            trainer.recent[work.picks[at][window]] += squared
            strides[window] = rate / sqrtf(trainer.recent[work.picks[at][window]] + <float>1e-12)
        for window in range(NET_WINDOWS):
            row_add(trainer.rows + work.picks[at][window] * NET_WIDTH, strides[window], whitened)
        head = &trainer.heads[work.picks[at][NET_WINDOWS]]
        if head.examples >= HEAD_BATCH:
            _step_head(head, HEAD_RATE * pace)


cdef void _step_head(Head* head, float rate) noexcept nogil:
    cdef float* weights = <float*>&head.weights
    cdef float* gradient = <float*>&head.gradient
    cdef float* momentum = <float*>&head.momentum
    cdef float* variance = <float*>&head.variance
    cdef size_t at
    head.examples, head.unseen = 0, head.unseen * (1 - VARIANCE_RATE) if head.unseen > 1e-9 else 0
    rate *= sqrtf(1 - head.unseen)
    for at in range(sizeof(NetHead) // sizeof(float)):
        momentum[at] += MOMENTUM_RATE * (gradient[at] - momentum[at])
        variance[at] += VARIANCE_RATE * (gradient[at] * gradient[at] - variance[at])
        weights[at] -= rate * momentum[at] / (sqrtf(variance[at]) + <float>1e-9)
        gradient[at] = 0
    _transpose(head)


cdef void _transpose(Head* head) noexcept nogil:
    cdef int at
    for at in range(NET_UNITS * NET_UNITS):
        head.transposed[at % NET_UNITS][at // NET_UNITS] = head.weights.hidden[at // NET_UNITS][at % NET_UNITS]


cdef void _whiten(Work* work) noexcept nogil:
    # Makes `whitening` the inverse square root of `covariance`, by Newton-Schulz iteration, and decays `covariance`.
    cdef Matrix root, step
    cdef float trace = 1e-30
    cdef int row, column, _round
    for row in range(NET_WIDTH):
        trace += work.covariance.rows[row][row]
    for row in range(NET_WIDTH):
        for column in range(NET_WIDTH):
            root.rows[row][column] = work.covariance.rows[row][column] / trace + DAMPING / NET_WIDTH * (row == column)
            work.whitening.rows[row][column] = row == column
            work.covariance.rows[row][column] *= FADE
    for _round in range(16):
        step = _product(&work.whitening, &root)
        for row in range(NET_WIDTH):
            for column in range(NET_WIDTH):
                step.rows[row][column] = (3 * (row == column) - step.rows[row][column]) / 2
        root, work.whitening = _product(&root, &step), _product(&step, &work.whitening)


cdef Matrix _product(const Matrix* left, const Matrix* right) noexcept nogil:
    cdef Matrix product
    cdef int row
    for row in range(NET_WIDTH):
        row_times(left.rows[row], right.rows[0], product.rows[row])
    return product
