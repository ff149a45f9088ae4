from libc.stdint cimport int64_t, uint64_t


cdef enum Task:
    GUESS   # fill in first values
    SWEEP   # a Bellman update of every value, in place (Gauss-Seidel)
    EXPORT  # write them into the table


# A layer is the positions in which each side has a given phase: progress that no capture can undo. No move leads back
# to a layer that play has left, so layers are solved one at a time, from the end of the game.
#
# A pass does one Task for the whole layer. It is split into chunks, which any number of threads may share: each takes
# the next ticket, and ticket t is chunk t % chunks of pass t // chunks. A chunk of a sweep waits for every earlier
# chunk that it could race with, so the result is always that of one thread.
cdef class Layer:
    cdef readonly object key         # the two sides' phases
    cdef readonly list needs         # the keys of the layers that its moves lead to
    cdef readonly uint64_t positions
    cdef readonly uint64_t bytes     # of the memory that holds its values
    cdef readonly double best_boost  # the `boost` to start with
    cdef int chunks
    cdef const int* waits            # for each chunk, n such that chunks 0 to n - 1 must be swept before it
    cdef int64_t* tickets            # for each chunk, one more than the last ticket that finished it; atomic
    cdef double* changes             # for each chunk, the most that a value moved in the last sweep
    cdef double boost                # for successive over-relaxation, with the factor 1 + boost
    cdef char* values
    cdef dict memory                 # what keeps the pointers valid

    cdef Task task
    cdef int64_t offered, claimed, done, closed  # three counts of tickets, and a flag; all atomic

    cdef void* hold(self, str name, object buffer) except NULL
    cdef void divide(self, int chunks, const int* waits)
    cdef void run(self, Task task) noexcept nogil
    cdef bint take_chunk(self) noexcept nogil
    cdef void do_chunk(self, Task task, int chunk) noexcept nogil
