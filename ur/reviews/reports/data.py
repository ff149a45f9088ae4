"""A review as plain data, for JSON."""

from typing import Any

from ...rules import Side
from ..figures import CUT_OFFS, ReviewedPly, ReviewFigures
from . import words

VERSION = 1


def as_dict(review: ReviewFigures) -> dict[str, Any]:
    """As `Review.as_dict`."""
    game = review.game
    return {
        "version": VERSION,
        "variant": game.variant.name,
        "start": game.start.notation(),
        "end": game.state.notation(),
        "result": game.result,
        "winner": game.winner and str(game.winner),
        "evaluator": review.evaluator,
        "depth": review.depth,
        "method": review.method,
        "cut_offs": dict(CUT_OFFS),
        "start_chance": review.start_chance,
        "end_chance": review.end_chance,
        "story": words.story(review),
        "sides": {str(side): _side(review, side) for side in Side},
        "turning_points": [
            {**point._asdict(), "ply": point.ply.number, "text": words.turning_point(game, point)}
            for point in review.turning_points
        ],
        "plies": [{**_ply(ply), "moves": [choice.as_dict() for choice in ply.choices]} for ply in review.plies],
    }


def rows(review: ReviewFigures) -> list[dict[str, Any]]:
    """As `Review.rows`."""
    return [{**_ply(ply), "name": review.game.name(ply.side)} for ply in review.plies]


def _side(review: ReviewFigures, side: Side) -> dict[str, Any]:
    totals = review.sides[side]
    lists = {"rolls": list(totals.rolls), "expected_rolls": list(totals.expected_rolls)}
    return {"name": review.game.name(side), **totals._asdict(), **lists}


def _ply(ply: ReviewedPly) -> dict[str, Any]:
    return {
        "ply": ply.number,
        "side": str(ply.side),
        "position": ply.state.notation(),
        "roll": ply.state.roll,
        **ply.move.as_dict(),
        "best": str(ply.best),
        "forced": ply.forced,
        "before_roll": ply.before_roll,
        "after_roll": ply.after_roll,
        "win_chance": ply.win_chance,
        "light_chance": ply._for_light(ply.win_chance),
        "luck": ply.luck,
        "loss": ply.loss,
        "verdict": ply.verdict,
        "theme": ply.theme,
        "reason": ply.reason,
    }
