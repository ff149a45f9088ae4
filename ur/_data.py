"""Where the user's own things are kept: saved games, streaks and online rooms."""

import os
from pathlib import Path

import platformdirs


def data_dir() -> Path:
    """The user's data directory, which `UR_DATA_DIR` moves. It is made if it is missing."""
    folder = Path(os.environ.get("UR_DATA_DIR") or platformdirs.user_data_dir("ur", appauthor=False)).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    return folder
