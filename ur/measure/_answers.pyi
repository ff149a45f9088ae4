import numpy as np
from numpy.typing import NDArray

from ..agents.players import Player
from ..solver.table import Table

def decide(player: Player, seed: int, number: int, keys: NDArray[np.uint64]) -> NDArray[np.int64]: ...
def fill_losses(
    table: Table, keys: NDArray[np.uint64], sources: NDArray[np.int64], losses: NDArray[np.float64]
) -> None: ...
