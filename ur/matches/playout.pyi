from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from ..agents.players import Player
from ..solver.table import Table

GAME_TOTALS: np.dtype[np.void]
LOGGED_PLY: np.dtype[np.void]

class RandomLoop: ...

class GameRunner:
    def __init__(
        self,
        first: Player,
        second: Player,
        table: Table | None,
        seed: int,
        salts: tuple[int, int],
        max_plies: int,
        starts: NDArray[np.uint64],
        logs: bool,
    ) -> None: ...
    @property
    def played(self) -> int: ...
    @property
    def culprit(self) -> int: ...
    @property
    def number(self) -> int: ...
    @property
    def key(self) -> int: ...
    def play(self, number: int, outcomes: NDArray[np.void]) -> None: ...
    def play_in_step(
        self,
        number: int,
        outcomes: NDArray[np.void],
        policies: Sequence[Callable[[NDArray[np.uint64]], NDArray[np.int64]] | None],
    ) -> None: ...
    def plies(self) -> NDArray[np.void]: ...

def self_play(
    player: Player, seed: int, max_plies: int, choices_only: bool, keys: NDArray[np.uint64], games: NDArray[np.int64]
) -> bool: ...
def decide(player: Player, seed: int, number: int, keys: NDArray[np.uint64], sources: NDArray[np.int64]) -> None: ...
def fill_losses(
    table: Table, keys: NDArray[np.uint64], sources: NDArray[np.int64], losses: NDArray[np.float64]
) -> None: ...
