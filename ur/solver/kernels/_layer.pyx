"""What both kernels' layers share: passes in chunks, which idle threads can help with."""

from cpython.memoryview cimport PyMemoryView_GET_BUFFER


cdef extern from "ur/solver/kernels/atomic.h" nogil:
    int64_t ur_read(int64_t* counter)
    void ur_add(int64_t* counter, int64_t amount)
    bint ur_claim(int64_t* counter, int64_t seen)
    void ur_give_way(int tries)


cdef class Layer:
    """One thread owns a layer and starts its passes. Others may `help` until it is closed."""

    def __cinit__(self):
        self.memory = {}

    cdef void* hold(self, str name, object buffer) except NULL:
        view = self.memory[name] = memoryview(buffer)
        return PyMemoryView_GET_BUFFER(view).buf

    cdef void divide(self, int chunks, const int* waits):
        self.chunks, self.waits = chunks, waits
        self.changes = <double*>self.hold("changes", bytearray(chunks * sizeof(double)))
        self.tickets = <int64_t*>self.hold("tickets", bytearray(chunks * sizeof(int64_t)))

    cdef void do_chunk(self, Task task, int chunk) noexcept nogil:
        pass

    cdef bint take_chunk(self) noexcept nogil:
        cdef int64_t ticket = ur_read(&self.claimed)
        if ticket >= ur_read(&self.offered):
            return False
        if not ur_claim(&self.claimed, ticket):
            return True
        cdef int chunk = ticket % self.chunks, tries = 0, earlier
        if self.task == SWEEP:
            for earlier in range(self.waits[chunk]):
                while ur_read(&self.tickets[earlier]) <= ticket - chunk:
                    tries += 1
                    ur_give_way(tries)
        if not ur_read(&self.closed):
            self.do_chunk(self.task, chunk)
        ur_add(&self.tickets[chunk], ticket + 1 - ur_read(&self.tickets[chunk]))
        ur_add(&self.done, 1)
        return True

    cdef void run(self, Task task) noexcept nogil:
        cdef int tries = 0
        self.task = task
        ur_add(&self.offered, self.chunks)
        while self.take_chunk():
            pass
        while ur_read(&self.done) < self.offered:
            tries += 1
            ur_give_way(tries)

    def open(self, kernel, values, table):
        """Takes `values` to work in and `table` to export to, and links it to the solved layers that it needs."""
        raise NotImplementedError

    def help(self):
        """Takes part in every pass until the layer is closed."""
        cdef int tries = 0
        with nogil:
            while not ur_read(&self.closed):
                tries = 0 if self.take_chunk() else min(tries + 1, 1 << 30)
                if tries:
                    ur_give_way(tries)

    def close(self):
        """Makes `help` return, and cuts short any pass."""
        ur_add(&self.closed, 1)

    @property
    def is_closed(self):
        return ur_read(&self.closed) != 0

    def guess(self):
        with nogil:
            self.run(GUESS)

    def sweep(self, double boost):
        """Sets each value v to v + (1 + boost) (update(v) - v), and returns the largest |update(v) - v|."""
        cdef int chunk
        cdef double largest = 0
        self.boost = boost
        with nogil:
            self.run(SWEEP)
            for chunk in range(self.chunks):
                largest = max(largest, self.changes[chunk])
        return largest

    def export(self):
        with nogil:
            self.run(EXPORT)

    def release(self):
        """Frees what only its own passes use. Its values stay, for the layers that need them."""
        self.memory.clear()
