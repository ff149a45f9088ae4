"""One game after another at the terminal: against one opponent, or up the ladder in a streak."""

import io
import itertools
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import click

from .. import agents
from ..console.agents import agents_for
from ..console.output import echo_review
from ..console.solving import solved
from ..errors import UrError
from ..records import Game
from ..reviews import review
from ..reviews.reports.words import name, outcome, player
from ..rules import DARK, LIGHT, State, Variant, as_side
from ..rules.variant import presets_holding
from ..support.text import as_argument
from ._board import in_colour
from ._game_loop import GameLoop
from ._prompts import confirm
from .saving import HUMAN, Autosave, StreakFile, take_offline


def prepare_terminal(context: click.Context) -> None:
    """Sets up colour, encodings and line editing."""
    context.color = in_colour()
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  (It gives `input` line editing.)


def _rival(level: str, variant: Variant, seed: int | None, *, trusted: bool) -> agents.Agent:
    """The agent, ready to play. A name that came from a file may not import anything."""
    try:
        [rival] = agents_for([level], variant, None, seed=seed, trusted=trusted)
    except UrError as error:
        raise error if trusted else UrError(f"the game's Opponent tag will not do, so give --level: {error}") from None
    if rival.is_perfect and not presets_holding(variant):
        # The agent holds the solution, in case the cache cannot be written.
        rival = agents.agent(solved(variant, "--level expert needs no table"))
    rival.player(variant)
    for line in agents.caveats([rival], variant):
        click.secho(line, fg="yellow")
    return rival


def play_series(
    game: Game,
    file: Path | None,
    level: str | None,
    side: str | None,
    my_name: str | None,
    dice: str | None,
    hints: bool,
    seed: int | None,
) -> None:
    """Plays `game`, then more until the player stops. A saved game's tags stand in for the options not given."""
    if game.over:
        advice = f": see it with ur review {as_argument(file)}" if file else ""
        raise UrError(f"that game is over ({game.result}){advice}")
    if take_offline(game):
        click.echo(f"{as_argument(file)} is an online record, and is left as it is. A copy goes on with ordinary dice.")
        file = None
    keep = Autosave(game, file)
    tags, variant = game.tags, game.variant
    opponent = (level or tags.get("Opponent", "normal")).strip()
    opponent = f"level:{opponent}" if opponent.isdecimal() else opponent
    rival = None if opponent.lower() == HUMAN else _rival(opponent, variant, seed, trusted=level is not None)
    me = as_side(side or tags.get("Side", "light"))
    manual = (dice or tags.get("Dice")) == "manual"
    for key in ("Light", "Dark"):  # The opponent may have changed, or changed sides.
        if key in tags and tags[key].lower() == tags.get("Opponent", "").lower():
            del tags[key]
    if rival:
        tags.setdefault(str(me.other).title(), rival.name.title())
    if my_name:
        tags[str(me)] = my_name
    tags.update(Opponent=opponent, Side=str(me), Dice="manual" if manual else "auto")
    score = dict.fromkeys((me, me.other), 0)
    for number in itertools.count(1):
        _introduce(game, f"Game {number}")
        loop = GameLoop(game, {me.other: rival} if rival else {}, _or_warn(keep), manual_dice=manual, hints=hints)
        try:
            loop.play()
        finally:
            _leave(game, keep)
        _conclude(game, keep.path)
        if game.winner:
            score[game.winner] += 1
        click.echo("\nScore: " + ", ".join(f"{name(game, side)} {wins}" for side, wins in score.items()) + ".")
        if not confirm("Play again?", default=True):
            return
        start = State(variant, turn=game.start.turn.other)
        game = Game(start=start, tags=tags, seed=None if seed is None else seed + number)
        keep = Autosave(game)


def play_streak(variant: Variant, my_name: str | None) -> None:
    """Plays the ladder's rivals until the player stops."""
    file = StreakFile(variant)
    while True:
        streak = file.streak
        begun = file.game.tags.get("Opponent") if file.game else None  # The ladder may have grown since.
        rival = _rival(begun or streak.rival, variant, None, trusted=False)
        if file.game is None:
            tags = {"Opponent": rival.name, "Event": f"Streak, after {streak.wins} won"}
            file.game = Game(start=streak.start, light=my_name or "", dark=rival.name.title(), tags=tags)
        game = file.game
        _introduce(game, f"Streak {streak.wins}, best {streak.best}")
        try:
            GameLoop(game, {DARK: rival}, file.save, streak=True).play()
        except (EOFError, KeyboardInterrupt):
            file.save()
            rules = "" if variant == Variant() else f" -v {variant}"
            click.echo(f"The streak is kept. Go on with: ur play --streak{rules}")
            raise
        keep = Autosave(game)
        _leave(game, keep)
        file.finish(game.winner)
        _conclude(game, keep.path)
        now = file.streak
        ending = f"Streak {now.wins}" if now.wins else f"The run ends at {streak.wins}"
        click.secho(f"\n{ending}, best {now.best}.", bold=True)
        question = f"Take on {now.rival.title()}?" if now.wins else "Start a new run?"
        if not confirm(question, default=True):
            return


def _introduce(game: Game, title: str) -> None:
    click.secho(f"\n{title}: {player(game, LIGHT)} v {player(game, DARK)}, {game.variant}.", bold=True)
    first = f"Going on from ply {len(game.plies) + 1}" if game.plies else f"{name(game, game.start.turn)} rolls first"
    click.echo(f"{first}. Type rules to learn the game, or help for the commands.")


def _or_warn(keep: Autosave) -> Callable[[], None]:
    """A full disk does not stop a game: the player is told once."""
    warned = False

    def keep_if_possible() -> None:
        nonlocal warned
        try:
            keep()
        except OSError as error:
            if not warned:
                click.secho(f"The game is not being saved ({error}). Try: save FILE", fg="yellow")
            warned = True

    return keep_if_possible


def _leave(game: Game, keep: Autosave) -> None:
    """Says where the game is, or prints it if it cannot be saved."""
    try:
        keep()
    except OSError as error:
        keep.path = None
        click.echo(f"The game could not be saved ({error}). Copy it into a file to keep it:\n\n{game.dumps()}")
    if keep.path and not game.over:
        click.echo(f"The game is saved. Go on with: ur play {as_argument(keep.path)}")


def _conclude(game: Game, path: Path | None) -> None:
    click.secho(f"{outcome(game)}.", bold=True)
    if path:
        click.echo(f"The game is saved as {as_argument(path)}")
    if game.plies and confirm("Review it?", default=True):
        found = review(game)
        click.echo()
        echo_review(found, every_ply=False)
        if path:
            click.echo(f"\nThe graph and the boards: ur review {as_argument(path)} --html review.html")
