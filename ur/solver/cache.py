"""The folder of solved tables."""

import functools
import itertools
import os
from contextlib import ExitStack, suppress
from typing import BinaryIO

from ..errors import NotSolvedError, UrError
from ..rules import Variant
from ..rules.settings import SETTINGS, phrase
from ..rules.variant import presets_holding
from ..support.files import Identity, atomic_write, clear_abandoned, identity_of
from ..support.folders import cache_dir
from ..support.mapped import delete
from .formats import urt
from .solution import Solution
from .table import BLOCK_BYTES, Table, checksums

PRECISIONS = tuple(urt.VALUE_BYTES)

_BATCH_BYTES = 16 << 20
_ABANDONED_SECONDS = 3600  # A partial file that nobody has written to for this long was left by a kill.

_opened: dict[str, tuple[Identity, dict[Variant, Table]]] = {}  # A file's own table, and those taken from it.
_damaged: set[tuple[str, Identity]] = set()  # Remembered, in case they cannot be deleted.


@functools.cache
def _file_name(variant: Variant, precision: str) -> str:
    tokens = [phrase(SETTINGS[name].token, value) for name, value in variant._settings.items()]
    tokens.sort(key=lambda token: token == "any-exit")  # It comes last in the files that users have.
    return "_".join([*filter(None, tokens), precision]) + urt.SUFFIX


def path_of(variant: Variant, precision: str) -> str:
    return os.path.join(cache_dir(), _file_name(variant, precision))


def open_table(variant: Variant, precision: str, part: Variant | None = None) -> Solution:
    """The cached solution, which is the caller's own to close. OSError if there is none, UrError if it is no good.

    With `part`, which is the same rules with fewer pieces, it is the solution of those.
    """
    path, part = path_of(variant, precision), part or variant
    known, tables = _opened.get(path, (None, {}))
    try:
        identity = identity_of(path)
    except OSError:
        _opened.pop(path, None)  # Its mapping would keep a deleted file on the disk.
        raise
    if known != identity:
        if (path, identity) in _damaged:
            raise UrError(f"{path} is damaged")
        solution = Solution.load(path)
        if solution.variant is not variant or solution.precision != precision:
            raise UrError(f"{path} holds another table: {solution.variant} in {solution.precision} precision")
        table = solution.compiled_for(variant)
        table.on_damage = lambda: _discard(path, identity, variant)
        tables = {variant: table}
        _opened[path] = identity, tables
    if part not in tables:
        tables[part] = tables[variant].part_for(part)
    return Solution(tables[part], path)


def remove(path: str, identity: Identity) -> None:
    """Deletes a table if it can, unless it has been replaced."""
    _opened.pop(path, None)
    with suppress(OSError):
        if identity_of(path) == identity:
            delete(path)


def _discard(path: str, identity: Identity, variant: Variant) -> UrError:
    """Drops a damaged table, so that the next solve replaces it."""
    _damaged.add((path, identity))
    remove(path, identity)
    return NotSolvedError(f"the cached table {path} was damaged, and has been discarded: {_advice(variant)}")


def _advice(variant: Variant) -> str:
    return f'run `ur solve {variant}`, or call ur.solve("{variant}")'


def cached(variant: Variant | str = "finkel") -> Solution:
    """Open the cached solution of a variant. It never solves, and repeated calls are quick.

    Parameters
    ----------
    variant : Variant or str, default "finkel"
        Rules that have no table of their own use that of a preset which differs only in having more pieces.

    Returns
    -------
    Solution
        In single precision if both are cached.

    Raises
    ------
    NotSolvedError
        If the cache has no usable table.

    Examples
    --------
    >>> _ = ur.solve("finkel,pieces=2")
    >>> ur.solver.cached("finkel,pieces=2")
    <ur.Solution of finkel,pieces=2: 12,869 positions>
    """
    variant = Variant.named(variant)
    problem = f"{variant} is not solved yet"
    for source, precision in itertools.product(dict.fromkeys((variant, *presets_holding(variant))), PRECISIONS):
        try:
            return open_table(source, precision, variant)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (OSError, UrError) as error:
            problem = f"the cached table of {source} is unusable ({error})"
    raise NotSolvedError(f"{problem}: {_advice(variant)}")


def _files(suffix: str) -> list[str]:
    try:
        names = os.listdir(cache_dir())
    except (FileNotFoundError, NotADirectoryError):
        return []
    return [os.path.join(cache_dir(), name) for name in sorted(names) if name.endswith(suffix)]


def tables() -> list[str]:
    """The paths of the cached tables."""
    return _files(urt.SUFFIX)


def partial_files() -> list[str]:
    """The paths of tables that are being written, or whose writer was killed."""
    return [path for path in _files(".part") if f"{urt.SUFFIX}." in os.path.basename(path)]


class PendingTable(ExitStack):
    """A table on its way into the cache. It is written while it is solved, so that little is left to wait for.

    It gets its name when the `with` block ends without an error.
    """

    def __init__(self, variant: Variant, precision: str) -> None:
        super().__init__()
        self._variant, self._precision = variant, precision
        self._head = urt.header(variant, precision)
        self._file: BinaryIO | None = None
        self._written = 0
        self.stored = 0
        """The bytes that are safely on the disk, and that the solve need not hold any longer."""
        self._sums = b""
        self._error: OSError | None = None

    def keep(self, values: memoryview) -> int:
        """Takes the values that are final so far, and returns `stored`. A failure waits for `finish`."""
        if self._error is None and len(values) - self._written >= _BATCH_BYTES:
            try:
                os.fsync(self._write(values[: len(values) - len(values) % BLOCK_BYTES]).fileno())
                self.stored = self._written
            except OSError as error:
                self._error = error
        return self.stored

    def finish(self, table: Table) -> None:
        if self._error:
            raise self._error
        file = self._write(table.values)
        file.write(urt.trailer(self._head, self._sums))

    def _write(self, values: memoryview) -> BinaryIO:
        if self._file is None:
            os.makedirs(cache_dir(), exist_ok=True)
            clear_abandoned(partial_files(), _ABANDONED_SECONDS)
            self._file = self.enter_context(atomic_write(path_of(self._variant, self._precision)))
            self._file.write(self._head)
        self._file.write(values[self._written :])
        self._sums += checksums(values[self._written :])
        self._written = len(values)
        return self._file
