from collections.abc import Callable, Sequence

from .._core import RuleBook
from ..state import State
from ..variant import Variant
from ._windows import Shares

class Judge:
    @property
    def book(self) -> RuleBook: ...

def for_function(variant: Variant, function: Callable[[State], float]) -> Judge: ...
def for_classic(variant: Variant, worth: Sequence[float], tempo: float, attack: float, danger: float) -> Judge: ...
def for_net(
    variant: Variant, shares: list[list[Shares]], layers: bytes, low: memoryview, high: memoryview
) -> Judge: ...
