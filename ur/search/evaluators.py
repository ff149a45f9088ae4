"""Turns whatever a user gives as `evaluator=` into a compiled evaluator."""

import functools

from ..errors import UrError
from ..evaluation.classic import Classic
from ..evaluation.compiled import AGENT_AS_EVALUATOR, CompiledEvaluator, for_function
from ..evaluation.evaluator import Evaluator, EvaluatorLike, name_of, refuse_agent
from ..rules import Variant
from ..rules.variant import presets_holding
from ..support.checks import one_of, shown

NAMES = ("classic", "net", "perfect")

_CLASSIC = Classic()
_built_in: dict[tuple[str | None, Variant], CompiledEvaluator] = {}


def checked(evaluator: EvaluatorLike) -> EvaluatorLike:
    """`evaluator`, if it is one, with a name in its usual spelling."""
    if isinstance(evaluator, str):
        try:
            return one_of(evaluator, "evaluator", NAMES)
        except UrError as error:  # The likeliest slip is an agent's name, such as "hard".
            raise UrError(f"{error}; {AGENT_AS_EVALUATOR}") from None
    refuse_agent(evaluator)
    if isinstance(evaluator, type):
        raise UrError(f"the evaluator is the class {evaluator.__name__}: call it, and pass what that makes")
    if not (evaluator is None or callable(evaluator) or isinstance(evaluator, Evaluator)):
        raise UrError(
            f"an evaluator is {', '.join(NAMES)}, a Classic, a Net, a Solution or a function of a state, "
            f"not {shown(evaluator)}"
        )
    return evaluator


def default_name(variant: Variant) -> str:
    """The evaluator that plays `variant` when none is named. What the user has stored never changes it."""
    return "net" if presets_holding(variant) else "classic"


def kept_net(variant: Variant) -> Evaluator | None:
    """The user's stored network, if that is what "net" means under these rules."""
    if presets_holding(variant):
        return None
    from ..evaluation.kept import kept

    return kept(variant)


def how_to_train(variant: Variant) -> str:
    """The command after which "net" serves `variant`."""
    from ..solver.on_demand import found_endless

    return f"`ur train {variant} --self-play --keep`" if found_endless(variant) else f"`ur train {variant} --keep`"


def name_for(evaluator: EvaluatorLike, variant: Variant) -> str:
    """The name of what answers for `evaluator` under these rules."""
    return default_name(variant) if evaluator is None else name_of(checked(evaluator))


def resolve(evaluator: EvaluatorLike, variant: Variant) -> CompiledEvaluator:
    """What answers for `evaluator` under these rules."""
    if (evaluator is None or type(evaluator) is str) and (known := _built_in.get((evaluator, variant))):
        return known
    evaluator = checked(evaluator)
    if evaluator == "net":
        evaluator = kept_net(variant) or evaluator
    if evaluator is None or isinstance(evaluator, str):
        compiled = _named(evaluator or default_name(variant), variant)
        if not compiled.exact:  # The cached table may be deleted or replaced.
            _built_in[evaluator, variant] = compiled
        return compiled
    return evaluator.compiled_for(variant) if isinstance(evaluator, Evaluator) else for_function(variant, evaluator)


def resolve_mover(evaluator: EvaluatorLike, variant: Variant) -> CompiledEvaluator:
    """What chooses moves for `evaluator`. It is what `resolve` gives, except where "perfect" needs no table."""
    if (evaluator is None or type(evaluator) is str) and (known := _built_in.get((evaluator, variant))):
        return known  # So that a name which is known is not checked again on every move.
    if isinstance(evaluator, str) and checked(evaluator) == "perfect":
        return perfect_mover(variant) or resolve(evaluator, variant)
    return resolve(evaluator, variant)


@functools.cache
def perfect_mover(variant: Variant) -> CompiledEvaluator | None:
    """The net with the corrections that make its moves perfect, or None if none ship for these rules."""
    if not presets_holding(variant):
        return None
    from ..evaluation import corrections

    return corrections.shipped(presets_holding(variant)[0])


def _named(name: str, variant: Variant) -> CompiledEvaluator:
    if name == "perfect":
        from ..solver import cached

        return cached(variant).compiled_for(variant)
    if name == "net":
        from ..evaluation.net import shipped

        if not presets_holding(variant):
            raise UrError(
                f"no net weights ship for {variant}, and none are kept: use the classic evaluator, "
                f"or make your own with {how_to_train(variant)}"
            )
        # A position does not count the pieces that are home, so the preset's evaluator takes it as it is.
        preset = presets_holding(variant)[0]
        return shipped(preset).compiled_for(preset)
    return _CLASSIC.compiled_for(variant)
