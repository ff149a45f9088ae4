"""The wording that the table, the page and the plain data share. Chances become points here."""

from ...display.formatting import percentage
from ...records import Game
from ...rules import DARK, LIGHT, Side
from ...rules.words import describe
from ...support.text import printable
from ..figures import ReviewedPly, ReviewFigures, TurningPoint, verdict_on

_LONGEST_NAME = 40


def name(game: Game, side: Side) -> str:
    """A player's name, safe to print and of a sensible length."""
    return short_name(game.name(side)) or str(side).title()


def short_name(name: str) -> str:
    """`name` on one line, cut short if it is long."""
    text = printable(name)
    return text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 3] + "..."


def player(game: Game, side: Side) -> str:
    """A player's name with their colour, unless the colour is all the name that they have."""
    text = name(game, side)
    return text if text.lower() == str(side) else f"{text} ({side})"


def outcome(game: Game) -> str:
    """The result, with the players' names."""
    if game.ending and game.ending.loser:
        return f"{name(game, game.ending.loser)} {game.ending.reason}"
    return f"{name(game, game.winner)} won" if game.winner else game.result.title()


def signed(chance: float, places: int = 1) -> str:
    """A change in points, with its sign."""
    return f"{100 * chance:+z.{places}f}"


def lost(loss: float) -> str:
    """A loss in points, which is not rounded up to the cut-off of a graver verdict."""
    rounded = round(loss, 4)
    return f"{100 * (rounded if verdict_on(rounded) == verdict_on(loss) else rounded - 0.0001):.2f}"


def breakdown(review: ReviewFigures) -> tuple[Side, float, float, float, float]:
    """The winner (or light), its chance at the start, what the dice and the moves added, and its chance at the end."""
    side = review.game.winner or LIGHT
    mine, theirs = review.sides[side], review.sides[side.other]
    start, end = (chance if side is LIGHT else 1 - chance for chance in (review.start_chance, review.end_chance))
    return side, start, mine.luck - theirs.luck, theirs.total_loss - mine.total_loss, end


def story(review: ReviewFigures) -> str:
    """How much of the outcome was luck, and how much play."""
    side, start, dice, moves, end = breakdown(review)
    text = (
        f"The chance of winning for {name(review.game, side)} went from {percentage(start, 1)} to "
        f"{percentage(end, 1)}: {signed(dice)} points from the dice and {signed(moves)} from the moves"
    )
    rest = end - start - dice - moves
    return text + (f", with {signed(rest)} that the search did not foresee." if abs(rest) >= 0.0005 else ".")


def turning_point(game: Game, point: TurningPoint) -> str:
    """What happened at a turning point."""
    ply = point.ply
    who, roll = name(game, ply.side), ply.state.roll
    if point.cause == "move":
        event = f"{who} plays {ply.move} instead of {ply.best}"
    elif not ply.move.dst:
        event = f"{who} rolls {roll} and cannot move"
    else:
        event = f"{who} rolls {'a lucky' if ply.luck > 0 else 'an unlucky'} {roll}: {describe(ply.state, ply.move)}"
    return f"{event}. {who}'s chance goes from {percentage(ply.before_roll)} to {percentage(ply.win_chance)}."


def summary_rows(review: ReviewFigures) -> list[tuple[str, str, str]]:
    """A label with light's figure and dark's, for each total."""
    columns = [
        {
            "Accuracy": "-" if side.accuracy is None else percentage(side.accuracy, 1),
            "Loss per unforced move": "-" if side.mean_loss is None else f"{100 * side.mean_loss:.2f}",
            "Unforced moves": str(side.decisions),
            "Inaccuracies": str(side.inaccuracies),
            "Mistakes": str(side.mistakes),
            "Blunders": str(side.blunders),
            "Total loss": f"{100 * side.total_loss:.1f}",
            "Total luck": signed(side.luck),
        }
        for side in (review.sides[LIGHT], review.sides[DARK])
    ]
    return [(label, figure, columns[1][label]) for label, figure in columns[0].items()]


def ply_cells(ply: ReviewedPly) -> list[str]:
    """The number, side, roll, luck, move, loss, best move and light's chance. A forced move has no loss or best."""
    loss, best = ("", "") if ply.forced else (lost(ply.loss), ply.best)
    chance = percentage(ply._for_light(ply.win_chance), 1)
    return list(map(str, (ply.number, ply.side, ply.state.roll, signed(ply.luck, 2), ply.move, loss, best, chance)))
