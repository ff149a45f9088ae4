"""The interface that every evaluator has.

The package asks an `Evaluator` for one thing: `compiled_for(variant)`. Everything else it asks of the result, a
`CompiledEvaluator`: whether it is `exact`, `calls_python` or is `batched`. `search.evaluators.resolve` gives one for
anything that `evaluator=` takes. Members whose docstrings say `:meta private:` are for the package, not for its users.
"""

from collections.abc import Callable
from typing import TypeAlias

from ..errors import UrError
from ..rules import State, Variant
from ..support.naming import public
from .compiled import AGENT_AS_EVALUATOR, CompiledEvaluator


@public()
class Evaluator:
    """What gives a position its win chance: a `Classic`, a `Net`, a `Solution`, or what `batched_evaluator` makes.

    It is for annotations and `isinstance`, not for subclassing. A plain function serves as an evaluator of your own.
    """

    __slots__ = ()

    def compiled_for(self, variant: Variant) -> CompiledEvaluator:
        """Return this evaluator made ready for `variant`, or raise a UrError if it is for other rules.

        :meta private:
        """
        raise NotImplementedError


EvaluatorLike: TypeAlias = str | Evaluator | Callable[[State], float] | None
"""What `evaluator=` takes: a name, an evaluator, a function of a state before its roll, or None for the default."""


def name_of(thing: object) -> str:
    """What a report calls an evaluator or a user's function."""
    if thing is None or isinstance(thing, str):
        return thing or "default"
    return str(getattr(thing, "__name__", type(thing).__name__))


def refuse_agent(given: object) -> None:
    """Raises a UrError if `given`, which is meant as an evaluator, is an `Agent`."""
    if hasattr(given, "chooses_at_random"):
        raise UrError(f"{given} is an agent: {AGENT_AS_EVALUATOR}")
