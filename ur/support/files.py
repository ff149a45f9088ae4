"""Writing files so that a crash, a kill or a full disk never leaves half of one."""

import errno
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from ..errors import UrError
from .mapped import replace, spare_name
from .text import without_controls

StrPath = str | os.PathLike[str]
Identity = tuple[int, int, int]

_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*\x00-\x1f]')  # After a colon, it would save a hidden stream of another file.
_FORMAT_SUFFIXES = re.compile(
    r"\.(ur|urt|urnet|urfix|rgu|rgn|pgn|sgf|[ct]sv|jsonl?|ya?ml|toml|xml|html?|md|txt|pdf|docx?|xlsx?|svg|png|jpe?g"
    r"|gif|np[yz]|pkl|pickle|h5|hdf5|mat|parquet|feather|arrow|sqlite3?|db|pth?|onnx|safetensors|zip|[gx]z|bz2|zst|tar)"
)


@contextmanager
def atomic_write(path: StrPath) -> Iterator[BinaryIO]:
    """Opens a new binary file, which takes the place of `path` only if the block ends without an error.

    Until then it is `.NAME.RANDOM.part` in the same folder. A link is followed, and a replaced file keeps its mode.
    A read-only file is refused. An OSError names `path`.
    """
    target = os.path.realpath(path)
    partial = spare_name(target)
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # A device or a pipe is written to, never replaced.
            with open(path, "wb") as device:
                yield device
            return
        if read_only(target):
            raise PermissionError(errno.EACCES, "The file is read-only")
        _check_name(path)
        with open(partial, "x+b") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            os.chmod(partial, os.stat(target).st_mode)
        replace(partial, target)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(partial)
        if isinstance(error, OSError) and error.errno and error.filename in (None, partial):
            error.filename = os.fspath(path)
        raise


def _check_name(path: StrPath) -> None:
    if sys.platform == "win32" and (found := _NOT_ON_WINDOWS.search(os.path.basename(path))):
        raise OSError(errno.EINVAL, f"Windows allows no {found[0]!r} in a file's name")


def identity_of(path: StrPath) -> Identity:
    """What changes when the file is replaced or written to."""
    status = os.stat(path)
    return status.st_ino, status.st_size, status.st_mtime_ns


def read_only(path: StrPath) -> bool:
    """Whether there is a file that must not be changed. Its mode binds the superuser too."""
    return os.path.isfile(path) and not (os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222)


def check_writable(path: StrPath) -> None:
    """Refuses a place that `atomic_write` could not save to, for use before a long wait."""
    if not os.fspath(path) or os.path.isdir(path):
        raise UrError(f"cannot save to {os.fspath(path)!r}: that is not a file's name")
    if not os.path.isdir(os.path.dirname(os.path.realpath(path))):
        raise UrError(f"cannot save to {os.fspath(path)!r}: there is no such folder")
    if read_only(path):
        raise UrError(f"cannot save to {os.fspath(path)!r}: the file is read-only")
    if os.path.isfile(path) or not os.path.exists(path):
        try:  # Only a trial tells on Windows, where `os.access` passes every folder.
            _check_name(path)
            open(trial := spare_name(os.path.realpath(path)), "xb").close()
            os.unlink(trial)
        except OSError as error:
            reason = "the folder is read-only" if error.errno in (errno.EACCES, errno.EROFS) else error.strerror
            raise UrError(f"cannot save to {os.fspath(path)!r}: {reason}") from None


def refuse_misnamed(path: StrPath, content: str, *suffixes: str) -> None:
    """Refuses a name that means another format than that of `content`, such as "a table", which has these suffixes."""
    name = os.path.basename(os.fsdecode(path))
    suffix = os.path.splitext(name)[1].lower()
    if suffix not in suffixes and _FORMAT_SUFFIXES.fullmatch(suffix):
        raise UrError(f"{without_controls(name)} would hold {content}, not {suffix} data: end it in {suffixes[0]}")


def clear_abandoned(paths: Iterable[StrPath], seconds: float) -> None:
    """Deletes those of these unfinished files that nobody has written to for `seconds`: their writers were killed."""
    for path in paths:
        with suppress(OSError):
            if time.time() - os.path.getmtime(path) > seconds:
                os.unlink(path)


def write_text(path: StrPath, text: str) -> None:
    """Writes `text` to `path` atomically, as UTF-8."""
    with atomic_write(path) as file:
        file.write(text.encode())
