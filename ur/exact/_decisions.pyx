"""Takes every decision of a part of a layer through the procedure of evaluation/corrections.pxd."""

from libc.stdint cimport uint32_t, uint64_t

from .._core cimport MAX_MOVES, Position, count, movable, next_random, seen
from ..evaluation.compiled cimport MoveValues
from ..evaluation.corrections cimport (
    BUCKETS, NEVER_WRONG, STAGES, Contest, Corrections, passes_filter, perfect_choice, question_about, settle,
)
from ..rules.state cimport make_state
from ..solver.block_moves cimport Block, Lister, RowMove, RowMoves, list_row, open_block, prepare_lister, with_rank
from ..solver.ranking cimport Ranking
from ..solver.table cimport Table, random_position

import numpy as np

cdef enum Job:
    SURVEY
    SIFT
    CHECK

cdef enum:
    BUFFERED = 4096


cdef class Decisions:
    """The decisions of one part, for one thread and one call.

    `body` is as much of a file's body as is made so far. `tables` has the values by which each stage's depth chooses,
    and `solved` is verified and in double precision. A move that loses more than `tolerance` is a mistake.
    """

    cdef const Ranking* ranking
    cdef const Corrections* corrections
    cdef const float* values[STAGES]
    cdef const double* solved
    cdef double tolerance
    cdef object owners  # what the pointers point into
    cdef const uint32_t[::1] movers, others
    cdef uint64_t asked[BUCKETS]
    cdef uint64_t total, mistakes
    cdef double worst
    cdef uint64_t buffer[BUFFERED]  # what has been found since the GIL was last taken
    cdef int buffered
    cdef bytearray found

    def __cinit__(self, const unsigned char[::1] body, list tables, Table solved, double tolerance, part):
        cdef const float[::1] table
        cdef int stage
        for stage, table in enumerate(tables):
            self.values[stage] = &table[0]
        self.corrections, self.owners = <const Corrections*>&body[0], (body, tables, solved)
        self.ranking, self.solved = solved.lookup.ranking, <const double*>solved.lookup.values
        self.tolerance, self.found = tolerance, bytearray()
        self.movers, self.others = part

    def survey(self):
        """The number of questions in each bucket, and a row for each mistake, with its question and its bucket."""
        found = self._run(SURVEY)
        return np.array(self.asked, np.uint64), found.reshape(-1, 2)

    def sift(self):
        """The verdicts' equations: one for each question that passes the filter."""
        return self._run(SIFT)

    def check(self):
        """The number of decisions, those in which the corrected move is a mistake, and the most that it loses."""
        self._run(CHECK)
        return self.total, self.mistakes, self.worst

    cdef object _run(self, Job job):
        cdef Lister lister
        cdef Block block
        cdef Position bare
        cdef Py_ssize_t one, other
        with nogil:
            prepare_lister(self.ranking, &lister)
            for one in range(self.movers.shape[0]):
                for other in range(self.others.shape[0]):
                    bare = Position(self.movers[one], self.others[other])
                    if not bare.me & seen(self.ranking.rules, bare.you):
                        open_block(&lister, bare, &block)
                        _take_block(self, job, bare, &block)
        _flush(self)
        return np.frombuffer(self.found, np.uint64)


cdef inline int _take_block(Decisions self, Job job, Position bare, const Block* block) except -1 nogil:
    cdef RowMoves listed
    cdef Position position
    cdef int row, roll, column
    for row in range(block.rows):
        list_row(block, self.ranking.rules.rolls, row, &listed)
        position.me = with_rank(self.ranking, bare.me, row)
        for roll in range(self.ranking.rules.rolls):
            if listed.total[roll] < 2:
                continue
            for column in range(block.columns):
                position.you = with_rank(self.ranking, bare.you, column)
                _take_decision(self, job, position, roll, listed.moves[roll], listed.total[roll], column)
            if self.buffered > BUFFERED // 2:
                _flush(self)
    return 0


