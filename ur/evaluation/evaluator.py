"""The interface that every evaluator has."""

from collections.abc import Callable
from typing import TypeAlias

from ..rules import State, Variant
from ..support.naming import public
from .compiled import CompiledEvaluator


@public()
class Evaluator:
    """What gives a position its win chance: a `Classic`, a `Net` or a `Solution`."""

    __slots__ = ()

    def _compiled_for(self, variant: Variant) -> CompiledEvaluator:
        """This evaluator made ready for `variant`, or a UrError if it is for other rules."""
        raise NotImplementedError


EvaluatorLike: TypeAlias = str | Evaluator | Callable[[State], float] | None
"""What `evaluator=` takes: a name, an evaluator, a function of a state before its roll, or None for the default."""
