"""Choosing moves and weighing positions by search."""

import functools
import threading
from collections.abc import Callable
from typing import Any, NamedTuple, SupportsIndex

from . import _kernel
from ._checks import flag, integer, real
from ._evaluators import Evaluator, checked, resolve
from ._searcher import Searcher
from .choice import Choice
from .errors import UrError
from .evaluation._judge import Judge
from .side import Side, as_side
from .state import Move, State, _checked, _decision

DEFAULT_DEPTH = 5
MAX_DEPTH = 32
DEFAULT_TABLE_MB = 16
MAX_TABLE_MB = 65536

_Kernel: Callable[[int, bool], Searcher] = _kernel.load("ur._search").Kernel


class Stats(NamedTuple):
    """What a search cost."""

    depth: int
    """The deepest search that finished."""
    nodes: int
    """The positions reached by a move or a pass, leaves included."""
    table_hits: int
    """The times that the table spared a search."""
    seconds: float


def _searcher(table_mb: float = DEFAULT_TABLE_MB, prune: bool = True) -> Searcher:
    if not 0 <= real(table_mb, "table_mb") <= MAX_TABLE_MB:
        raise UrError(f"table_mb must be from 0 to {MAX_TABLE_MB}, not {table_mb}")
    return _Kernel(int(float(table_mb) * 2**20), flag(prune, "prune"))


def _limits(depth: SupportsIndex | None, seconds: float | None, shallowest: int = 1) -> tuple[int, float]:
    """The depth and the time (0 for none) at which a search stops."""
    if seconds is not None and real(seconds, "seconds") <= 0:
        raise UrError(f"seconds must be above 0, not {seconds}")
    if depth is None:
        depth = DEFAULT_DEPTH if seconds is None else MAX_DEPTH
    elif type(depth) is not int or not shallowest <= depth <= MAX_DEPTH:
        depth = integer(depth, "depth", shallowest, MAX_DEPTH)
    return depth, 0.0 if seconds is None else float(seconds)


class Engine:
    """A search with its own evaluator, transposition table and statistics.

    `table_mb` (0 for no table) and `prune` change the cost of a search, never its answer. Threads that share an engine
    take turns.
    """

    def __init__(self, evaluator: Evaluator = None, *, table_mb: float = DEFAULT_TABLE_MB, prune: bool = True) -> None:
        self._evaluator = checked(evaluator)
        self._searcher = _searcher(table_mb, prune)
        self._settings: dict[str, Any] = {"table_mb": table_mb, "prune": prune}
        self._lock = threading.RLock()
        self._searched = False

    @property
    def stats(self) -> Stats:
        """What the last call cost. All zeros if it needed no search."""
        with self._lock:
            searcher = self._searcher
            if not self._searched:
                return Stats(0, 0, 0, 0.0)
            return Stats(searcher.depth, searcher.nodes, searcher.hits, searcher.seconds)

    def clear(self) -> None:
        """Empties the transposition table."""
        with self._lock:
            self._searcher.clear()

    def best_move(
        self,
        state: State,
        depth: SupportsIndex | None = None,
        *,
        seconds: float | None = None,
        roll: SupportsIndex | None = None,
        evaluator: Evaluator = None,
    ) -> Move:
        """As `ur.best_move`."""
        state = _decision(state, roll)
        depth, seconds = _limits(depth, seconds)
        judge = resolve(self._evaluator if evaluator is None else evaluator, state.variant)
        with self._lock:
            self._searched = isinstance(judge, Judge)
            if isinstance(judge, Judge):
                return self._searcher.best_move(judge, state, depth, seconds)
        return judge.best_move(state)

    def analyse(
        self,
        state: State,
        depth: SupportsIndex | None = None,
        *,
        seconds: float | None = None,
        roll: SupportsIndex | None = None,
        evaluator: Evaluator = None,
    ) -> list[Choice]:
        """As `ur.analyse`."""
        state = _decision(state, roll)
        depth, seconds = _limits(depth, seconds)
        judge = resolve(self._evaluator if evaluator is None else evaluator, state.variant)
        with self._lock:
            self._searched = isinstance(judge, Judge)
            if isinstance(judge, Judge):
                return self._searcher.analyse(judge, state, depth, seconds)
        return judge.analyse(state)

    def win_chance(
        self,
        state: State,
        depth: SupportsIndex | None = None,
        *,
        seconds: float | None = None,
        roll: SupportsIndex | None = None,
        evaluator: Evaluator = None,
        side: Side | str | None = None,
    ) -> float:
        """As `ur.win_chance`."""
        state = _checked(state, roll)
        side = state.turn if side is None else as_side(side)
        depth, seconds = _limits(depth, seconds, shallowest=0 if state.roll is None else 1)
        judge = resolve(self._evaluator if evaluator is None else evaluator, state.variant)
        with self._lock:
            self._searched = isinstance(judge, Judge) and state.winner is None
            if state.winner is not None:
                return float(state.winner is side)
            if isinstance(judge, Judge):
                chance = self._searcher.win_chance(judge, state, depth, seconds)
            else:
                chance = judge.win_chance(state)
        return chance if side is state.turn else 1 - chance

    def __reduce__(self) -> tuple[Callable[[], "Engine"], tuple[()]]:
        return functools.partial(Engine, self._evaluator, **self._settings), ()

    def __repr__(self) -> str:
        return f"ur.Engine({self._evaluator!r}, table_mb={self._settings['table_mb']}, prune={self._settings['prune']})"


# The engines that no call is using. A call takes one, or makes one, so that threads never wait for each other.
_idle: list[Engine] = []


def _take() -> Engine:
    try:
        return _idle.pop()
    except IndexError:
        return Engine()


def best_move(
    state: State,
    depth: SupportsIndex | None = None,
    *,
    seconds: float | None = None,
    roll: SupportsIndex | None = None,
    evaluator: Evaluator = None,
) -> Move:
    """The best move in `state`, which has its roll unless `roll` gives it. Of equal moves, the first.

    The search looks `depth` moves ahead (5 unless `seconds` is given), or deepens until `seconds` have passed,
    whichever comes first. A forced move is returned at once. `evaluator` is "classic", "net", "perfect", a `Classic`,
    a `Net`, a `Solution`, or a function from a state before its roll to the mover's chance of winning.
    """
    engine = _take()
    try:
        return engine.best_move(state, depth, seconds=seconds, roll=roll, evaluator=evaluator)
    finally:
        _idle.append(engine)


def analyse(
    state: State,
    depth: SupportsIndex | None = None,
    *,
    seconds: float | None = None,
    roll: SupportsIndex | None = None,
    evaluator: Evaluator = None,
) -> list[Choice]:
    """Every legal move with the mover's chance of winning after it, best first. Arguments as for `best_move`."""
    engine = _take()
    try:
        return engine.analyse(state, depth, seconds=seconds, roll=roll, evaluator=evaluator)
    finally:
        _idle.append(engine)


def win_chance(
    state: State,
    depth: SupportsIndex | None = None,
    *,
    seconds: float | None = None,
    roll: SupportsIndex | None = None,
    evaluator: Evaluator = None,
    side: Side | str | None = None,
) -> float:
    """The chance that `side` (by default, the one whose turn it is) wins, before or after the roll.

    Before the roll, `depth=0` gives the evaluator's own opinion. Other arguments as for `best_move`.
    """
    engine = _take()
    try:
        return engine.win_chance(state, depth, seconds=seconds, roll=roll, evaluator=evaluator, side=side)
    finally:
        _idle.append(engine)
