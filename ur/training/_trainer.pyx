"""Gradient descent for the network of evaluation/net.h, in floats.

A decision's loss is the error in each move's distance from the best, which counts most where that distance is small,
plus a little of the error in each value. Rows learn after every decision, at a rate that falls with the gradients they
have lately seen (Adagrad by row, with a fading memory); the layers learn after every batch, by Adam. There is one
thread and no library function that rounds freely, so a seed gives the same weights on both kernels.
"""

cimport cython
from libc.math cimport fabsf, sqrtf
from libc.stdint cimport uint16_t, uint64_t

from .._core cimport MAX_MOVES, Position, next_random
from ..evaluation.compiled cimport NET_UNITS, NET_WIDTH, NET_WINDOWS, NetIndex, NetLayers, fill_index, net_rows, squash
from ._examples cimport DRAW, MOST_EXAMPLES, Examples, Example

cdef enum:
    BATCH_DRAWS = 4
    FADE_BATCHES = 1024

BATCH = BATCH_DRAWS * DRAW

cdef float ROW_RATE = 1.0, DENSE_RATE = 0.008
cdef float FADE = 0.9         # what a row remembers of its gradients after FADE_BATCHES
cdef float SMOOTHING = 0.002  # errors below this count by their square, and larger ones by their size
cdef float CLOSE = 0.01       # a move this far behind the best counts half
cdef float VALUE_SHARE = 0.2, FORCED_SHARE = 0.6  # the weight of a value's error, in a choice and alone
cdef float MOMENTUM_RATE = 0.1, VARIANCE_RATE = 0.005


cdef extern from "ur/training/backprop.h" nogil:
    ctypedef struct Dense:
        NetLayers layers
        float offset[NET_WIDTH]

    ctypedef struct Trace:
        pass

    float net_forward(const Dense* dense, float** rows, Trace* trace)
    float net_backward(const Dense* dense, const float* transposed, const Trace* trace, float by_logit,
                       Dense* gradient, float* by_sums)
    void net_descend(float* row, const float* by_sums, float stride)


# A position on its way through.
cdef struct Activation:
    Trace trace
    uint16_t rows[8]
    float chance


cdef inline float pull(float error) noexcept nogil:
    return error / (fabsf(error) + SMOOTHING)


@cython.final
cdef class Trainer:
    """Fits `rows`, which starts as zeros, to `examples`. `shares` is as in `RowNumbering`."""

    cdef Examples examples
    cdef NetIndex index
    cdef float[:, ::1] rows
    cdef float[::1] recent  # for each row, the fading sum of its squared gradients
    cdef Dense dense, gradient, momentum, variance
    cdef float transposed[NET_UNITS][NET_UNITS]
    cdef float unseen       # the share of `variance` that still comes from its start at zero
    cdef uint64_t batches

    def __cinit__(self, Examples examples not None, shares, float[:, ::1] rows, float[::1] recent, uint64_t stream):
        cdef NetLayers* layers = &self.dense.layers
        cdef int unit, to
        self.examples, self.rows, self.recent, self.unseen = examples, rows, recent, 1
        fill_index(&self.index, shares)
        for unit in range(NET_UNITS):
            for to in range(NET_UNITS):
                layers.hidden[unit][to] = _within(0.43, &stream)
            layers.bias[unit] = 0.05
            layers.output[unit] = _within(0.3, &stream)
            layers.direct[unit] = _within(0.2, &stream)
        for unit in range(NET_WIDTH):
            self.dense.offset[unit] = _within(0.3, &stream)

    def dense_weights(self):
        """The floats of `NetLayers`, and then the offsets."""
        return (<char*>&self.dense)[:sizeof(Dense)]

    def run(self, int batches, float pace):
        """Learns from so many batches, at `pace` times the full rates."""
        cdef Example outcomes[MOST_EXAMPLES]
        cdef int at, to, total, _batch, _draw
        with nogil:
            for _batch in range(batches):
                for at in range(NET_UNITS):
                    for to in range(NET_UNITS):
                        self.transposed[to][at] = self.dense.layers.hidden[at][to]
                for _draw in range(BATCH_DRAWS):
                    at, total = 0, self.examples.draw(outcomes)
                    while at < total:
                        _learn(self, outcomes + at, ROW_RATE * pace)
                        at += outcomes[at].moves
                _end_batch(self, DENSE_RATE * pace)
        self.examples.table.check()


