import numpy as np
from numpy.typing import NDArray

from ..evaluation.compiled import CompiledEvaluator
from ..solver.ranking import Ranker

_Placings = NDArray[np.uint32]

def count_cells(ranker: Ranker, firsts: _Placings, seconds: _Placings) -> int: ...
def positions(
    ranker: Ranker, firsts: _Placings, seconds: _Placings
) -> tuple[NDArray[np.uint32], NDArray[np.uint64]]: ...
def scores(evaluator: CompiledEvaluator, keys: NDArray[np.uint64]) -> NDArray[np.float32]: ...
def decisions(
    ranker: Ranker, firsts: _Placings, seconds: _Placings, second: bool, dark: bool, out: NDArray[np.uint64]
) -> int: ...
