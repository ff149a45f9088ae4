"""Writing files so that a crash, a kill or a full disk never leaves half of one."""

import errno
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from ..errors import UrError

StrPath = str | os.PathLike[str]
Identity = tuple[int, int, int]


@contextmanager
def atomic_write(path: StrPath) -> Iterator[BinaryIO]:
    """Opens a new binary file, which takes the place of `path` only if the block ends without an error.

    Until then it is `.NAME.RANDOM.part` in the same folder. A link is followed, and a replaced file keeps its mode.
    A read-only file is refused. An OSError names `path`.
    """
    target = os.path.realpath(path)
    folder, name = os.path.split(target)
    partial = os.path.join(folder, f".{name[:100]}.{os.urandom(6).hex()}.part")
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # A device or a pipe is written to, never replaced.
            with open(path, "wb") as device:
                yield device
            return
        if read_only(target):
            raise PermissionError(errno.EACCES, "The file is read-only")
        with open(partial, "x+b") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            os.chmod(partial, os.stat(target).st_mode)
        os.replace(partial, target)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(partial)
        if isinstance(error, OSError) and error.errno and error.filename in (None, partial):
            error.filename = os.fspath(path)
        raise


def identity_of(path: StrPath) -> Identity:
    """What changes when the file is replaced or written to."""
    status = os.stat(path)
    return status.st_ino, status.st_size, status.st_mtime_ns


def read_only(path: StrPath) -> bool:
    """Whether there is a file that must not be changed. Its mode binds the superuser too."""
    return os.path.isfile(path) and not (os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222)


def check_writable(path: StrPath) -> None:
    """Refuses a place that `atomic_write` could not save to, for use before a long wait."""
    folder = os.path.dirname(os.path.realpath(path))
    if not os.fspath(path) or os.path.isdir(path):
        raise UrError(f"cannot save to {os.fspath(path)!r}: that is not a file's name")
    if not os.path.isdir(folder):
        raise UrError(f"cannot save to {os.fspath(path)!r}: there is no such folder")
    if not os.access(folder, os.W_OK) and (os.path.isfile(path) or not os.path.exists(path)):
        raise UrError(f"cannot save to {os.fspath(path)!r}: the folder is read-only")
    if read_only(path):
        raise UrError(f"cannot save to {os.fspath(path)!r}: the file is read-only")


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
