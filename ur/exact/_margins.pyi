import numpy as np
from numpy.typing import NDArray

from ..evaluation.compiled import CompiledEvaluator
from ..solver.ranking import Ranker

def widen(
    ranker: Ranker,
    net: CompiledEvaluator,
    movers: NDArray[np.uint32],
    others: NDArray[np.uint32],
    deep: NDArray[np.float32],
    shallow: dict[int, NDArray[np.float32]],
    codes: NDArray[np.uint8],
) -> None: ...
