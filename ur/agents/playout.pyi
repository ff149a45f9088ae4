import enum
from typing import final

import numpy as np
from numpy.typing import NDArray

from ..search.searcher import Searcher
from ..solver.table import Table
from .players import Player

GAME_TOTALS: np.dtype[np.void]
LOGGED_PLY: np.dtype[np.void]

class Logging(enum.IntEnum):
    NOTHING = 0
    DECISIONS = 1
    EVERY_PLY = 2

@final
class GameRunner:
    max_logged: int
    net: Searcher
    net_games: int
    def __init__(
        self,
        first: Player,
        second: Player,
        table: Table | None,
        seed: int,
        salts: tuple[int, int],
        max_plies: int,
        starts: NDArray[np.uint64],
        logging: Logging,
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
    def plies(self) -> NDArray[np.void]: ...
