import numpy as np
from numpy.typing import NDArray

from .._searcher import Searcher
from ..evaluation._judge import Judge
from ..solver._table import Table

def assess(
    searcher: Searcher, judge: Judge, keys: NDArray[np.uint64], depth: int, out: NDArray[np.float64]
) -> None: ...
def choose(searcher: Searcher, judge: Judge, keys: NDArray[np.uint64], depth: int, out: NDArray[np.int64]) -> None: ...
def look_up(table: Table, keys: NDArray[np.uint64], out: NDArray[np.float64]) -> None: ...
