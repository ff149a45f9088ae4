"""Where the user's files are kept."""

import os
from pathlib import Path


def _usual(kind: str) -> str:
    import platformdirs  # The static site sets both folders, and does without it.

    return str(getattr(platformdirs.PlatformDirs("ur", appauthor=False), kind))


def data_path() -> str:
    """The folder of saved games, streaks, kept nets and online rooms, which `UR_DATA_DIR` moves."""
    return os.path.expanduser(os.environ.get("UR_DATA_DIR") or _usual("user_data_dir"))


def data_dir() -> Path:
    """That folder, which is made if it is missing."""
    folder = Path(data_path())
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def cache_dir() -> str:
    """The folder of solved tables, which `UR_CACHE_DIR` moves."""
    folder = os.environ.get("UR_CACHE_DIR") or _usual("user_cache_dir")
    return os.path.abspath(os.path.expanduser(folder))