cdef inline void _take_decision(Decisions self, Job job, Position position, int roll, const RowMove* moves, int total,
                                int column) noexcept nogil:
    cdef double chances[MAX_MOVES]  # by the solution, less one half
    cdef double best = -1, loss
    cdef const RowMove* move
    cdef Contest contest
    cdef uint64_t question
    cdef int at, bucket, depth = 1
    for at in range(total):
        chances[at] = (2 * moves[at].again - 1) * (self.solved[moves[at].first + column * moves[at].step] - 0.5)
        best, contest.moves[at] = max(chances[at], best), at
    contest.total, contest.leaders, contest.stage = total, total, 0
    while depth:
        for at in range(contest.leaders):
            move = &moves[contest.moves[at]]
            contest.values[at] = (2 * move.again - 1) * self.values[contest.stage][move.first + column * move.step]
        depth = settle(self.corrections, &contest)

    if job == CHECK:
        loss = best - chances[perfect_choice(self.corrections, &contest, position, roll)]
        self.total += 1
        self.mistakes += loss > self.tolerance
        self.worst = max(loss, self.worst)
        return
    cdef bint wrong
    for at in range(total - 1):
        wrong, bucket = best - chances[contest.moves[at]] > self.tolerance, contest.buckets[at]
        question = question_about(position, roll, at)
        self.asked[bucket] += 1
        if job == SURVEY and wrong:
            _note(self, question)
            _note(self, bucket)
        elif job == SIFT and passes_filter(self.corrections, question, bucket):
            _note(self, question if wrong else question ^ 1)
        if not wrong:
            return


cdef inline void _note(Decisions self, uint64_t found) noexcept nogil:
    self.buffer[self.buffered] = found
    self.buffered += 1


cdef int _flush(Decisions self) except -1 with gil:
    self.found += (<const char*>self.buffer)[:self.buffered * sizeof(uint64_t)]
    self.buffered = 0
    return 0


def losses_of(choose, Table solved, uint64_t stream, Py_ssize_t total):
    """What the moves of the function `choose` lose in so many decisions, drawn uniformly for either side."""
    cdef const Ranking* ranking = solved.lookup.ranking
    cdef double[::1] losses = np.empty(total)
    cdef Position position
    cdef MoveValues moves
    cdef int roll, chosen
    while total:
        position, roll = random_position(ranking, &stream), next_random(&stream) % ranking.rules.rolls
        if count(movable(ranking.rules, position, roll)) > 1:
            solved.rank(position, roll, &moves)
            state = make_state(solved.compiled, position, next_random(&stream) & 1, roll)
            total, chosen = total - 1, state.legal_moves().index(choose(state))
            losses[total] = moves.chances[moves.best] - moves.chances[chosen]
    return np.asarray(losses)


def filter_for(const uint64_t[::1] asked, const uint64_t[:, ::1] mistakes):
    """From a survey: the `tests` of `Corrections` that make the file smallest, and the equations of the filter."""
    cdef uint64_t question
    cdef Py_ssize_t at, filled = 0
    cdef int _
    wrong = np.bincount(np.asarray(mistakes)[:, 1].astype(np.uint8), minlength=BUCKETS)
    # Each test takes a bit for every mistake, and halves the other questions that need a bit for their verdict.
    counts = np.arange(32)[:, None]
    best = (counts * wrong + (np.asarray(asked) - wrong) / 2.0**counts).argmin(axis=0)
    cdef bytes tests = bytes(np.where(wrong, best, NEVER_WRONG).astype(np.uint8))
    cdef uint64_t[::1] equations = np.empty(best @ wrong, np.uint64)
    for at in range(mistakes.shape[0]):
        question = mistakes[at, 0]
        for _ in range(<unsigned char>tests[mistakes[at, 1]]):
            equations[filled] = next_random(&question)
            filled += 1
    return tests, np.asarray(equations)
