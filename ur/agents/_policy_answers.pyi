import numpy as np
from numpy.typing import NDArray

from .._core import CompiledRules

def first_illegal(compiled: CompiledRules, keys: NDArray[np.uint64], sources: NDArray[np.int64]) -> int: ...
def gather_chances(
    compiled: CompiledRules, keys: NDArray[np.uint64], rows: NDArray[np.float64], chances: NDArray[np.float64]
) -> int: ...
def draw_moves(
    compiled: CompiledRules,
    keys: NDArray[np.uint64],
    chances: NDArray[np.float64],
    draws: NDArray[np.float64],
    sources: NDArray[np.int64],
) -> None: ...
