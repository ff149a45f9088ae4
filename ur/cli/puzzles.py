"""`ur puzzles`: find the best move, and hear why."""

import json
import random
import sys
from contextlib import suppress

import click

from ..coach.habit_reports import left_out
from ..coach.habits import habits
from ..coach.puzzles import MAX_COUNT, MAX_DIFFICULTY, Puzzle, puzzles
from ..errors import UrError
from ..records import Game
from ..reviews.themes import THEMES, checked_theme
from ..rules import Variant
from ..search.judging import for_puzzles
from ..terminal.quiz import quiz
from ._coaching import player_option
from ._options import VARIANT_HELP, VariantType
from ._records import load_games


@click.command()
@click.argument("more_files", nargs=-1, metavar="[--from FILE...]")
@click.option("--variant", "-v", type=VariantType(), help=VARIANT_HELP)
@click.option("--count", "-n", type=click.IntRange(1, MAX_COUNT), default=10, show_default=True, help="How many.")
@click.option("--theme", help=f"One of {', '.join(theme.replace(' ', '-') for theme in THEMES)}.")
@click.option("--difficulty", type=click.IntRange(1, MAX_DIFFICULTY), help="1 is the easiest.")
@click.option("--seed", type=int, help="It gives the same puzzles on every machine. By default they are fresh.")
@click.option("--from", "files", multiple=True, metavar="FILE...", help="Set the mistakes in these saved games.")
@player_option
@click.option("--json", "as_json", is_flag=True, help="Print them with their answers, one line each, and ask nothing.")
def command(
    files: tuple[str, ...],
    more_files: tuple[str, ...],
    variant: Variant | None,
    count: int,
    theme: str | None,
    difficulty: int | None,
    seed: int | None,
    player: str | None,
    as_json: bool,
) -> None:
    """Set puzzles, grade your answers and explain them.

    \b
      ur puzzles --theme safety --difficulty 3
      ur puzzles --from games/*.ur --player NAME
    """
    theme, unread = None if theme is None else checked_theme(theme), 0
    if files:
        if seed is not None:
            raise click.UsageError("--seed is for new puzzles: your own mistakes come costliest first")
        games = load_games(files + more_files, variant)
        own, unread = _own_puzzles(games, player), len(files + more_files) - len(games)
        found = [each for each in own if theme in (None, each.theme) and difficulty in (None, each.difficulty)][:count]
        if not found:
            raise UrError("those games have no mistake of that kind" if own else "those games have no mistake")
        source = "from your own mistakes"
    elif more_files or player is not None:
        raise click.UsageError("saved games go after --from, and the rules after --variant")
    else:
        seed = random.randrange(10**6) if seed is None else seed
        found, source = puzzles(variant or Variant(), count, seed, theme, difficulty), f"from seed {seed}"
    if as_json:
        click.echo("\n".join(json.dumps(puzzle.as_dict()) for puzzle in found))
    else:
        quiz(found, source)
    if unread:
        sys.exit(1)


def _own_puzzles(games: list[Game], player: str | None) -> list[Puzzle]:
    for variant in dict.fromkeys(game.variant for game in games):
        with suppress(UrError):  # It matters only if the player made a mistake under these rules.
            for_puzzles(variant)  # Any solve comes first, so that the solution also finds the mistakes.
    report = habits(games, player)
    for sentence in left_out(report):
        click.echo(sentence, err=True)
    return report.puzzles
