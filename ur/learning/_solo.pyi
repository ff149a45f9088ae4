import numpy as np
from numpy.typing import NDArray

from ..agents.players import Player

NO_ACTION: int
SOLO_GAME: np.dtype[np.void]

def step(player: Player, games: NDArray[np.void], actions: NDArray[np.int64]) -> None: ...
