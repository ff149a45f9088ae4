import numpy as np
from numpy.typing import NDArray

from ._graph import Graph

def pull(graph: Graph, values: NDArray[np.float32], boost: float) -> float: ...
