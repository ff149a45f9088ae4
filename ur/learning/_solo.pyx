"""A learner's games against a compiled player, for the Gymnasium environments. Callers check every argument.

Both sides throw from one stream of dice, as with a `Dice`, so these are not the games that `GameRunner` would play.
"""

from libc.stdint cimport int64_t, uint8_t, uint64_t

from .._core cimport (
    NO_ROLL, Position, Squares, finished, key_dark_turn, key_position, key_roll, movable, swapped_if, throw_dice,
)
from ..agents.draws cimport uniform
from ..agents.players cimport NO_ANSWER, Player
from ..support.interrupt cimport check_interrupt
from ._numbering cimport action_from, allows, play, with_roll

import numpy as np

cpdef enum:
    NO_ACTION = -1

# One game, with the result of its last step. Pickles of the environments hold these fields.
cdef packed struct SoloGame:
    uint64_t key
    uint64_t dice
    uint64_t stream  # for the player's random choices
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


def step(Player player not None, SoloGame[::1] games, const int64_t[::1] actions):
    """Plays each action but NO_ACTION, then brings every game to the learner's turn. An illegal action loses."""
    cdef Py_ssize_t index
    cdef SoloGame* game
    cdef Position position
    cdef double due = 0
    with nogil:
        for index in range(games.shape[0]):
            game = &games[index]
            # The player's opening moves may have ended the game before the learner's first action.
            if actions[index] != NO_ACTION and game.plies_left and not game.idle:
                game.illegal = not allows(player.rules, game.key, actions[index])
                if not game.illegal:
                    game.key, game.plies_left = play(player.rules, game.key, actions[index]), game.plies_left - 1
            reply(player, game, NO_ANSWER)
            if index % 64 == 63:
                check_interrupt(&due)
    if player.policy is not None:
        reply_in_step(player, games)
    for index in range(games.shape[0]):
        if actions[index] != NO_ACTION:
            game = &games[index]
            position = key_position(game.key)
            game.terminated = game.illegal or finished(position)
            game.truncated = not (game.plies_left or game.terminated)
            if game.terminated:
                game.reward = 1 if swapped_if(position, key_dark_turn(game.key) != game.dark).me == 0 else -1


cdef int reply(Player player, SoloGame* game, int answer) except -1 nogil:
    # Rolls, and lets `player` move until it is the learner's turn or the game is over. Returns True if it stopped
    # sooner, at a choice for a batched policy. The next call resumes, with the source square of that move as `answer`.
    cdef uint64_t dice = game.dice  # The field is unaligned, so no pointer may refer to it.
    cdef bint pending = False
    cdef Squares legal
    cdef int source
    player.stream, game.idle = game.stream, True
    while not finished(key_position(game.key)):
        if key_roll(game.key) == NO_ROLL:
            game.key = with_roll(game.key, throw_dice(player.rules, &dice))
        game.idle = key_dark_turn(game.key) != game.dark
        if not (game.idle and game.plies_left):
            break
        legal = movable(player.rules, key_position(game.key), key_roll(game.key))
        if player.policy is None or not legal & (legal - 1):
            source = player.choose(key_position(game.key), key_dark_turn(game.key), key_roll(game.key))
        elif answer != NO_ANSWER:
            source, answer = answer, NO_ANSWER
        else:
            pending = True
            break
        game.key, game.plies_left = play(player.rules, game.key, action_from(player.rules, source)), game.plies_left - 1
    game.dice, game.stream = dice, player.stream
    return pending


cdef int reply_in_step(Player player, SoloGame[::1] games) except -1:
    # Asks the batched policy for its move in all the pending games at once, until none is left.
    cdef int64_t[::1] pending = np.empty(games.shape[0], np.int64)
    cdef uint64_t[::1] keys = np.empty(games.shape[0], np.uint64)
    cdef double[::1] draws = np.empty(games.shape[0])
    cdef int64_t[::1] answers = np.full(games.shape[0], NO_ANSWER, np.int64)
    cdef Py_ssize_t at, left
    cdef SoloGame* game
    for at in range(games.shape[0]):
        pending[at] = at
    while True:
        left = 0
        for at in range(answers.shape[0]):
            game = &games[pending[at]]
            if reply(player, game, answers[at]):
                pending[left], keys[left], draws[left] = pending[at], game.key, uniform(&player.stream)
                game.stream, left = player.stream, left + 1
        if not left:
            return 0
        answers = player.policy(keys.base[:left], draws.base[:left])
