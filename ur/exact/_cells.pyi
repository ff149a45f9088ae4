import numpy as np
from numpy.typing import NDArray

from ..solver.ranking import Ranker

_Placings = NDArray[np.uint32]

def count_cells(ranker: Ranker, firsts: _Placings, seconds: _Placings) -> int: ...
def decisions(
    ranker: Ranker, firsts: _Placings, seconds: _Placings, second: bool, dark: bool, out: NDArray[np.uint64]
) -> int: ...
