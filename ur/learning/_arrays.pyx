"""Rules and search over arrays of keys. Callers pass keys that `first_unfit` accepts, and arrays of matching sizes."""

from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from .. cimport _core as core
from .._core cimport NO_ROLL, ROLLS, CompiledRules, Pieces, Position, Rules, Squares
from ..search.searcher cimport Searcher
from ..solver.ranking cimport Ranker, index_of, position_at
from ..solver.table cimport random_position
from ..support.interrupt cimport check_interrupt
from ._numbering cimport action_count, action_from, allows, legal_actions, play, with_roll

cpdef enum Need:
    POSITION  # any valid key
    MOVES     # one whose legal moves are known: it has its roll, or the game is over
    DECISION  # one with a roll

# Look-up tables from 8 bits to 8 bytes of a mask, and from 4 bits to 4 floats of an observation.
cdef uint8_t BYTES[256][8]
cdef float FLOATS[16][4]
cdef int _bits, _place
for _bits in range(256):
    for _place in range(8):
        BYTES[_bits][_place] = (_bits >> _place) & 1
        FLOATS[_bits & 15][_place & 3] = (_bits >> (_place & 3)) & 1


cdef inline void write_mask(Squares actions, int width, uint8_t* out) noexcept nogil:
    # Writes eight entries at a time. `width` is above eight, and the last write may overlap the one before it.
    cdef int first = 0
    while first < width - 8:
        memcpy(out + first, BYTES[(actions >> first) & 255], 8)
        first += 8
    memcpy(out + width - 8, BYTES[(actions >> (width - 8)) & 255], 8)


cdef inline void write_side(const Rules* rules, Pieces side, float* out) noexcept nogil:
    # It may write up to two entries too many, which the next part of the observation overwrites.
    cdef int first = 1
    while first <= rules.length:
        memcpy(out + first, FLOATS[(side >> first) & 15], 4 * sizeof(float))
        first += 4
    out[0] = core.waiting(side) / <float>rules.pieces
    out[rules.length + 1] = core.home(rules, side) / <float>rules.pieces


def first_unfit(CompiledRules compiled, const uint64_t[::1] keys, int need):
    """The index of the first key that is not what `need` asks for, or -1."""
    cdef Py_ssize_t index
    cdef uint64_t key
    with nogil:
        for index in range(keys.shape[0]):
            key = keys[index]
            if not core.key_is_valid(&compiled.rules, key):
                break
            if need != POSITION and core.key_roll(key) == NO_ROLL:
                if need == DECISION or not core.finished(core.key_position(key)):
                    break
        else:
            index = -1
    return index


def describe(const uint64_t[::1] keys, int8_t[::1] turns, int8_t[::1] rolls, int8_t[::1] winners):
    """Writes each key's turn (1 for dark), roll and winner; -1 stands for none."""
    cdef Py_ssize_t index
    cdef Position position
    with nogil:
        for index in range(keys.shape[0]):
            position = core.key_position(keys[index])
            turns[index] = core.key_dark_turn(keys[index])
            rolls[index] = core.key_roll(keys[index])
            winners[index] = turns[index] ^ (position.me != 0) if core.finished(position) else -1


def set_rolls(CompiledRules compiled, uint64_t[::1] keys, const int64_t[::1] rolls):
    """Gives each key its roll, or none for -1. Returns the index of the first impossible roll, or -1."""
    cdef Py_ssize_t index
    cdef int64_t roll
    with nogil:
        for index in range(keys.shape[0]):
            roll = rolls[index]
            if not NO_ROLL <= roll < ROLLS or not core.key_is_valid(&compiled.rules, with_roll(keys[index], roll)):
                break
            keys[index] = with_roll(keys[index], roll)
        else:
            index = -1
    return index


def masks(CompiledRules compiled, const uint64_t[::1] keys, uint8_t[:, ::1] out):
    """Writes which actions are legal: none in a key without a roll."""
    cdef const Rules* rules = &compiled.rules
    cdef Py_ssize_t index
    cdef int roll
    cdef Squares actions
    with nogil:
        for index in range(keys.shape[0]):
            roll = core.key_roll(keys[index])
            actions = 0 if roll == NO_ROLL else legal_actions(rules, core.key_position(keys[index]), roll)
            write_mask(actions, action_count(rules), &out[index, 0])


def effects(CompiledRules compiled, const uint64_t[::1] keys, uint8_t[:, ::1] captures, uint8_t[:, ::1] extra_rolls):
    """Marks the legal actions that capture, and those that give another roll, in arrays of zeros."""
    cdef const Rules* rules = &compiled.rules
    cdef Py_ssize_t index
    cdef int roll, source
    cdef Squares left
    cdef core.Step made
    with nogil:
        for index in range(keys.shape[0]):
            roll = core.key_roll(keys[index])
            left = 0 if roll == NO_ROLL else core.movable(rules, core.key_position(keys[index]), roll)
            while left:
                source, left = core.lowest(left), left & (left - 1)
                made = core.step(rules, core.key_position(keys[index]), source, roll)
                captures[index, source], extra_rolls[index, source] = made.capture, made.again


