"""Where the figures of a review or a lesson come from: the solution, or a search."""

import os
from typing import SupportsIndex

from ..evaluation import corrections
from ..evaluation.choice import Choice
from ..evaluation.evaluator import EvaluatorLike
from ..rules import Side, State, Variant
from ..rules.variant import presets_holding
from ..search import engine, evaluators, judging, nodes
from ..solver.on_demand import Progress, Wait

_BULK_DEPTH = 3  # For reports on many thousands of positions.


class Judge:
    """Weighs positions under one variant with `evaluator` at `depth`.

    With neither, `judging.for_study` chooses, and may solve for as long as `wait`. A depth alone asks for a search, by
    a kept net if there is one. `usual_depth` serves where no depth is given.
    """

    def __init__(
        self,
        variant: Variant,
        evaluator: EvaluatorLike = None,
        depth: SupportsIndex | None = None,
        wait: Wait = Wait.MOMENT,
        usual_depth: int = engine.DEFAULT_DEPTH,
        progress: Progress | None = None,
    ) -> None:
        evaluator = evaluators.checked(evaluator)
        self._defers = depth is None and evaluator in (None, "perfect") and _perfect_moves_at_hand(variant)
        if evaluator is None:
            evaluator = judging.for_study(variant, wait, progress) if depth is None else evaluators.kept_net(variant)
        self._evaluator = evaluator
        self._depth, _ = engine.limits(usual_depth if depth is None else depth, None)
        exact = evaluators.resolve(evaluator, variant).exact
        self.name = "perfect" if exact else evaluators.name_for(evaluator, variant)
        self.depth = None if exact else self._depth
        self.method = method_in_words(self.name, self.depth)

    def analyse(self, state: State) -> list[Choice]:
        """Every legal move, best first.

        An estimate or a rounded table may put another move a hair above the perfect one. Unless the caller has named
        what is to judge, the perfect move then comes first, with as high a chance.
        """
        choices = engine.analyse(state, self._depth, evaluator=self._evaluator)
        if self._defers and (perfect := engine.perfect_move(state)) != choices[0].move:
            return [Choice(perfect, choices[0].win_chance), *(choice for choice in choices if choice.move != perfect)]
        return choices

    def win_chance(self, state: State, side: Side | None = None) -> float:
        """The chance of `side`, or of the side whose turn it is."""
        return engine.win_chance(state, self._depth, evaluator=self._evaluator, side=side)

    def tree(self, state: State) -> nodes.Node:
        """What lies behind `analyse`. The solution's is as deep as a reason looks."""
        return nodes.tree(state, self.depth or 3, self._evaluator)


def _perfect_moves_at_hand(variant: Variant) -> bool:
    """The site has a preset's corrections only once someone has played Perfect, and should not fetch them for this."""
    return any(os.path.exists(corrections.shipped_path(preset)) for preset in presets_holding(variant)[:1])


def bulk_judge(variant: Variant, evaluator: EvaluatorLike, depth: SupportsIndex | None) -> Judge:
    """A judge for many games, whose usual search is shallow."""
    return Judge(variant, evaluator, depth, usual_depth=_BULK_DEPTH)


def method_in_words(evaluator: str, depth: int | None) -> str:
    """Says whether figures are exact. A `depth` of None means the solution."""
    return "perfect play (exact)" if depth is None else f"{evaluator} at depth {depth} (estimates)"
