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
    r"(_pydatetime|_pyio|_pyrepl|argparse|bdb|configparser|ctypes|doctest|email|ftplib|http/(client|cookie\w+|server)"
    r"|imaplib|importlib/metadata|logging/(config|handlers)|mailbox|modulefinder|multiprocessing|optparse|pdb"
    r"|pickletools|plistlib|pstats|pydoc|smtplib|tarfile|tomllib|trace|unittest|urllib/request|wsgiref|xml|xmlrpc"
    r"|zoneinfo|encodings/(?!__init__|aliases|ascii|cp437|cp1252|latin_1|utf|.*escape)\w+)\b"
)


def standard_library(original: Path) -> bytes:
    """Pyodide's, without docstrings."""
    with zipfile.ZipFile(original) as library:
        names = [name for name in library.namelist() if not _UNUSED_LIBRARY.match(name)]
        return _zipped(_compiled(name, library.read(name), optimize=2) for name in names)


def package(compiled: Path, modules: Iterable[str]) -> bytes:
    """`host.py` and the `ur` package, with the `modules` that are in the folder `compiled`, and without its nets."""
    files = [("host.py", Path(__file__).with_name("host.py"))]
    for path in sorted(Path("ur").rglob("*")):
        if path.suffix in (".py", ".css") and path.parts[1] not in _UNUSED_LAYERS:
            files.append((path.as_posix(), path))
    files += [(module + _EXTENSION, compiled / f"{module}.so") for module in sorted(modules)]
    return _zipped(_compiled(name, path.read_bytes(), optimize=0) for name, path in files)


def _compiled(name: str, content: bytes, optimize: int) -> tuple[str, bytes]:
    """A source file as bytecode, and any other as it is."""
    if not name.endswith(".py"):
        return name, content
    code = compile(content, name, "exec", dont_inherit=True, optimize=optimize)
    return f"{name}c", importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def _zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    """With no dates, so that the same files give the same bytes, and uncompressed, since gzip does better whole."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files:
            archive.writestr(zipfile.ZipInfo(name), data)
    return content.getvalue()
