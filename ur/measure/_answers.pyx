"""A player's moves at a list of decisions, and their losses. Callers check every argument."""

from libc.stdint cimport int64_t, uint64_t

from .._core cimport key_dark_turn, key_position, key_roll
from ..agents.draws cimport uniform
from ..agents.players cimport Player
from ..agents.playout cimport substream
from ..agents.scoring cimport MAX_SCORED, MoveScore, score_moves
from ..solver.table cimport Table

import numpy as np


def decide(Player player not None, uint64_t seed, uint64_t number, const uint64_t[::1] keys):
    """The source square of the player's move at each of `keys`.

    Decisions are numbered from `number` on. A random choice depends on the seed and the decision's number alone.
    """
    cdef Py_ssize_t index
    cdef uint64_t key
    cdef bint batched = player.policy is not None
    cdef int64_t[::1] sources = np.zeros(keys.shape[0], np.int64)
    cdef double[::1] draws = np.empty(keys.shape[0])
    with nogil:
        for index in range(keys.shape[0]):
            if player.halted:
                break
            key, player.stream = keys[index], substream(seed, number + index, 3)
            if batched:
                draws[index] = uniform(&player.stream)
            else:
                sources[index] = player.choose(key_position(key), key_dark_turn(key), key_roll(key))
    return player.policy(np.asarray(keys), draws.base) if batched and not player.halted else sources.base


def fill_losses(Table table not None, const uint64_t[::1] keys, const int64_t[::1] sources, double[::1] losses):
    """Fills `losses` with those of the legal moves from `sources`."""
    cdef MoveScore scores[MAX_SCORED]
    cdef Py_ssize_t index, total
    with nogil:
        for index in range(keys.shape[0]):
            if index % MAX_SCORED == 0:
                total = min(keys.shape[0] - index, MAX_SCORED)
                score_moves(&table.lookup, &keys[index], &sources[index], total, scores)
            losses[index] = scores[index % MAX_SCORED].loss
    table.check()
