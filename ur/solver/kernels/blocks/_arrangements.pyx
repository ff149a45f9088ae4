"""Every arrangement of the shared lane with its moves, in the order in which the block kernel sweeps them.

A Gauss-Seidel sweep gains most when a position comes after those that its moves lead to. Call the first half of the
lane near, and the rest far. Arrangements are sorted, in descending order, by

    (the first side's far squares, the second's, the first side's near squares, the second's)

Squares compare as bit sets, and near ones first by their number, which puts blocks of one shape together. Every move
then leads to an arrangement that the sweep has already passed, except for the second side's captures.

A chunk, the unit of work for a thread, is the arrangements that have the same far squares.
"""

from libc.stdlib cimport calloc, free
from libc.string cimport memset

from ...._core cimport Position, Rules, Squares, Step, barred, count, land, landing, lowest, movable, seen, step
from ...ranking cimport COUNTS, LANE_SHIFT, Ranking, lane_code, lane_of

from ...ranking import ranker


cdef void* _zeros(size_t total, size_t size) except NULL:
    cdef void* memory = calloc(total, size)
    if not memory:
        raise MemoryError
    return memory


cdef inline bint _fit(const Rules* rules, Squares first, Squares second) noexcept nogil:
    # Whether the two sides can stand on these squares of the lane.
    return (
        count(first) <= rules.pieces and count(second) <= rules.pieces
        and not first << LANE_SHIFT & seen(rules, second << LANE_SHIFT)
    )


cdef class Sweeper:
    """One build of the sweep, as `_sweep.pyx` makes it."""


