"""The files of a match: the positions that it starts from, and the games that it saves."""

import os
from collections.abc import Sequence
from pathlib import Path

from ..console.progress import progress_bar
from ..errors import UrError
from ..matches import interrupts
from ..matches.results import MatchResult
from ..records.formats import MAX_BYTES
from ..records.record import starting_state
from ..rules import State, Variant
from ..support.files import check_writable
from ..support.text import decoded, without_marks


def read_starts(given: str, variant: Variant | None) -> list[State]:
    """The position `given`, or those in the file of that name, one a line. Empty lines and # comments are skipped."""
    if not os.path.exists(given):
        try:
            return [starting_state(variant, given)]
        except UrError as error:
            raise UrError(f"--start names no file, and no position to start from: {error}") from None
    with open(given, "rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise UrError(f"{given}: a file of positions is at most {MAX_BYTES // 10**6} MB, and this is longer")
    starts = []
    for number, line in enumerate(without_marks(decoded(data)).splitlines(), 1):
        try:
            if text := line.partition("#")[0].strip():
                starts.append(starting_state(variant, text))
        except UrError as error:
            raise UrError(f"{given}, line {number}: {error}") from None
    if not starts:
        raise UrError(f"{given} holds no positions")
    return starts


def prepare_folder(folder: Path) -> None:
    """Makes the folder for `save_games`. Refuses, before a long wait, one whose games would be replaced."""
    folder.mkdir(parents=True, exist_ok=True)
    if earlier := next(folder.glob("*pair-*[ab].ur"), None):
        raise UrError(f"{folder} already holds the games of a match, such as {earlier.name}: choose another folder")
    check_writable(folder / "pair-1a.ur")


def save_games(matches: Sequence[MatchResult], folder: Path, numbered: bool) -> None:
    """Writes `pair-1a.ur`, `pair-1b.ur` and so on, after the match's number if `numbered`. The names sort in order."""
    total, saved = sum(match.games for match in matches), 0
    with progress_bar(f"Saving {total:,} games") as progress, interrupts.uninterrupted():
        for number, match in enumerate(matches, 1):
            prefix = f"match-{number:0{len(str(len(matches)))}}-" if numbered else ""
            digits = len(str((match.games + 1) // 2))
            for index, game in enumerate(match.each_record()):
                game.save(folder / f"{prefix}pair-{index // 2 + 1:0{digits}}{'ab'[index % 2]}.ur")
                saved += 1
                progress(saved / total)
