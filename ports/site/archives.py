"""The Python that the site runs, as zip files of bytecode, so that the browser need not compile it at each start."""

import importlib.util
import io
import marshal
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path

_EXTENSION = ".cpython-313-wasm32-emscripten.so"
_UNUSED_LAYERS = ("cli", "console", "exact", "learning", "matches", "measure", "terminal", "training", "web")
# The larger parts of the standard library that neither Pyodide nor the board imports.
_UNUSED_LIBRARY = re.compile(
    r"(_pydatetime|_pyio|_pyrepl|_strptime|argparse|bdb|calendar|cmd|compileall|configparser|cProfile|ctypes|doctest"
    r"|email|filecmp|fileinput|ftplib|http|imaplib|importlib/metadata|logging/(config|handlers)|mailbox|mimetypes"
    r"|modulefinder|multiprocessing|netrc|optparse|pdb|pickletools|plistlib|poplib|profile|pstats|pyclbr|pydoc|shelve"
    r"|smtplib|socketserver|stringprep|symtable|tabnanny|tarfile|timeit|tomllib|trace|unittest|urllib/request|wave"
    r"|wsgiref|xml|xmlrpc|zipapp|zoneinfo|encodings/(?!__init__|aliases|ascii|cp437|cp1252|latin_1|utf|.*escape)\w+"
    r"|asyncio/(__main__|proactor_events|windows_\w+))\b"
)


def standard_library(original: Path) -> bytes:
    """Pyodide's, less what is never used."""
    with zipfile.ZipFile(original) as library:
        names = [name for name in library.namelist() if not _UNUSED_LIBRARY.match(name)]
        return _zipped(_compiled(name, library.read(name)) for name in names)


def package(compiled: Path, modules: Iterable[str]) -> bytes:
    """`host.py` and the `ur` package, with the `modules` that are in the folder `compiled`, and without its weights."""
    files = [("host.py", Path(__file__).with_name("host.py"))]
    for path in sorted(Path("ur").rglob("*")):
        if path.suffix in (".py", ".css") and path.parts[1] not in _UNUSED_LAYERS:
            files.append((path.as_posix(), path))
    files += [(module + _EXTENSION, compiled / f"{module}.so") for module in sorted(modules)]
    return _zipped(_compiled(name, path.read_bytes()) for name, path in files)


def _compiled(name: str, content: bytes) -> tuple[str, bytes]:
    """A source file as bytecode with no docstrings, and any other as it is."""
    if not name.endswith(".py"):
        return name, content
    code = compile(content, name, "exec", dont_inherit=True, optimize=2)
    return f"{name}c", importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def _zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    """With no dates, so that the same files give the same bytes, and uncompressed, since gzip does better whole."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files:
            archive.writestr(zipfile.ZipInfo(name), data)
    return content.getvalue()
