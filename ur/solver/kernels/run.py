"""Solving a variant's layers in order, on any number of threads."""

import threading
import time
from collections import deque
from collections.abc import Callable
from itertools import takewhile
from mmap import mmap
from typing import Any, NamedTuple

from ...errors import EndlessPlayError
from ...rules import State, Variant
from ...support import memory
from ..formats.urt import VALUE_BYTES
from ..ranking import ranker
from ..table import Table
from ._allocation import allocations
from ._endless import endless_key
from ._layer import Layer
from .blocks.kernel import BlockKernel
from .converge import converge
from .general.kernel import GeneralKernel

_POSITIONS_A_THREAD = 50_000  # A smaller share of a layer is not worth the waiting.
_LARGE_SHARE = 1 / 8  # Of the layers' memory. Making room for a smaller layer costs more time than it is worth.
_REPORT_SECONDS = 0.1
_RARE = 1 / 7  # The least chance of a playable roll for which the block kernel is used.
_SEARCHED = "path pieces dice safe_rosettes rosette_rolls capture_rolls exact_exit rosettes"


class SolveStats(NamedTuple):
    """What a solve took."""

    positions: int
    updates: int

    @property
    def sweeps(self) -> float:
        """The mean over positions."""
        return self.updates / self.positions


def compute(
    variant: Variant,
    precision: str = "single",
    threads: int = 1,
    progress: Callable[[float], object] | None = None,
    kernel: str | None = None,
    build: str | None = None,
    keep: Callable[[memoryview], int] | None = None,
) -> tuple[Table, SolveStats]:
    """Solves `variant`. `kernel` is "blocks" or "general", and `build` is as for `cpu.load`; by default the fastest.

    `keep` is called now and then with as much of the start of the table as is final. It returns how many bytes it has
    safely stored. Their memory is given back, so they must not be read from the result.
    """
    run, size = _Run(_kernel_for(variant, precision, kernel, build)), ranker(variant).slots * VALUE_BYTES[precision]
    if isinstance(run.kernel, GeneralKernel):
        keep = None  # Its layers are spread over the whole table.
    task = f"solving {variant} in double precision" if precision == "double" else f"solving {variant}"
    memory.require(size + run.all_bytes, task)
    _refuse_endless(variant, progress or float)
    values = memory.allocate(size)

    def report() -> None:
        if progress:
            progress(run.fraction_done())
        if keep:
            stored = keep(memoryview(values)[: run.leading_positions() * VALUE_BYTES[precision]])
            memory.release(values, 0, stored)

    run.solve(values, threads, report)
    return Table(variant, values), SolveStats(run.positions, run.updates)


def memory_needed(variant: Variant, precision: str) -> int:
    """The bytes that a solve takes."""
    return ranker(variant).slots * VALUE_BYTES[precision] + _Run(_kernel_for(variant, precision)).all_bytes


def _refuse_endless(variant: Variant, progress: Callable[[float], object]) -> None:
    if not _plainly_ends(variant) and (key := endless_key(variant, lambda: progress(0), _REPORT_SECONDS)):
        raise EndlessPlayError(
            f"cannot solve {variant}, since play may never end: from '{State.from_key(key, variant).notation()}' "
            "the sides can be stuck or go round for ever, whatever they roll"
        )


def _plainly_ends(variant: Variant) -> bool:
    """Whether the search for endless play, which can take as long as a solve, may be left out.

    A run of 0s lets one side play alone. Where both sides run the same way, nothing blocks the foremost piece, so its
    side can then bear a piece off. The same holds on the Masters path if no tile is safe. That much is proved.

    The other cases are known only from searches, which have found no endless rules among them, and so they allow only
    the settings that those searches covered.
    """
    zero, *rolls = map(bool, variant.roll_chances)
    never_blocked = variant.path in ("bell", "aseb") or (variant.path == "masters" and not variant._safe)
    if zero and never_blocked and variant._uses_only(f"{_SEARCHED} safe_squares entry_rolls repeat_rolls"):
        return True
    if not variant._uses_only(_SEARCHED):
        return False
    if not ranker(variant).lane:
        return all(rolls[:4]) and variant._settings["rosettes"] is None
    return all(rolls[:4]) or (zero and all(rolls[:3]))


def _kernel_for(variant: Variant, precision: str, kernel: str | None = None, build: str | None = None) -> Any:
    # Where a side seldom gets a roll that it can play, the block kernel needs many sweeps and its rounding errors add
    # up. The general kernel solves runs of passes in closed form.
    playable = variant.roll_chances[1] if variant.exact_exit else 1 - variant.roll_chances[0]
    if kernel == "general" or not ranker(variant).lane or (playable < _RARE and not kernel):
        return GeneralKernel(variant, precision == "double")
    return BlockKernel(variant, precision == "double", build)


