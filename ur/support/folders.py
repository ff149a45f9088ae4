"""Where the user's files are kept."""

import os
from pathlib import Path

import platformdirs


def data_dir() -> Path:
    """The folder of saved games, streaks and online rooms, which `UR_DATA_DIR` moves. It is made if it is missing."""
    folder = Path(os.environ.get("UR_DATA_DIR") or platformdirs.user_data_dir("ur", appauthor=False)).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def cache_dir() -> str:
    """The folder of solved tables, which `UR_CACHE_DIR` moves."""
    folder = os.environ.get("UR_CACHE_DIR") or platformdirs.user_cache_dir("ur", appauthor=False)
    return os.path.abspath(os.path.expanduser(folder))
