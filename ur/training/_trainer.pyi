import numpy as np
from numpy.typing import NDArray

from ..evaluation.windows import Shares
from ._examples import Examples

BATCH: int

class Trainer:
    def __init__(
        self,
        examples: Examples,
        shares: list[list[Shares]],
        rows: NDArray[np.float32],
        recent: NDArray[np.float32],
        stream: int,
    ) -> None: ...
    def dense_weights(self) -> bytes: ...
    def run(self, batches: int, pace: float) -> None: ...
