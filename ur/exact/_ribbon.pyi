import numpy as np
from numpy.typing import NDArray

def ribbon_for(equations: NDArray[np.uint64]) -> bytes: ...
