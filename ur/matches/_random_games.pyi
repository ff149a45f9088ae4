import numpy as np
from numpy.typing import NDArray

from ..agents.playout import GameRunner

def play(runner: GameRunner, number: int, outcomes: NDArray[np.void]) -> None: ...
