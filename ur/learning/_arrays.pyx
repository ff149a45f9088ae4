"""Rules and search over arrays of keys. Callers pass keys that `first_unfit` accepts, and arrays of matching sizes."""

from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from .. cimport _core as core
from .._core cimport NO_ROLL, ROLLS, CompiledRules, Pieces, Position, Rules, Squares, Step
from ..agents.players cimport Player
from ..search.searcher cimport Searcher
from ..solver.ranking cimport Ranker
from ..solver.table cimport random_position
from ..support.interrupt cimport check_interrupt
from ._numbering cimport action_count, action_from, legal_actions

import numpy as np

cpdef enum Need:
    POSITION  # any valid key
    MOVES     # one whose legal moves are known: it has its roll, or the game is over
    DECISION  # one with a roll

cpdef enum:
    NO_ACTION = -1

# A learner's game against a player, with what its last step came to.
cdef packed struct SoloGame:
    uint64_t key
    uint64_t dice
    uint64_t stream  # the player's
    int64_t plies_left
    double reward
    uint8_t dark  # the learner's side
    uint8_t idle  # the learner is not to move
    uint8_t illegal
    uint8_t terminated
    uint8_t truncated

SOLO_GAME = np.dtype(
    [("key", "u8"), ("dice", "u8"), ("stream", "u8"), ("plies_left", "i8"), ("reward", "f8")]
    + [(name, "?") for name in ("dark", "idle", "illegal", "terminated", "truncated")]
)

# Bits spread out, to write several entries of a mask or an observation at a time.
cdef uint8_t BYTES[256][8]
cdef float FLOATS[16][4]
cdef int _bits, _place
for _bits in range(256):
    for _place in range(8):
        BYTES[_bits][_place] = (_bits >> _place) & 1
        FLOATS[_bits & 15][_place & 3] = (_bits >> (_place & 3)) & 1


cdef inline bint allows(const Rules* rules, uint64_t key, int64_t action) noexcept nogil:
    if not 0 <= action < action_count(rules):
        return False
    return (legal_actions(rules, core.key_position(key), core.key_roll(key)) >> action) & 1


cdef inline uint64_t play(const Rules* rules, uint64_t key, int action) noexcept nogil:
    cdef Step made = Step(core.key_position(key), False, False)
    if action <= rules.length:
        made = core.step(rules, made.after, action, core.key_roll(key))
    return core.make_key(core.to_roll(made), core.key_dark_turn(key) ^ (not made.again), NO_ROLL)


cdef inline uint64_t with_roll(uint64_t key, int roll) noexcept nogil:
    return core.make_key(core.key_position(key), core.key_dark_turn(key), roll)


cdef inline void write_mask(Squares actions, int width, uint8_t* out) noexcept nogil:
    # Every path has more than eight actions; the last eight may overlap those before them.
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


cdef int reply(Player player, SoloGame* game) except -1 nogil:
    # Rolls, and lets `player` play until it is the learner's turn or the game is over.
    cdef uint64_t dice = game.dice, key = game.key
    cdef int source
    player.stream, game.idle = game.stream, True
    while not core.finished(core.key_position(key)):
        if core.key_roll(key) == NO_ROLL:
            key = with_roll(key, core.throw_dice(player.rules, &dice))
        game.idle = core.key_dark_turn(key) != game.dark
        if not (game.idle and game.plies_left):
            break
        source = player.choose(core.key_position(key), core.key_dark_turn(key), core.key_roll(key))
        key, game.plies_left = play(player.rules, key, action_from(player.rules, source)), game.plies_left - 1
    game.key, game.dice, game.stream = key, dice, player.stream
    return 0


def open_solo(Player player not None, SoloGame[::1] games, const int64_t[::1] indices):
    """Brings the games at `indices` to the learner's first turn."""
    cdef Py_ssize_t at
    with nogil:
        for at in range(indices.shape[0]):
            reply(player, &games[indices[at]])


def step_solo(Player player not None, SoloGame[::1] games, const int64_t[::1] actions):
    """Plays each action but NO_ACTION, and the replies to it. An illegal one loses the game."""
    cdef Py_ssize_t index
    cdef SoloGame* game
    cdef Position position
    cdef double due = 0
    with nogil:
        for index in range(games.shape[0]):
            game = &games[index]
            if actions[index] == NO_ACTION:
                continue
            if game.plies_left and not game.idle:  # The player's opening may have ended the game.
                game.illegal = not allows(player.rules, game.key, actions[index])
                if not game.illegal:
                    game.key, game.plies_left = play(player.rules, game.key, actions[index]), game.plies_left - 1
                    reply(player, game)
            position = core.key_position(game.key)
            game.terminated = game.illegal or core.finished(position)
            game.truncated = not (game.plies_left or game.terminated)
            if game.terminated:
                game.reward = 1 if core.swapped_if(position, core.key_dark_turn(game.key) != game.dark).me == 0 else -1
            if index % 64 == 63:
                check_interrupt(&due)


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