def observe(CompiledRules compiled, const uint64_t[::1] keys, int viewer, float[:, ::1] out):
    """Writes each position as `viewer` sees it: 0 for light, 1 for dark, -1 for the side whose turn it is."""
    cdef const Rules* rules = &compiled.rules
    cdef Py_ssize_t index
    cdef int roll, width = action_count(rules)
    cdef bint own_turn
    cdef Position position
    cdef float* row
    with nogil:
        for index in range(keys.shape[0]):
            row, position = &out[index, 0], core.key_position(keys[index])
            own_turn = viewer < 0 or viewer == core.key_dark_turn(keys[index])
            write_side(rules, position.me if own_turn else position.you, row)
            write_side(rules, position.you if own_turn else position.me, row + width)
            for roll in range(rules.rolls):
                row[2 * width + roll] = roll == core.key_roll(keys[index])
            row[2 * width + rules.rolls] = own_turn


def step(CompiledRules compiled, uint64_t[::1] keys, const int64_t[::1] actions):
    """Plays each action in place. Returns the index of the first illegal one, whose key is left as it was, or -1."""
    cdef const Rules* rules = &compiled.rules
    cdef Py_ssize_t index
    cdef int64_t action
    with nogil:
        for index in range(keys.shape[0]):
            action = actions[index]
            if not allows(rules, keys[index], action):
                break
            keys[index] = play(rules, keys[index], action)
        else:
            index = -1
    return index


def carry_on(
    CompiledRules compiled, uint64_t[::1] keys, int32_t[::1] plies, int32_t max_plies, uint64_t stream,
    int8_t[::1] turns, uint8_t[::1] terminated, uint8_t[::1] truncated,
):
    """Counts the ply just played, restarts the games that it ended, and rolls in all. Returns the stream."""
    cdef const Rules* rules = &compiled.rules
    cdef Py_ssize_t index
    cdef Position position
    cdef bint dark_turn, won, cut
    with nogil:
        for index in range(keys.shape[0]):
            position, dark_turn = core.key_position(keys[index]), core.key_dark_turn(keys[index])
            plies[index] += 1
            won = core.finished(position)
            cut = not won and plies[index] >= max_plies
            if won or cut:
                position, dark_turn, plies[index] = core.start(rules), False, 0
            keys[index] = core.make_key(position, dark_turn, core.throw_dice(rules, &stream))
            turns[index], terminated[index], truncated[index] = dark_turn, won, cut
    return stream


def sample(Ranker ranker not None, uint64_t stream, uint64_t[::1] out):
    """Writes unfinished positions, each as likely as any other, with a throw of the dice. Returns the stream."""
    cdef Py_ssize_t index
    cdef Position position
    cdef bint dark_turn
    with nogil:
        for index in range(out.shape[0]):
            position = random_position(&ranker.ranking, &stream)
            dark_turn = core.next_random(&stream) >> 63
            out[index] = core.make_key(position, dark_turn, core.throw_dice(ranker.ranking.rules, &stream))
    return stream


def positions_from(Ranker ranker not None, uint64_t index, uint64_t[::1] out):
    """Writes the positions that the solver numbers from `index` on, with light to roll. Returns the next number."""
    cdef Py_ssize_t filled = 0
    cdef Position position
    with nogil:
        while filled < out.shape[0]:
            position = position_at(&ranker.ranking, index)
            index += 1
            if position.me:  # Some numbers are holes.
                out[filled] = core.make_key(position, False, NO_ROLL)
                filled += 1
    return index


def look_up(Ranker ranker not None, const float[::1] table, const uint64_t[::1] keys, double[::1] out):
    """Writes the entries that a table in the solver's order has for unfinished keys."""
    cdef Py_ssize_t index
    with nogil:
        for index in range(keys.shape[0]):
            out[index] = table[index_of(&ranker.ranking, core.key_position(keys[index]))]


def assess(Searcher searcher not None, const uint64_t[::1] keys, int depth, double[::1] out):
    """Writes the mover's chance before the roll."""
    if keys.shape[0]:
        with nogil:
            searcher.assess(&keys[0], keys.shape[0], depth, &out[0])


def choose(Searcher searcher not None, const uint64_t[::1] keys, int depth, int64_t[::1] out):
    """Writes the best action for keys with rolls."""
    cdef Py_ssize_t index
    cdef uint64_t key
    cdef int source
    cdef double due = 0
    with nogil:
        for index in range(keys.shape[0]):
            if index % 1024 == 1023:  # A deep search lets Ctrl-C through by itself, but a run of shallow ones does not.
                check_interrupt(&due)
            key = keys[index]
            source = searcher.choose(core.key_position(key), core.key_dark_turn(key), core.key_roll(key), depth)
            out[index] = action_from(searcher.search.rules, source)
