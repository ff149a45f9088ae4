"""Turns whatever a user gives as `evaluator=` into a compiled evaluator."""

from ..errors import UrError
from ..evaluation.classic import Classic
from ..evaluation.compiled import CompiledEvaluator, for_function
from ..evaluation.evaluator import Evaluator, EvaluatorLike
from ..rules import Variant
from ..support.checks import one_of, shown

NAMES = ("classic", "net", "perfect")

_CLASSIC = Classic()
_built_in: dict[tuple[str | None, Variant], CompiledEvaluator] = {}


def checked(evaluator: EvaluatorLike) -> EvaluatorLike:
    """`evaluator`, if it is one, with a name in its usual spelling."""
    if isinstance(evaluator, str):
        return one_of(evaluator, "evaluator", NAMES)
    if isinstance(evaluator, type):
        raise UrError(f"the evaluator is the class {evaluator.__name__}: call it, and pass what that makes")
    if not (evaluator is None or callable(evaluator) or isinstance(evaluator, Evaluator)):
        raise UrError(
            f"an evaluator is {', '.join(NAMES)}, a Classic, a Net, a Solution or a function of a state, "
            f"not {shown(evaluator)}"
        )
    return evaluator


def default_name(variant: Variant) -> str:
    """The evaluator that plays `variant` when none is named."""
    return "net" if variant in Variant.presets() else "classic"


def name_of(thing: object) -> str:
    """What a report calls an evaluator or a user's function."""
    if thing is None or isinstance(thing, str):
        return thing or "default"
    return str(getattr(thing, "__name__", type(thing).__name__))


def name_for(evaluator: EvaluatorLike, variant: Variant) -> str:
    """The name of what answers for `evaluator` under these rules."""
    return default_name(variant) if evaluator is None else name_of(checked(evaluator))


def resolve(evaluator: EvaluatorLike, variant: Variant) -> CompiledEvaluator:
    """What answers for `evaluator` under these rules."""
    if (evaluator is None or type(evaluator) is str) and (known := _built_in.get((evaluator, variant))):
        return known
    evaluator = checked(evaluator)
    if evaluator is None or isinstance(evaluator, str):
        compiled = _named(evaluator or default_name(variant), variant)._compiled_for(variant)
        if not compiled.exact:  # The cached table may be deleted or replaced.
            _built_in[evaluator, variant] = compiled
        return compiled
    return evaluator._compiled_for(variant) if isinstance(evaluator, Evaluator) else for_function(variant, evaluator)


def _named(name: str, variant: Variant) -> Evaluator:
    if name == "perfect":
        from ..solver import cached

        return cached(variant)
    if name == "net":
        from ..evaluation.net import shipped

        return shipped(variant)
    return _CLASSIC
