import enum

import numpy as np
from numpy.typing import NDArray

from .._core import CompiledRules
from ..agents.players import Player
from ..search.searcher import Searcher
from ..solver.ranking import Ranker

class Need(enum.IntEnum):
    POSITION = 0
    MOVES = 1
    DECISION = 2

def first_unfit(compiled: CompiledRules, keys: NDArray[np.uint64], need: int) -> int: ...
def describe(
    keys: NDArray[np.uint64], turns: NDArray[np.int8], rolls: NDArray[np.int8], winners: NDArray[np.int8]
) -> None: ...
def set_rolls(compiled: CompiledRules, keys: NDArray[np.uint64], rolls: NDArray[np.int64]) -> int: ...
def masks(compiled: CompiledRules, keys: NDArray[np.uint64], out: NDArray[np.bool_]) -> None: ...
def observe(compiled: CompiledRules, keys: NDArray[np.uint64], viewer: int, out: NDArray[np.float32]) -> None: ...
def step(compiled: CompiledRules, keys: NDArray[np.uint64], actions: NDArray[np.int64]) -> int: ...
def carry_on(
    compiled: CompiledRules,
    keys: NDArray[np.uint64],
    plies: NDArray[np.int32],
    max_plies: int,
    stream: int,
    turns: NDArray[np.int8],
    terminated: NDArray[np.bool_],
    truncated: NDArray[np.bool_],
) -> int: ...
def sample(ranker: Ranker, stream: int, out: NDArray[np.uint64]) -> int: ...
def assess(searcher: Searcher, keys: NDArray[np.uint64], depth: int, out: NDArray[np.float64]) -> None: ...
def choose(searcher: Searcher, keys: NDArray[np.uint64], depth: int, out: NDArray[np.int64]) -> None: ...

NO_ACTION: int
SOLO_GAME: np.dtype[np.void]

def open_solo(player: Player, games: NDArray[np.void], indices: NDArray[np.int64]) -> None: ...
def step_solo(player: Player, games: NDArray[np.void], actions: NDArray[np.int64]) -> None: ...
