import numpy as np
from numpy.typing import NDArray

from ..search.searcher import Searcher
from ..solver.ranking import Ranker
from ..solver.table import Table

_Placings = NDArray[np.uint32]
_Values = NDArray[np.float32]

def evaluate(ranker: Ranker, searcher: Searcher, movers: _Placings, others: _Placings, logits: _Values) -> None: ...
def deepen(
    ranker: Ranker,
    movers: _Placings,
    others: _Placings,
    dark: int,
    own: _Values,
    other_colour: _Values,
    logits: bool,
    deeper: _Values | None,
    visits: _Values | None,
    solved: Table | None,
) -> tuple[float, float, float, float, int]: ...
