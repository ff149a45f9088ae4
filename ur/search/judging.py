"""Who judges: what values a position when the caller names no evaluator.

    Rules                        `best_move`  `for_play`, `for_puzzles`  `for_study`
    A net ships                  the net      the net                    a solution at hand, else the net
    No net; solved in seconds    classic      the solution               a solution at hand, a kept net, classic
    Larger, endless, or no room  classic      a cached solution, else a kept net, else classic

A solution is at hand if it is cached, or if the caller will wait for its solve. Opponents and puzzles go by the rules
alone, except in the last row, so that a seed repeats on any machine. None stands for the evaluator of `best_move`.
"""

from ..errors import UrError
from ..evaluation.evaluator import Evaluator
from ..evaluation.net import Net
from ..rules import Variant
from ..rules.variant import presets_holding
from ..solver import on_demand
from ..solver.on_demand import Progress, Wait
from .evaluators import how_to_train, kept_net


def for_study(variant: Variant, wait: Wait = Wait.MOMENT, progress: Progress | None = None) -> Evaluator | None:
    """The judge of reviews, hints, explanations and habits. A review waits `Wait.SECONDS`, and the rest a moment."""
    return on_demand.at_hand(variant, wait, progress) or kept_net(variant)


def for_play(variant: Variant) -> Evaluator | None:
    """The judge of `expert` and the levels."""
    return None if presets_holding(variant) else for_study(variant, Wait.SECONDS)


def for_puzzles(variant: Variant) -> Evaluator | None:
    """As `for_play`, but it refuses `classic` and a net from self-play, whose answers are wrong too often."""
    judge = for_play(variant)
    if (judge is None and not presets_holding(variant)) or (isinstance(judge, Net) and judge._from_self_play):
        raise UrError(f"puzzles need the solution, or a net that learned from it: {how_to_solve(variant)}")
    return judge


def caveat(variant: Variant, judge: Evaluator | None) -> str | None:
    """Says what `for_play` gave, if that depends on what the user has stored. It may be weak, and seeds may differ."""
    if presets_holding(variant):
        return None
    start = f"Under {variant}, expert and the levels"
    if judge is None:
        return (
            f"{start} have only classic, so expert plays as hard does. Perfect play needs the solution: "
            f"{how_to_solve(variant)}. A net from {how_to_train(variant)} also serves."
        )
    if isinstance(judge, Net):
        return f"{start} play by the net that you kept."
    return f"{start} play by the cached solution." if on_demand.wait_for(variant) is Wait.MINUTES else None


def how_to_solve(variant: Variant) -> str:
    """What to run for a solution, or why there is none."""
    if on_demand.found_endless(variant):
        return "these rules have no solution, since a game may never end"
    return f"run `ur solve {variant}` first"
