from collections.abc import Callable, Sequence

from .._core import CompiledRules
from ..rules import State, Variant
from .windows import Shares

class CompiledEvaluator:
    @property
    def compiled(self) -> CompiledRules: ...
    @property
    def exact(self) -> bool: ...

def for_function(variant: Variant, function: Callable[[State], float]) -> CompiledEvaluator: ...
def for_classic(
    variant: Variant, worth: Sequence[float], tempo: float, attack: float, danger: float
) -> CompiledEvaluator: ...
def for_net(
    variant: Variant, version: int, shares: list[list[Shares]], heads: bytes, low: bytes, high: bytes
) -> CompiledEvaluator: ...
