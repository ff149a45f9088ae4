import numpy as np
from numpy.typing import NDArray

from ..agents.players import Player
from ..rules import Variant

_Tables = tuple[NDArray[np.float32], NDArray[np.float32]]

class LookupPlayer(Player):
    def __init__(self, variant: Variant, light: _Tables, dark: _Tables, sign: float, logits: bool) -> None: ...

class ScriptedPlayer(Player):
    def __init__(
        self, variant: Variant, sources: NDArray[np.int64] | None, chances: NDArray[np.float64] | None
    ) -> None: ...
