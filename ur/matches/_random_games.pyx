"""The games that `GameRunner` would play between two random players, several at a time.

A ply is one long chain of steps that each wait for the last, so a processor gets through plies of several games in
little more time than one. All that needs no table is done in loops that compilers vectorise.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t

from .._core cimport (
    NO_MOVE, Pieces, Position, Rules, Squares, Step, barred, movable_past, next_random, sources, step, swapped_if,
)
from ..agents.players cimport Player, drawn_move
from ..support.interrupt cimport check_interrupt
from .playout cimport RandomGame, RandomLoop

cdef enum:
    AT_ONCE = 32
    POLL_PLIES = 1 << 16

# The games under way. Of each pair, the first belongs to the side that moved last.
cdef struct Boards:
    uint64_t dice[2][AT_ONCE]
    uint64_t streams[2][AT_ONCE]
    Pieces sides[2][AT_ONCE]
    uint32_t again[AT_ONCE]
    uint32_t dark_turn[AT_ONCE]
    uint32_t throws[AT_ONCE]
    uint32_t draws[AT_ONCE]
    Squares own[AT_ONCE]
    Squares closed[AT_ONCE]
    int rolls[AT_ONCE]
    int sources[AT_ONCE]
    int64_t captures[AT_ONCE]
    int64_t began[AT_ONCE]  # after so many rounds
    RandomGame* games[AT_ONCE]


def loop():
    """This build's loop."""
    cdef RandomLoop made = RandomLoop()
    made.play = _play
    return made


cdef inline void _begin(Boards* boards, int at, RandomGame* game, int64_t rounds) noexcept nogil:
    cdef int side
    for side in range(2):
        boards.dice[side][at], boards.streams[side][at] = game.dice[side], game.streams[side]
    boards.sides[0][at], boards.sides[1][at] = game.position.me, game.position.you
    boards.dark_turn[at], boards.again[at] = game.dark_turn, True
    boards.games[at], boards.captures[at], boards.began[at] = game, 0, rounds


cdef inline uint32_t _draw(uint64_t* first, uint64_t* second, uint64_t again) noexcept nogil:
    cdef uint64_t change = (first[0] ^ second[0]) & (again - 1)
    first[0], second[0] = first[0] ^ change, second[0] ^ change
    return next_random(first) >> 32


cdef inline bint _ply(const Rules* rules, Boards* boards) noexcept nogil:
    # Makes one on every board, and says whether any wins. A pass is a step of no squares from the tray.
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
    for at in range(AT_ONCE):
        won |= boards.sides[0][at] == 0
    return won


cdef int _play(Player player, RandomGame* games, int total, int64_t max_plies) except -1 nogil:
    cdef Rules rules = player.rules[0]  # A copy, which the compiler can see that nothing changes.
    cdef Boards boards
    cdef RandomGame spare = games[0]  # played over and over on the boards that have no game
    cdef RandomGame* game
    cdef int at, begun = min(total, <int>AT_ONCE), ended = 0
    cdef int64_t rounds = 0, first_cut = max_plies
    cdef double signals_due = 0
    cdef bint won
    for at in range(AT_ONCE):
        _begin(&boards, at, games + at if at < total else &spare, 0)
    while ended < total and not player.halted:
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
            game = boards.games[at]
            game.plies, game.captures = rounds - boards.began[at], boards.captures[at]
            game.winner = <int>boards.dark_turn[at] if won else -1
            ended += game != &spare
            _begin(&boards, at, games + begun if begun < total else &spare, rounds)
            begun += begun < total
    return 0
