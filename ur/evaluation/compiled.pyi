from collections.abc import Callable, Sequence
from typing import Any

from .._core import CompiledRules
from ..errors import UrError
from ..rules import State, Variant
from .windows import Shares

JUDGING_DEPTHS: tuple[int, ...]
AGENT_AS_EVALUATOR: str

class CompiledEvaluator:
    @property
    def batched(self) -> bool: ...
    @property
    def calls_python(self) -> bool: ...
    @property
    def compiled(self) -> CompiledRules: ...
    @property
    def exact(self) -> bool: ...

def not_a_chance(answer: object, state: State) -> UrError: ...
def for_function(variant: Variant, function: Callable[[Any], object], batched: bool = False) -> CompiledEvaluator: ...
def for_classic(
    variant: Variant, worth: Sequence[float], tempo: float, attack: float, danger: float
) -> CompiledEvaluator: ...
def for_net(
    variant: Variant,
    version: int,
    shares: list[list[Shares]],
    heads: bytes,
    low: bytes,
    high: bytes,
    proven_depth: int = 0,
    margins: bytes = b"",
) -> CompiledEvaluator: ...
def exported(variant: Variant, evaluator: CompiledEvaluator) -> dict[str, int | bytes]: ...