cdef class Arrangements:
    def __cinit__(self, variant, int threads):
        self.lag = 2 * threads - 1
        self.ranker = ranker(variant)
        self.schedules = {}
        cdef const Ranking* ranking = &self.ranker.ranking
        cdef size_t total = 0, moves = 0
        cdef int mine, theirs, chunk
        cdef uint32_t at
        cdef Squares first, second
        for mine in range(COUNTS):
            for theirs in range(COUNTS):
                total += ranking.arrangements[mine][theirs]
                moves += ranking.arrangements[mine][theirs] * (ranking.rules.rolls - 1) * (2 + mine + theirs)
        self.near_bits = ranking.lane // 2  # The squares that Masters' sides cross in opposite directions are all far.
        by_count = sorted([(count(first), first) for first in range(1u << self.near_bits)], reverse=True)
        for at, (_, first) in enumerate(by_count):
            self.near_sets[at] = first
        cdef int far_sets = 1 << (ranking.lane - self.near_bits)
        far = [
            (first, second)
            for first in range(far_sets - 1, -1, -1)
            for second in range(far_sets - 1, -1, -1)
            if _fit(ranking.rules, first << self.near_bits, second << self.near_bits)
        ]
        self.chunks = len(far)
        self.listed = <Arrangement*>_zeros(total, sizeof(Arrangement))
        self.leads = <uint8_t*>_zeros(total, 1)
        self.ranks = <uint16_t*>_zeros(3 ** <object>ranking.lane, sizeof(uint16_t))
        self.moves = <LaneMove*>_zeros(moves, sizeof(LaneMove))
        self.starts = <uint32_t*>_zeros(self.chunks + 1, sizeof(uint32_t))
        self.touches = <uint8_t*>_zeros(self.chunks, self.chunks)
        self.chunk_of = <int*>_zeros(far_sets * far_sets, sizeof(int))
        for chunk, (first, second) in enumerate(far):
            self.chunk_of[first * far_sets + second] = chunk
        self.mirrors = [self.chunk_at(second << self.near_bits, first << self.near_bits) for first, second in far]
        cdef bytearray squares = bytearray(2 * total * sizeof(Squares))
        cdef Squares* pairs = <Squares*><char*>squares
        for chunk, (first, second) in enumerate(far):
            self.add_chunk(chunk, first << self.near_bits, second << self.near_bits, pairs)

        cdef uint16_t ranked[COUNTS][COUNTS]
        memset(ranked, 0, sizeof(ranked))
        for at in range(self.total):
            first, second = pairs[2 * at], pairs[2 * at + 1]
            self.ranks[lane_code(ranking, first, second)] = ranked[count(first)][count(second)]
            ranked[count(first)][count(second)] += 1
        for chunk in range(self.chunks):
            for at in range(self.starts[chunk], self.starts[chunk + 1]):
                first, second = pairs[2 * at], pairs[2 * at + 1]
                self.listed[at].sides[0] = self.add_side(chunk, 0, first, second)
                self.listed[at].sides[1] = self.add_side(chunk, 1, second, first)
                self.leads[at] = self.order(first) >= self.order(second)

    def __dealloc__(self):
        free(self.listed)
        free(self.leads)
        free(self.ranks)
        free(self.moves)
        free(self.starts)
        free(self.touches)
        free(self.chunk_of)

    cdef int chunk_at(self, uint32_t first, uint32_t second) noexcept nogil:
        cdef int far_bits = self.ranker.ranking.lane - self.near_bits
        return self.chunk_of[first >> self.near_bits << far_bits | second >> self.near_bits]

    cdef uint32_t order(self, uint32_t squares) noexcept nogil:
        # The sort key of one side's squares: the sweep takes larger keys first.
        cdef Squares low = squares & ((1u << self.near_bits) - 1)
        return (squares - low) * COUNTS + (count(low) << self.near_bits) + low

    cdef int rank(self, uint32_t mine, uint32_t theirs) noexcept nogil:
        return self.ranks[lane_code(&self.ranker.ranking, mine, theirs)]

    cdef void add_chunk(self, int chunk, uint32_t first_far, uint32_t second_far, uint32_t* pairs) noexcept nogil:
        cdef int one, other
        cdef Squares first, second
        for one in range(1 << self.near_bits):
            for other in range(1 << self.near_bits):
                first, second = first_far | self.near_sets[one], second_far | self.near_sets[other]
                if not self.near_sets[one] & self.near_sets[other] and _fit(self.ranker.ranking.rules, first, second):
                    pairs[2 * self.total], pairs[2 * self.total + 1] = first, second
                    self.total += 1
        self.starts[chunk + 1] = self.total

    cdef LaneSide add_side(self, int chunk, int side, uint32_t mine, uint32_t theirs) noexcept nogil:
        cdef const Ranking* ranking = &self.ranker.ranking
        cdef const Rules* rules = ranking.rules
        cdef Squares last_entry = 1u << (LANE_SHIFT - 1), mine_after, theirs_after
        cdef Position position = Position(mine << LANE_SHIFT | last_entry, theirs << LANE_SHIFT)
        cdef Squares left = position.me, closed = barred(rules, position), legal
        cdef LaneMove* move = self.moves + self.total_moves
        cdef int roll, source, beyond, rank, playable = 0
        cdef Step made
        cdef LaneSide view
        view.first_move, view.rank, view.pieces = self.total_moves, self.rank(mine, theirs), count(mine)
        view.on_rosette = mine << LANE_SHIFT & rules.again != 0
        while left:
            source = lowest(left)
            left &= left - 1
            for roll in range(1, rules.rolls):
                # The last entry square stands for every spare piece. One from further back reaches the same square with
                # a larger roll, so the move is listed even if the dice never give this one.
                legal = movable(rules, position, roll) if source >= LANE_SHIFT else ~(closed >> roll)
                move.kind = BLOCKED
                if legal >> source & 1 and (source >= LANE_SHIFT or view.pieces < rules.pieces):
                    if source >= LANE_SHIFT:
                        made = step(rules, position, source, roll)
                    else:
                        made = land(rules, position, source, source + roll)
                    mine_after, theirs_after = lane_of(ranking, made.after.me), lane_of(ranking, made.after.you)
                    rank = self.rank(mine_after, theirs_after)
                    move.rank[0], move.rank[1] = rank & 255, rank >> 8
                    beyond = landing(rules, source, roll) - LANE_SHIFT - ranking.lane
                    if beyond >= 0:
                        move.kind = LEAVE + 2 * beyond + AGAIN * made.again
                    else:
                        move.kind = AGAIN * made.again + CAPTURE * made.capture + ENTER * (source < LANE_SHIFT)
                        playable |= (source >= LANE_SHIFT) << roll
                        if side:
                            mine_after, theirs_after = theirs_after, mine_after
                        self.touches[chunk * self.chunks + self.chunk_at(mine_after, theirs_after)] = True
                move += 1
        for roll in range(rules.rolls):
            playable |= (rules.odds[roll] == 0) << roll
        view.never_passes = playable == (1 << rules.rolls) - 1
        self.total_moves = move - self.moves
        return view

    cdef list schedule(self, bint symmetric):
        """An order for threads to take the chunks in, as pairs (chunk, n): it may start once the first n are done.

        This is list scheduling. Two chunks that a move joins keep their order, so the result is that of one thread.
        Otherwise the order stays near the sweep's, which is best for the cache, except that a chunk comes if possible
        `lag` places after those that it waits for, so that no thread is idle.

        Where both sides have the same phase, a chunk and its mirror image are the same memory, and only the earlier
        is listed.
        """
        if symmetric in self.schedules:
            return self.schedules[symmetric]
        cdef int chunk, other, image
        later = {chunk: [] for chunk in range(self.chunks) if not symmetric or self.mirrors[chunk] >= chunk}
        unplaced = dict.fromkeys(later, 0)  # For each chunk, how many earlier ones that it touches are still to come.
        for chunk in later:
            image = self.mirrors[chunk] if symmetric else chunk
            for other in range(chunk):
                if (
                    self.touches[chunk * self.chunks + other] or self.touches[other * self.chunks + chunk]
                    or self.touches[image * self.chunks + other] or self.touches[other * self.chunks + image]
                ) and other in later:
                    later[other].append(chunk)
                    unplaced[chunk] += 1
        order, ready = [], {chunk: 0 for chunk in later if not unplaced[chunk]}
        while ready:
            _, chunk = min([(max(waits + self.lag, len(order)), chunk) for chunk, waits in ready.items()])
            order.append((chunk, ready.pop(chunk)))
            for other in later[chunk]:
                unplaced[other] -= 1
                if not unplaced[other]:
                    ready[other] = len(order)
        return self.schedules.setdefault(symmetric, order)