cdef float _within(float limit, uint64_t* stream) noexcept:
    return limit * (<float>(next_random(stream) >> 40) / (1 << 23) - 1)


cdef inline void _learn(Trainer trainer, const Example* outcomes, float rate) noexcept nogil:
    cdef Activation passes[MAX_MOVES]
    cdef float errors[MAX_MOVES]
    cdef float pulls[MAX_MOVES]
    cdef float behind, apart
    cdef int move
    for move in range(outcomes.moves):
        _forward(trainer, outcomes[move].position, &passes[move])
        errors[move] = (passes[move].chance - outcomes[move].chance) * outcomes[move].sign
        pulls[move] = (VALUE_SHARE if outcomes.moves > 1 else FORCED_SHARE) * pull(errors[move])
    for move in range(1, outcomes.moves):
        behind = (outcomes[0].chance - 0.5) * outcomes[0].sign - (outcomes[move].chance - 0.5) * outcomes[move].sign
        apart = pull(errors[move] - errors[0]) * CLOSE / (CLOSE + behind)
        pulls[move] += apart
        pulls[0] -= apart
    for move in range(outcomes.moves):
        pulls[move] *= outcomes[move].sign * passes[move].chance * (1 - passes[move].chance)
        _backward(trainer, &passes[move], pulls[move], rate)


cdef inline void _forward(Trainer trainer, Position position, Activation* done) noexcept nogil:
    cdef float* rows[NET_WINDOWS]
    cdef int window
    net_rows(&trainer.index, position.me, position.you, done.rows)
    for window in range(NET_WINDOWS):
        rows[window] = &trainer.rows[done.rows[window], 0]
    done.chance = 0.5 + squash(net_forward(&trainer.dense, rows, &done.trace))


cdef inline void _backward(Trainer trainer, const Activation* done, float by_logit, float rate) noexcept nogil:
    cdef float by_sums[NET_WIDTH]
    cdef float squared = net_backward(
        &trainer.dense, trainer.transposed[0], &done.trace, by_logit, &trainer.gradient, by_sums
    )
    cdef int window, row
    for window in range(NET_WINDOWS):
        row = done.rows[window]
        trainer.recent[row] += squared
        net_descend(&trainer.rows[row, 0], by_sums, rate / sqrtf(trainer.recent[row] + <float>1e-12))


cdef void _end_batch(Trainer trainer, float rate) noexcept nogil:
    cdef float* weights = <float*>&trainer.dense
    cdef float* gradient = <float*>&trainer.gradient
    cdef float* momentum = <float*>&trainer.momentum
    cdef float* variance = <float*>&trainer.variance
    cdef Py_ssize_t at
    trainer.unseen = trainer.unseen * (1 - VARIANCE_RATE) if trainer.unseen > 1e-9 else 0
    rate *= sqrtf(1 - trainer.unseen)
    for at in range(<Py_ssize_t>(sizeof(Dense) // sizeof(float))):
        momentum[at] += MOMENTUM_RATE * (gradient[at] - momentum[at])
        variance[at] += VARIANCE_RATE * (gradient[at] * gradient[at] - variance[at])
        weights[at] -= rate * momentum[at] / (sqrtf(variance[at]) + <float>1e-9)
        gradient[at] = 0
    trainer.batches += 1
    if trainer.batches % FADE_BATCHES == 0:
        for at in range(trainer.recent.shape[0]):
            trainer.recent[at] *= FADE
