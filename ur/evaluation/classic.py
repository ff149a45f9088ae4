"""The classic evaluator: a weighted sum of a few things that players know to matter."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from ..errors import UrError
from ..rules import Variant
from ..support.checks import one_of, real
from ..support.naming import public
from . import compiled
from .evaluator import Evaluator

MAX_WEIGHT = 100
MIDDLE = compiled.MIDDLE

# From `ur.training.fit_classic("finkel")`, and `open_middle` from that of "blitz".
_DEFAULTS = {
    "progress": 0.0351,
    "entered": 0.0619,
    "home": 0.0751,
    "middle": 0.222,
    "open_middle": -0.0363,
    "tempo": 0.0336,
    "attack": 0.0268,
    "danger": 0.0121,
}


@public()
class Classic(Evaluator):
    """The classic evaluator, with any of its weights changed. The win chance is the logistic of their sum.

    Parameters
    ----------
    **weights : float
        Any of those below, from -100 to 100. The first five count for the side about to roll, and against it where
        the opponent earns them. `attack` and `danger` use the exact odds of `hit_chance`.

        - `progress` (0.0351): for each square that a piece has run.
        - `entered` (0.0619): for each piece that has left the tray.
        - `home` (0.0751): for each piece borne off.
        - `middle` (0.222): for holding the middle rosette, where it is safe.
        - `open_middle` (-0.0363): the same, where it is not.
        - `tempo` (0.0336): for being the side to roll.
        - `attack` (0.0268): for each square of the opponent's progress, times the chance that this roll can hit it.
        - `danger` (0.0121): paid for each square of its own, times the chance that the opponent's roll could hit it.

    Examples
    --------
    >>> cautious = ur.Classic(danger=0.05)
    >>> cautious.weights["danger"]
    0.05
    >>> ur.best_move(ur.State(light=[2, 6], dark=[7], roll=1), evaluator=cautious)
    ur.Move(6, 7, capture=True)
    """

    __slots__ = ("_compiled", "_weights")

    def __init__(self, **weights: float) -> None:
        self._weights = dict(_DEFAULTS)
        self._compiled: dict[Variant, compiled.CompiledEvaluator] = {}
        for name, value in weights.items():
            weight = self._weights[one_of(name, "weight", _DEFAULTS)] = real(value, f"the weight {name}")
            if abs(weight) > MAX_WEIGHT:
                raise UrError(f"the weight {name} must be from -{MAX_WEIGHT} to {MAX_WEIGHT}, not {weight}")

    @property
    def weights(self) -> Mapping[str, float]:
        """Every weight, by name."""
        return MappingProxyType(self._weights)

    def compiled_for(self, variant: Variant) -> compiled.CompiledEvaluator:
        if variant not in self._compiled:
            self._compiled[variant] = compiled.for_classic(variant, self._weights)
        return self._compiled[variant]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Classic) and self._weights == other._weights

    def __hash__(self) -> int:
        return hash(tuple(self._weights.values()))

    def __getstate__(self) -> dict[str, float]:
        return self._weights

    def __setstate__(self, weights: dict[str, Any]) -> None:
        Classic.__init__(self, **weights)

    def __repr__(self) -> str:
        changed = (f"{name}={weight!r}" for name, weight in self._weights.items() if weight != _DEFAULTS[name])
        return f"ur.Classic({', '.join(changed)})"
