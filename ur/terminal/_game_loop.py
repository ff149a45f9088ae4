"""One game at the terminal: showing it, and asking for rolls, moves and commands."""

import os
from collections.abc import Callable, Mapping

import click

from ..console.output import ranked_moves
from ..errors import NotationError, UrError
from ..records import Game
from ..reviews.reports.words import name, player
from ..rules import PASS, Move, Side, State, Variant
from ..rules.deadlock import DEADLOCK, deadlocked
from ..rules.words import describe, explain, why_no_entry
from ..search.engine import analyse
from ..search.judging import for_study
from ..support.text import printable
from ._board import board
from ._prompts import ask, confirm

_COMMANDS = {
    "hint": "rank the moves",
    "undo": "take back your last move, or the last thing typed with manual dice",
    "board": "show the board again",
    "moves": "list the game so far",
    "rules": "explain how to play",
    "save": "write a copy: save FILE, where .json or .rgn picks RoyalUr's format",
    "resign": "give up the game",
    "quit": "stop for now; the game is kept",
    "help": "show this list",
}


def _rules(variant: Variant) -> str:
    odds = ", ".join(f"{roll} ({p:.{0 if 0.01 < p < 0.99 else 1}%})" for roll, p in variant._rolls.items())
    marks = " A rosette is marked *." if variant.rosettes else ""
    if variant.safe_squares:
        marks += " A safe square is marked #."
    return "\n".join([*explain(variant), f"The dice give {odds}.{marks}"])


class GameLoop:
    """Plays `game` to its end. The sides not among the `computers` are people, and `keep` follows every change."""

    def __init__(
        self,
        game: Game,
        computers: Mapping[Side, Callable[[State], Move]],
        keep: Callable[[], None],
        *,
        manual_dice: bool = False,
        hints: bool = False,
        streak: bool = False,
    ) -> None:
        self._game, self._computers, self._keep = game, computers, keep
        self._manual_dice, self._hints, self._streak = manual_dice, hints, streak
        self._shown: State | None = None

    def play(self) -> None:
        """Returns when the game is over. Raises EOFError or KeyboardInterrupt if the player leaves first."""
        game = self._game
        while not game.over:
            state = game.state
            if state.roll is None and not self._manual_dice:
                game.roll()
            elif state.roll is not None and state.legal_moves() == (PASS,):
                self._move(PASS)
                if deadlocked(game.state):
                    click.echo(DEADLOCK)
                    game.end("abandoned", note=DEADLOCK)
            elif state.roll is not None and state.turn in self._computers:
                self._move(self._computers[state.turn](state))
            else:
                self._ask()
            self._keep()  # Before a roll is shown, so that leaving never buys another.
        self._board()

    def _move(self, move: Move) -> None:
        state = self._game.play(move).state
        words = "no move" if move == PASS else describe(state, move)
        if move == PASS and (no_entry := why_no_entry(state)):
            words += f", and {no_entry}"
        line = f"{name(self._game, state.turn)} rolled {state.roll}: {words}."
        click.secho(line, fg="red" if move.capture else "cyan" if state.turn in self._computers else None)

    def _board(self) -> None:
        state = self._game.state
        click.echo(f"\n{board(state, self._person())}\n")

    def _person(self) -> Side:
        """The side of whoever is at the keyboard."""
        turn = self._game.state.turn
        return turn.other if turn in self._computers else turn

    def _show(self) -> None:
        state = self._shown = self._game.state
        if state.roll is None:
            return
        self._board()
        click.secho(f"{player(self._game, state.turn)} rolled {state.roll}:", bold=True)
        for move in state.legal_moves():
            click.echo(f"  {click.style(f'{move.src:>2}', fg='green', bold=True)}  {describe(state, move)}")
        if no_entry := why_no_entry(state):
            click.echo(f"{no_entry.capitalize()}.")
        if self._hints and len(state.legal_moves()) > 1:
            self._hint()

    def _ask(self) -> None:
        """Takes one line, and does what it says or explains why not."""
        state = self._game.state
        if state != self._shown:
            self._show()
        if state.roll is None:
            prompt = f"Roll for {player(self._game, state.turn)}"
        else:
            sources = [str(move.src) for move in state.legal_moves()]
            prompt = f"Move from ({', '.join(sources)})" if len(sources) > 1 else "Press Enter for the only move"
        line = ask(f"{prompt}> ")
        try:
            self._obey(line)
        except UrError as error:
            click.secho(f"{error}.", fg="yellow")
        except OSError as error:
            click.secho(printable(f"{error.filename or line}: {error.strerror}."), fg="yellow")

    def _obey(self, line: str) -> None:
        game, (word, _, rest) = self._game, line.partition(" ")
        word = {"h": "hint", "u": "undo", "b": "board", "q": "quit", "exit": "quit", "?": "help"}.get(
            word.lower(), word
        )
        if self._streak and word.lower() in ("hint", "undo"):
            raise UrError("There are no hints and no undo in a streak")
        match word.lower(), rest.strip():
            case "hint", "":
                self._hint()
            case "undo", "":
                self._undo()
            case "board", "":
                self._show() if game.state.roll is not None else self._board()
            case "moves", "":
                click.echo(game.dumps(), nl=False)
            case "rules", "":
                click.echo(_rules(game.variant))
            case "save", path:
                self._save(path)
            case "resign", "":
                game.resign(self._person())
            case "quit", "":
                raise EOFError
            case "help", "":
                click.echo("To move a piece, type its square (0 for a new one) or tile, such as B4. Or:")
                click.echo("\n".join(f"  {command:<7} {meaning}" for command, meaning in _COMMANDS.items()))
            case _ if game.state.roll is None:
                if not (line.isdecimal() and len(line) < 10):
                    raise UrError("Type the roll as a number, or help for the commands")
                game.roll(int(line))
            case _:
                self._move(self._read_move(line))

    def _read_move(self, line: str) -> Move:
        state = self._game.state
        if not line and len(state.legal_moves()) == 1:
            return state.legal_moves()[0]
        try:
            return state.parse_move(line)
        except NotationError:
            raise UrError("Type the square of the piece to move, from the list, or help for the commands") from None

    def _hint(self) -> None:
        state = self._game.state
        if state.roll is None:
            raise UrError("Type the roll first")
        choices = analyse(state, evaluator=for_study(state.variant))
        # Ranks are left out, since a number at the start of a line is what a player types.
        click.echo("\n".join(f"      {line.partition('. ')[2]}" for line in ranked_moves(state, choices)))

    def _undo(self) -> None:
        game = self._game
        people = [ply.move != PASS and ply.state.turn not in self._computers for ply in game.plies]
        if self._manual_dice and game.state.roll is not None:
            game.unroll()
        elif self._manual_dice and people:
            game.undo()
            if not people[-1]:
                game.unroll()
        elif any(people):
            for _ in range(people[::-1].index(True) + 1):
                game.undo()
        else:
            raise UrError("There is nothing to undo")
        self._shown = None
        click.echo("Taken back.")

    def _save(self, path: str) -> None:
        path = os.path.expanduser(path.strip("\"'"))
        if not path:
            raise UrError("Say where, as in: save game.ur")
        if os.path.isfile(path) and os.path.getsize(path):
            try:
                Game.load(path)
            except UrError:
                raise UrError(f"{printable(path)} does not load as a game record, so choose another name") from None
        if not os.path.isfile(path) or confirm(f"Replace {printable(path)}?", default=False):
            self._game.save(path)
            click.echo(f"Saved to {printable(path)}.")