class _Run:
    """Each thread starts the next layer if that is ready, and else helps with another thread's."""

    def __init__(self, kernel: Any) -> None:
        self.kernel = kernel
        self.pending: deque[Layer] = deque(kernel.layers.values())
        self.positions = sum(layer.positions for layer in self.pending)
        self.allocations = allocations(self.pending)
        self.bytes = max(allocation.end for allocation in self.allocations.values())
        self.all_bytes: int = self.bytes + kernel.overhead
        self.workers_on: dict[Layer, int] = {}  # The threads on each layer that is under way.
        self.solved: set[object] = set()
        self.fractions: dict[Layer, float] = {}
        self.after_sweep: Callable[[], None] = lambda: None
        self.updates = 0
        self.errors: list[BaseException] = []
        self.changed = threading.Condition()
        self.ended = threading.Event()

    def fraction_done(self) -> float:
        return sum(layer.positions * done for layer, done in self.fractions.copy().items()) / self.positions

    def leading_positions(self) -> int:
        """The positions of the layers before the first that is not solved."""
        leading = takewhile(lambda layer: layer.key in self.solved, self.kernel.layers.values())
        return sum(layer.positions for layer in leading)

    def solve(self, table: mmap, threads: int, report: Callable[[], object]) -> None:
        self.table, self.span = table, memory.allocate(self.bytes)
        self.memory = memoryview(self.span)
        self.kernel.prepare(threads)
        workers: list[threading.Thread] = []
        try:
            for _ in range(min(threads, 1 + self.positions // _POSITIONS_A_THREAD)):
                workers.append(threading.Thread(target=self.work, name="ur-solver"))
                try:
                    workers[-1].start()
                except RuntimeError:  # The system allows no more, and fewer give the same result.
                    if len(workers) == 1:
                        self.work_alone(report)
                    break
            while not self.ended.is_set():
                report()
                self.ended.wait(_REPORT_SECONDS)
        finally:
            self.end()
            for worker in filter(threading.Thread.is_alive, workers):
                worker.join()
            for layer in self.fractions:
                layer.release()
            self.memory.release()
            del self.span
        if self.errors:
            raise self.errors[0]

    def end(self) -> None:
        with self.changed:
            self.ended.set()
            for layer in self.workers_on:
                layer.close()
            self.changed.notify_all()

    def work(self) -> None:
        try:
            while job := self.next_job():
                job()
        except BaseException as error:
            self.errors.append(error)
            self.end()

    def work_alone(self, report: Callable[[], object]) -> None:
        """Solves on the calling thread, as in a browser, and so reports between sweeps."""
        due = 0.0

        def report_if_due() -> None:
            nonlocal due
            if time.monotonic() >= due:
                report()
                due = time.monotonic() + _REPORT_SECONDS

        self.after_sweep = report_if_due
        self.work()
        del self.after_sweep  # It refers to this run, and the cycle would keep the table in memory.

    def next_job(self) -> Callable[[], None] | None:
        with self.changed:
            while not self.ended.is_set():
                if self.pending and self.allocations[self.pending[0].key].after <= self.solved:
                    layer = self.pending.popleft()
                    self.fractions[layer] = 0
                    self.workers_on[layer] = 1
                    self.changed.notify_all()
                    return lambda: self.solve_layer(layer)
                shares = {layer: layer.positions / (count + 1) for layer, count in self.workers_on.items()}
                if shares and shares[busiest := max(shares, key=shares.__getitem__)] >= _POSITIONS_A_THREAD:
                    self.workers_on[busiest] += 1
                    return busiest.help
                self.changed.wait()
        return None

    def make_room(self, converged: Layer) -> None:
        """Gives back the memory that no layer is using or will read, before `converged` fills its part of the table."""
        with self.changed:
            needed = {
                key for layer in (*self.pending, *self.workers_on) if layer is not converged for key in layer.needs
            }
            kept = (needed & self.solved) | {layer.key for layer in self.workers_on}
            free_from = 0
            for start, end in sorted(self.allocations[key][:2] for key in kept):
                memory.release(self.span, free_from, start)
                free_from = end
            memory.release(self.span, free_from, self.bytes)

    def solve_layer(self, layer: Layer) -> None:
        def swept(done: float) -> None:
            self.fractions[layer] = done
            self.after_sweep()

        allocation = self.allocations[layer.key]
        layer.open(self.kernel, self.memory[allocation.start : allocation.end], self.table)
        layer.guess()
        sweeps = converge(layer, self.kernel.tolerance, swept)
        if layer.bytes > self.bytes * _LARGE_SHARE:
            self.make_room(layer)
        layer.export()
        layer.release()
        with self.changed:
            layer.close()
            del self.workers_on[layer]
            self.solved.add(layer.key)
            self.fractions[layer] = 1
            self.updates += sweeps * layer.positions
            if len(self.solved) == len(self.allocations):
                self.ended.set()
            self.changed.notify_all()
