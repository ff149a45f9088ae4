"""Plays the games that `GameRunner` would play between two random players, 32 at a time.

Each step of a ply depends on the one before, so a single game leaves most of the processor idle. Here the games lie in
a structure of arrays, and each step is a loop over all of them, which compilers vectorise unless it reads a table.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t

from .._core cimport (
    NO_MOVE, Pieces, Position, Rules, Squares, Step, barred, key_dark_turn, key_position, movable_past, next_random,
    sources, step, swapped_if,
)
from ..agents.draws cimport drawn_move
from ..agents.playout cimport GameRunner, GameTotals, Seeds
from ..support.interrupt cimport check_interrupt

cdef enum:
    AT_ONCE = 32
    POLL_PLIES = 1 << 12

# The games under way. In the arrays that have two rows, row 0 belongs to the side that moved last.
cdef struct Boards:
    uint64_t dice[2][AT_ONCE]
    uint64_t streams[2][AT_ONCE]
    Pieces sides[2][AT_ONCE]
    uint32_t again[AT_ONCE]
    uint32_t dark_turn[AT_ONCE]
    uint32_t throws[AT_ONCE]  # random bits for the roll,
    uint32_t draws[AT_ONCE]   # and for the move
    Squares own[AT_ONCE]
    Squares closed[AT_ONCE]
    int rolls[AT_ONCE]
    int sources[AT_ONCE]
    int64_t captures[AT_ONCE]
    uint32_t extra_rolls[AT_ONCE]
    int64_t began[AT_ONCE]     # the round in which the game started
    Py_ssize_t games[AT_ONCE]  # its index among the outcomes


cdef inline void _begin(Boards* boards, int at, Seeds seeds, Py_ssize_t game, int64_t rounds) noexcept nogil:
    cdef int row, colour
    cdef Position position = key_position(seeds.start)
    for row in range(2):
        colour = row ^ key_dark_turn(seeds.start)
        boards.dice[row][at], boards.streams[row][at] = seeds.dice[colour], seeds.streams[colour ^ (game & 1)]
    boards.sides[0][at], boards.sides[1][at] = position.me, position.you
    boards.dark_turn[at], boards.again[at] = key_dark_turn(seeds.start), True
    boards.games[at], boards.captures[at], boards.began[at] = game, 0, rounds
    boards.extra_rolls[at] = 0


cdef inline uint32_t _draw(uint64_t* first, uint64_t* second, uint64_t again) noexcept nogil:
    # Swaps the two streams unless the same side moves `again`, and returns 32 random bits from the mover's.
    cdef uint64_t change = (first[0] ^ second[0]) & (again - 1)
    first[0], second[0] = first[0] ^ change, second[0] ^ change
    return next_random(first) >> 32


cdef inline bint _ply(const Rules* rules, Boards* boards) noexcept nogil:
    # Advances all the games one ply, and returns whether any was won. A pass is a step of no squares from the tray.
    cdef int at, roll, moves
    cdef uint32_t won = False
    cdef Position position
    cdef Squares legal
    cdef Step made
    for at in range(AT_ONCE):
        boards.draws[at] = _draw(&boards.streams[0][at], &boards.streams[1][at], boards.again[at])
        boards.throws[at] = _draw(&boards.dice[0][at], &boards.dice[1][at], boards.again[at])
    for at in range(AT_ONCE):
        position = swapped_if(Position(boards.sides[0][at], boards.sides[1][at]), not boards.again[at])
        boards.sides[0][at], boards.sides[1][at] = position.me, position.you
        boards.own[at], boards.closed[at] = sources(position.me), barred(rules, position)
        boards.dark_turn[at] ^= not boards.again[at]
    for at in range(AT_ONCE):
        roll = boards.rolls[at] = rules.faces[<uint64_t>boards.throws[at] * <uint32_t>rules.throws >> 32]
        legal = movable_past(rules, boards.own[at], boards.closed[at], roll)
        boards.sources[at] = drawn_move(legal, boards.draws[at])
    for at in range(AT_ONCE):
        moves = -<int>(boards.sources[at] != NO_MOVE)
        boards.sources[at] &= moves
        boards.rolls[at] &= moves
    for at in range(AT_ONCE):
        made = step(rules, Position(boards.sides[0][at], boards.sides[1][at]), boards.sources[at], boards.rolls[at])
        boards.sides[0][at], boards.sides[1][at], boards.again[at] = made.after.me, made.after.you, made.again
        boards.captures[at] += made.capture
        boards.extra_rolls[at] += made.again
    for at in range(AT_ONCE):
        won |= boards.sides[0][at] == 0
    return won


def play(GameRunner runner not None, uint64_t number, GameTotals[::1] outcomes):
    """As `runner.play`, where the starts have no rolls. It fills in only the score, plies, turns and captures."""
    cdef Rules rules = runner.first.rules[0]  # With a local copy, the compiler knows that the loops do not change it.
    cdef Boards boards
    cdef GameTotals* outcome
    cdef Py_ssize_t begun = AT_ONCE, ended = 0, total = outcomes.shape[0]
    cdef int64_t rounds = 0, max_plies = runner.max_plies
    cdef int64_t first_cut = max_plies  # the next round in which a game reaches `max_plies`
    cdef int at
    cdef double signals_due = 0
    cdef bint won
    with nogil:
        for at in range(AT_ONCE):
            _begin(&boards, at, runner.seeds(number + at), at, 0)
        while ended < total and not runner.first.halted:
            rounds += 1
            if rounds % POLL_PLIES == 0:
                check_interrupt(&signals_due)
            if not _ply(&rules, &boards) and rounds < first_cut:
                continue
            first_cut = rounds + max_plies
            for at in range(AT_ONCE):
                won = boards.sides[0][at] == 0
                if not won and rounds - boards.began[at] < max_plies:
                    first_cut = min(first_cut, boards.began[at] + max_plies)
                    continue
                if boards.games[at] < total:  # Games past the last only keep the boards full, and are discarded.
                    outcome = &outcomes[boards.games[at]]
                    outcome.plies, outcome.captures = rounds - boards.began[at], boards.captures[at]
                    # Every extra roll joins two plies into one turn, unless the game was cut short before it.
                    outcome.turns = outcome.plies - boards.extra_rolls[at] + boards.again[at]
                    outcome.score = boards.dark_turn[at] == boards.games[at] & 1 if won else 0.5
                    ended += 1
                _begin(&boards, at, runner.seeds(number + begun), begun, rounds)
                begun += 1
