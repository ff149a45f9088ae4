"""Mapping a file, and replacing or deleting one that some process may have mapped.

Windows refuses both. But if the file was opened to allow it, it can be renamed, and marked to go when it is let go.
"""

import mmap
import os
import sys
from contextlib import suppress
from typing import BinaryIO

from .memory import allocate

_GENERIC_READ, _SHARE_READ_WRITE_DELETE = 1 << 31, 7
_PART_BYTES = 16 << 20


def map_file(file: BinaryIO, size: int) -> mmap.mmap:
    """The first `size` bytes, read-only. They outlast `file`, and `replace` and `delete` too."""
    if sys.platform == "emscripten":  # A browser cannot map. It reads through a buffer, which parts keep small.
        copy = allocate(size)
        file.seek(0)
        while part := file.read(min(_PART_BYTES, size - copy.tell())):
            copy.write(part)
        return copy
    if sys.platform != "win32":
        return mmap.mmap(file.fileno(), size, access=mmap.ACCESS_READ)
    import ctypes
    import msvcrt
    from ctypes.wintypes import DWORD, HANDLE

    reopen = ctypes.WinDLL("kernel32", use_last_error=True).ReOpenFile
    reopen.argtypes, reopen.restype = (HANDLE, DWORD, DWORD, DWORD), ctypes.c_ssize_t
    handle = reopen(msvcrt.get_osfhandle(file.fileno()), _GENERIC_READ, _SHARE_READ_WRITE_DELETE, 0)
    if handle == -1:
        raise ctypes.WinError(ctypes.get_last_error())
    with open(msvcrt.open_osfhandle(handle, os.O_RDONLY), "rb") as shared:
        return mmap.mmap(shared.fileno(), size, access=mmap.ACCESS_READ)


def spare_name(path: str) -> str:
    """`.NAME.RANDOM.part` beside `path`, for a file on its way in or out."""
    folder, name = os.path.split(path)
    name = os.fsencode(name)[:120].decode(errors="ignore")  # File systems limit a name's bytes, not its characters.
    return os.path.join(folder, f".{name}.{os.urandom(6).hex()}.part")


if sys.platform == "win32":

    def replace(source: str, target: str) -> None:
        try:
            os.replace(source, target)
        except PermissionError:
            if not os.path.isfile(target):  # Then no mapping is to blame.
                raise
            os.rename(target, old := spare_name(target))
            try:
                os.rename(source, target)
            except BaseException:
                os.rename(old, target)
                raise
            _let_go(old)

    def delete(path: str) -> None:
        if os.path.islink(path) or not os.path.isfile(path) or not os.access(path, os.W_OK):
            os.unlink(path)  # Only the link goes, or there is an error that says why not.
        else:
            os.rename(path, old := spare_name(path))
            _let_go(old)

    def _let_go(path: str) -> None:
        with suppress(OSError):  # It is then cleared later, with the other partial files.
            os.close(os.open(path, os.O_RDONLY | os.O_TEMPORARY))

else:
    replace, delete = os.replace, os.unlink
