"""Keeping the terminal game on disk after every roll and move, and the streak with it."""

import glob
import itertools
import json
import re
import time
from contextlib import suppress
from pathlib import Path

from ..agents import Streak
from ..errors import UrError
from ..records import Game
from ..records.fair_dice import GAME_TAG, SCHEME_TAG
from ..rules import PASS, Side, Variant
from ..support.checks import integer
from ..support.files import clear_abandoned, read_only, write_text
from ..support.folders import data_dir
from ..support.mapped import spare_name
from ..support.text import decoded, parsed_json

STREAK_VERSION = 1
_COUNTS = ("wins", "best", "games")
HUMAN = "human"
_ABANDONED_SECONDS = 10  # No save takes so long.


def _games_dir() -> Path:
    folder = data_dir() / "games"
    folder.mkdir(exist_ok=True)
    return folder


def _content(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def clear_partial_saves(file: Path | None) -> None:
    """Deletes the partial and empty files that kills left among the saves, and beside the player's own `file`."""
    with suppress(OSError):
        remains = [*data_dir().glob("games/.*.part"), *data_dir().glob("streaks/.*.part")]
        remains += [path for path in data_dir().glob("games/*.ur") if not path.stat().st_size]
        if file:
            stem = spare_name(file.name).rsplit(".", 2)[0]
            remains += file.parent.glob(f"{glob.escape(stem)}.{'[0-9a-f]' * 12}.part")
        clear_abandoned(remains, _ABANDONED_SECONDS)


def latest_unfinished() -> Path:
    """The file of the game that was left most recently. One in which the player never moved is the last resort.

    A damaged file on the way is an error, since it may be that game.
    """
    untouched = None
    for path in sorted(_games_dir().glob("*.ur"), key=lambda path: path.stat().st_mtime_ns, reverse=True):
        if not path.stat().st_size:
            continue
        try:
            game = Game.load(path)
        except UrError as error:
            raise UrError(f"{error}. Mend that file or move it away, or name a game: ur play FILE") from None
        if not game.over:
            if _player_moved(game):
                return path
            untouched = untouched or path
    if untouched is None:
        raise UrError(f"there is no unfinished game in {_games_dir()}")
    return untouched


def _player_moved(game: Game) -> bool:
    """Passes and the computer's moves do not count, since they are played unasked."""
    two_people = game.tags.get("Opponent", HUMAN).lower() == HUMAN
    mine = game.tags.get("Side", "light").lower()
    return any(move != PASS and (two_people or str(state.turn) == mine) for state, move, _ in game.plies)


def take_offline(game: Game) -> bool:
    """Drops the tags and notes that prove an online game's dice, and says whether it was one."""
    if not any(key.lower() == SCHEME_TAG.lower() for key in game.tags):
        return False
    for key in list(game.tags):
        if key.lower() in (SCHEME_TAG.lower(), GAME_TAG.lower()):
            del game.tags[key]
    game.drop_notes()
    return True


def _remarks(game: Game) -> set[tuple[str | int, str]]:
    """The tags by name, and the notes by ply."""
    notes = [*(ply.note for ply in game.plies), game.note]
    return {*game.tags.items(), *((index, note) for index, note in enumerate(notes) if note)}


class Autosave:
    """Writes a game to one file again and again.

    It never replaces what it would not have written itself: a game that came from a file in another layout or
    format, or that is read-only or that somebody changes meanwhile, goes on in a new file in the data directory. So
    does a game from outside that directory once it loses a tag or a note, to an option or an undo.
    """

    def __init__(self, game: Game, path: Path | None = None) -> None:
        self._game = game
        self.path = path if path and path.is_file() else None
        self._written = game.dumps() if self.path else ""
        foreign = self.path is not None and not _is_autosave(self.path)
        self._remarks = _remarks(game) if foreign else set()

    def __call__(self) -> None:
        """Saves the game as it stands."""
        text = self._game.dumps()
        if text == self._written:
            return
        lossy = self._remarks and not self._remarks <= _remarks(self._game)
        if self.path is None or lossy or read_only(self.path) or _content(self.path) != self._written.encode():
            self.path, self._remarks = _new_file(text), set()
        else:
            write_text(self.path, text)
        self._written = text


def _is_autosave(path: Path) -> bool:
    try:
        return path.resolve().parent == _games_dir().resolve()
    except OSError:
        return False


def _new_file(text: str) -> Path:
    """Saves `text` under a name that no other game has. The file appears whole, so a kill leaves no empty one."""
    stem, numbers = time.strftime("%Y-%m-%d-%H%M"), itertools.count(1)
    while True:
        path = _games_dir() / f"{stem}-{next(numbers)}.ur"
        claim = path.with_name(f".{path.name}.part")  # It keeps other terminals off the name.
        try:
            claim.touch(exist_ok=False)
        except FileExistsError:
            continue
        try:
            if not path.exists():
                write_text(path, text)
                return path
        finally:
            claim.unlink(missing_ok=True)


class StreakFile:
    """The stored streak of one variant.

    The counts and the game in progress share a file, so no stop can count a game twice, forget a loss or a roll.
    """

    def __init__(self, variant: Variant) -> None:
        folder = data_dir() / "streaks"
        folder.mkdir(exist_ok=True)
        self.path = folder / f"{re.sub('[,=]', '-', variant.name)}.json"
        self.streak = Streak(variant)
        self.game: Game | None = None
        self._written = _content(self.path)
        if self._written is not None:
            try:
                self._read(self._written, variant)
            except UrError as error:
                raise UrError(f"cannot read the streak in {self.path}: {error}. Move it away to start anew") from None

    def _read(self, content: bytes, variant: Variant) -> None:
        saved = parsed_json(decoded(content))
        if not isinstance(saved, dict) or saved.get("version") != STREAK_VERSION:
            raise UrError(f"it is not of version {STREAK_VERSION}, which this release reads")
        self.streak = Streak(variant, *(integer(saved.get(key), key, 0) for key in _COUNTS))
        self.game = None if saved.get("game") is None else Game.loads(saved["game"], variant)

    def finish(self, winner: Side | None) -> None:
        """Counts the game in progress."""
        self.streak, self.game = self.streak.after(winner), None
        self.save()

    def save(self) -> None:
        """Writes the streak, unless another terminal has gone on with it."""
        if _content(self.path) != self._written:
            raise UrError("this streak has gone on in another terminal: run ur play --streak again to catch up")
        counts = {key: getattr(self.streak, key) for key in _COUNTS}
        text = json.dumps({"version": STREAK_VERSION, **counts, "game": self.game and self.game.dumps()})
        write_text(self.path, text)
        self._written = text.encode()
