"""`ur play`: the game in a terminal."""

import sys
from pathlib import Path
from typing import Any

import click

from .. import agents
from ..errors import UrError
from ..records import Game
from ..rules import Variant
from ..terminal.saving import clear_partial_saves, latest_unfinished
from ..terminal.series import play_series, play_streak, prepare_terminal
from ._options import VARIANT_HELP, VariantType

_NOT_IN_A_STREAK = ("file", "resume", "level", "side", "dice", "hints", "seed", "start")


@click.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--variant", "-v", type=VariantType(), help=VARIANT_HELP)
@click.option(
    "--level",
    "-l",
    help=f"The opponent: {', '.join(agents.LEVELS)}, a level from 1 to 10, any other agent, or human for two people. "
    "By default normal.",
)
@click.option("--side", type=click.Choice(["light", "dark"], False), help="Yours. By default light.")
@click.option("--name", "my_name", help="Your name, for the record.")
@click.option("--streak", is_flag=True, help="Climb the ladder of rivals until you lose.")
@click.option("--dice", type=click.Choice(["auto", "manual"], False), help="manual: type the rolls of real dice.")
@click.option("--hints", is_flag=True, help="Rank the moves at every turn.")
@click.option("--resume", is_flag=True, help="Go on with the last unfinished game.")
@click.option("--start", metavar="POSITION", help="Begin from this position.")
@click.option("--seed", type=int, help="Fix the dice and the opponent's whims.")
@click.pass_context
def command(context: click.Context, /, file: Path | None, variant: Variant | None, **options: Any) -> None:
    """Play in the terminal, or go on with the game saved in FILE.

    Every roll and move is saved as it happens, so you can leave at any time. Type help during a game for hint, undo
    and the other commands.

    \b
      ur play --variant blitz --level hard
      ur play --streak
      ur play --dice manual --level human
    """
    streak, resume, start = (options.pop(name) for name in ("streak", "resume", "start"))
    prepare_terminal(context)
    clear_partial_saves(file)
    try:
        if streak:
            for option in _NOT_IN_A_STREAK:
                if context.params[option] not in (None, "auto") and context.params[option] is not False:
                    raise UrError(f"a streak takes no {'FILE' if option == 'file' else f'--{option}'}")
            play_streak(variant or Variant(), options["my_name"])
            return
        if resume and file:
            raise UrError("give a FILE or --resume, not both")
        file = latest_unfinished() if resume else file
        seed = options["seed"]
        game = Game.load(file, variant, start=start, seed=seed) if file else Game(variant, start=start, seed=seed)
        play_series(game, file, **options)
    except EOFError:
        pass
    except KeyboardInterrupt:
        sys.exit(130)
