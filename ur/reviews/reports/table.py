"""A review as text for a terminal, and as tables for a notebook."""

import textwrap
from collections.abc import Callable, Iterator

from ...display.notebook import Block
from ...display.tables import text_lines
from ...rules import DARK, LIGHT
from ...support.text import plural
from ..figures import ReviewFigures
from . import words

Paint = Callable[[str, str], str]
"""Takes text and its role (`heading` or a verdict), and may colour it."""

_WIDTH = 79
_PLY_COLUMNS = "ply", "side", "roll", "luck", "move", "loss", "best", "light wins"


def table(review: ReviewFigures, *, every_ply: bool = True, paint: Paint = lambda text, role: text) -> str:
    """The plies, the mistakes, the turning points, and last, where a terminal leaves them in sight, the totals."""
    title, *opening = _opening(review)
    sections = [
        [paint(title, "heading"), *opening],
        list(_plies(review, paint)) if every_ply and review.plies else [],
        [paint("Mistakes", "heading"), *(list(_mistakes(review, paint)) or ["None."])],
        [paint("Turning points", "heading"), *_turning_points(review)] if review.turning_points else [],
        list(_totals(review, paint)),
        [textwrap.fill(words.story(review), _WIDTH)],
    ]
    return "\n\n".join("\n".join(section) for section in sections if section)


def for_notebook(review: ReviewFigures) -> list[Block]:
    """The totals and the mistakes."""
    blocks: list[Block] = ["\n".join(_opening(review)), [("", "light", "dark"), *words.summary_rows(review)]]
    mistakes = [[*words.ply_cells(ply), ply.verdict or "", ply.reason or ""] for ply in review.mistakes]
    blocks.append([(*_PLY_COLUMNS, "verdict", "reason"), *mistakes] if mistakes else "No mistakes.")
    return [*blocks, words.story(review)]


def _opening(review: ReviewFigures) -> list[str]:
    game = review.game
    lines = [
        f"{words.player(game, LIGHT)} v {words.player(game, DARK)}",
        f"{words.outcome(game)} after {plural(len(review.plies), 'ply', 'plies')} of {game.variant}.",
        f"Reviewed by {review.method}. Luck and loss are in points of win chance.",
    ]
    return [*lines, review.advice] if review.advice else lines


def _plies(review: ReviewFigures, paint: Paint) -> Iterator[str]:
    rows = [[*words.ply_cells(ply), ply.verdict or ""] for ply in review.plies]
    heading, *lines = text_lines([(*_PLY_COLUMNS, ""), *rows], left=(1, 4, 6, 8))
    yield paint(heading, "heading")
    yield from (
        paint(line, ply.verdict) if ply.verdict else line for line, ply in zip(lines, review.plies, strict=True)
    )


def _mistakes(review: ReviewFigures, paint: Paint) -> Iterator[str]:
    for ply in review.mistakes:
        verdict = paint(f"{ply.verdict}, {words.lost(ply.loss)} points", ply.verdict or "")
        yield f"{ply.number:4}  {ply.side} rolled {ply.state.roll} and played {ply.move}, not {ply.best}: {verdict}"
        yield _indented(" " * 6, ply.reason or "")


def _turning_points(review: ReviewFigures) -> Iterator[str]:
    for point in review.turning_points:
        yield _indented(f"{point.ply.number:4}  ", words.turning_point(review.game, point))


def _indented(first: str, text: str) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=first, subsequent_indent=" " * 6, break_on_hyphens=False)


def _totals(review: ReviewFigures, paint: Paint) -> Iterator[str]:
    rows = words.summary_rows(review)
    for roll in review.game.variant._rolls:
        light, dark = (f"{side.rolls[roll]} ({side.expected_rolls[roll]:.1f})" for side in review.sides.values())
        rows.append((f"Rolls of {roll} (expected)", light, dark))
    heading, *lines = text_lines([("Totals", "light", "dark"), *rows])
    yield paint(heading, "heading")
    yield from lines
