"""Turns whatever a user gives as `evaluator=` into something that can answer."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from ._checks import one_of, shown
from .errors import UrError
from .evaluation._compilable import Compilable
from .evaluation._judge import Judge, for_function
from .evaluation.classic import Classic
from .state import State
from .variant import Variant

if TYPE_CHECKING:
    from .evaluation.net import Net
    from .solver import Solution

Evaluator: TypeAlias = "str | Classic | Net | Solution | Callable[[State], float] | None"

NAMES = ("classic", "net", "perfect")

_CLASSIC = Classic()
_built_in: dict[tuple[str | None, Variant], Judge] = {}


def checked(evaluator: Evaluator) -> Evaluator:
    """`evaluator`, if it is one, with a name in its usual spelling."""
    if isinstance(evaluator, str):
        return one_of(evaluator, "evaluator", NAMES)
    if isinstance(evaluator, type):
        raise UrError(f"the evaluator is the class {evaluator.__name__}: call it, and pass what that makes")
    if not (evaluator is None or callable(evaluator) or isinstance(evaluator, Compilable) or _is_solution(evaluator)):
        raise UrError(
            f"an evaluator is {', '.join(NAMES)}, a Classic, a Net, a Solution or a function of a state, "
            f"not {shown(evaluator)}"
        )
    return evaluator


def _is_solution(evaluator: object) -> bool:
    from .solver import Solution

    return isinstance(evaluator, Solution)


def default_name(variant: Variant) -> str:
    """The evaluator that plays `variant` when none is named."""
    return "net" if variant in Variant.presets() else "classic"


def resolve(evaluator: Evaluator, variant: Variant) -> "Judge | Solution":
    """What answers for `evaluator` under these rules: a judge to search with, or a solution to look up."""
    if evaluator is None or type(evaluator) is str:
        judge = _built_in.get((evaluator, variant))
        if judge is not None:
            return judge
    evaluator = checked(evaluator)
    if evaluator == "perfect":
        from .solver import cached

        return cached(variant)
    if evaluator is None or isinstance(evaluator, str):
        judge = _built_in[evaluator, variant] = _named(evaluator or default_name(variant), variant)._judge(variant)
        return judge
    if isinstance(evaluator, Compilable):
        return evaluator._judge(variant)
    return for_function(variant, evaluator) if callable(evaluator) else evaluator


def _named(name: str, variant: Variant) -> Compilable:
    if name == "classic":
        return _CLASSIC
    from .evaluation.net import shipped

    return shipped(variant)
