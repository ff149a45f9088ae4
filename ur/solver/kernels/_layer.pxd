from libc.stdint cimport int64_t, uint64_t


cdef enum Task:
    GUESS   # fill in first values
    SWEEP   # update every value from its successors
    EXPORT  # write them into the table


# The positions in which each side has made a given amount of progress that cannot be undone. Each pass over them is
# split into chunks, which any number of threads may share. A chunk of a sweep waits for every earlier chunk that it
# could race with, so the result is always that of one thread.
cdef class Layer:
    cdef readonly object key         # the two sides' phases
    cdef readonly list needs         # the keys of the layers that its moves lead to
    cdef readonly uint64_t positions
    cdef readonly uint64_t bytes     # of the memory that holds its values
    cdef readonly double best_boost  # see `sweep`
    cdef int chunks
    cdef const int* waits            # for each chunk, how many of the first must be done before it is swept
    cdef int64_t* tickets            # for each chunk, the ticket after that of its last pass; atomic
    cdef double* changes             # for each chunk, the most that a value moved in the last sweep
    cdef double boost                # how much further than its update a sweep moves each value
    cdef char* values
    cdef dict memory                 # what keeps the pointers valid

    cdef Task task
    cdef int64_t offered, claimed, done, closed  # counts of chunks over all passes, and a flag; all atomic

    cdef void* hold(self, str name, object buffer) except NULL
    cdef void divide(self, int chunks, const int* waits)
    cdef void run(self, Task task) noexcept nogil
    cdef bint take_chunk(self) noexcept nogil
    cdef void do_chunk(self, Task task, int chunk) noexcept nogil
