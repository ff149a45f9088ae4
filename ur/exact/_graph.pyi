from typing import final

import numpy as np
from numpy.typing import NDArray

from ..agents.players import Player
from ..solver.ranking import Ranker
from ..solver.table import Table

NODE_BYTES: int
EDGE_BYTES: int

@final
class Graph:
    def __init__(
        self, ranker: Ranker, cells: int, offset: int, solved: Table | None, first_dark: bool, responding: bool
    ) -> None: ...
    def clear(self) -> None: ...
    def add(self, firsts: NDArray[np.uint32], seconds: NDArray[np.uint32], players: list[Player | None]) -> None: ...
