"""Choosing moves and weighing positions by search."""

import functools
import threading
import weakref
from collections.abc import Callable
from typing import Any, NamedTuple, SupportsIndex, TypeVar

from ..errors import UrError
from ..evaluation.choice import Choice
from ..evaluation.compiled import CompiledEvaluator
from ..evaluation.evaluator import EvaluatorLike
from ..rules import Move, Side, State, as_decision, as_side, as_state
from ..support import cpu
from ..support.checks import flag, integer, real
from ..support.forks import after_fork
from ..support.naming import public
from .evaluators import checked, resolve
from .searcher import Searcher, SearcherPool

DEFAULT_DEPTH = 5
MAX_DEPTH = 32
DEFAULT_TABLE_MB = 16
MAX_TABLE_MB = 65536

_Answer = TypeVar("_Answer")
_Whole = SupportsIndex | None

_TreeSearch: Callable[[int, bool], Searcher] = cpu.load("ur.search._tree").TreeSearch


@public()
class Stats(NamedTuple):
    """What a search cost."""

    depth: int
    """The deepest search that finished."""
    nodes: int
    """The positions reached by a move or a pass, leaves included."""
    table_hits: int
    """The times that the table spared a search."""
    seconds: float


def new_searcher(table_mb: float = DEFAULT_TABLE_MB, prune: bool = True) -> Searcher:
    """A searcher with a table of its own, for one thread at a time."""
    if not 0 <= real(table_mb, "table_mb") <= MAX_TABLE_MB:
        raise UrError(f"table_mb must be from 0 to {MAX_TABLE_MB}, not {table_mb}")
    return _TreeSearch(int(float(table_mb) * 2**20), flag(prune, "prune"))


def searcher_for(evaluator: CompiledEvaluator, depth: int, selective: bool = False) -> Searcher:
    """A searcher that uses `evaluator`, with no more table than `depth` can fill."""
    searcher = new_searcher(0 if evaluator.exact else min(DEFAULT_TABLE_MB, 4.0**depth / 4096))
    searcher.use(evaluator)
    searcher.selective = selective
    return searcher


def limits(depth: _Whole, seconds: float | None, shallowest: int = 1) -> tuple[int, float]:
    """The depth and the time (0 for none) at which a search stops."""
    if seconds is not None and real(seconds, "seconds") <= 0:
        raise UrError(f"seconds must be above 0, not {seconds}")
    if depth is None:
        depth = DEFAULT_DEPTH if seconds is None else MAX_DEPTH
    elif type(depth) is not int or not shallowest <= depth <= MAX_DEPTH:
        depth = integer(depth, "depth", shallowest, MAX_DEPTH)
    return depth, 0.0 if seconds is None else float(seconds)


def _best_move(
    searcher: Searcher | SearcherPool,
    state: State,
    depth: _Whole,
    seconds: float | None,
    roll: _Whole,
    evaluator: EvaluatorLike,
    selective: bool,
) -> Move:
    state = as_decision(state, roll)
    depth, seconds = limits(depth, seconds)
    selective = selective if selective is False else flag(selective, "selective")
    return searcher.best_move(resolve(evaluator, state.variant), state, depth, seconds, selective)


def _analyse(
    searcher: Searcher | SearcherPool,
    state: State,
    depth: _Whole,
    seconds: float | None,
    roll: _Whole,
    evaluator: EvaluatorLike,
) -> list[Choice]:
    state = as_decision(state, roll)
    depth, seconds = limits(depth, seconds)
    return searcher.analyse(resolve(evaluator, state.variant), state, depth, seconds)


def _win_chance(
    searcher: Searcher | SearcherPool,
    state: State,
    depth: _Whole,
    seconds: float | None,
    roll: _Whole,
    evaluator: EvaluatorLike,
    side: Side | str | None,
) -> float:
    state = as_state(state, roll)
    side = state.turn if side is None else as_side(side)
    depth, seconds = limits(depth, seconds, shallowest=0 if state.roll is None else 1)
    compiled = resolve(evaluator, state.variant)
    if state.winner is not None:
        return float(state.winner is side)
    chance = searcher.win_chance(compiled, state, depth, seconds)
    return chance if side is state.turn else 1 - chance


@public()
class Engine:
    """A search with its own evaluator, transposition table and statistics.

    `table_mb` (0 for no table) and `prune` change the cost of a search, never its answer. `selective` is the default of
    `best_move`, and the other methods stay exact. Threads that share an engine take turns.
    """

    def __init__(
        self,
        evaluator: EvaluatorLike = None,
        *,
        table_mb: float = DEFAULT_TABLE_MB,
        prune: bool = True,
        selective: bool = False,
    ) -> None:
        self._evaluator = checked(evaluator)
        self._searcher = new_searcher(table_mb, prune)
        self._settings: dict[str, Any] = {
            "table_mb": table_mb,
            "prune": prune,
            "selective": flag(selective, "selective"),
        }
        self._lock = threading.RLock()
        _engines[id(self)] = self

    @property
    def stats(self) -> Stats:
        """What the last call cost. All zeros if it needed no search."""
        with self._lock:
            searcher = self._searcher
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
        evaluator: EvaluatorLike = None,
        selective: bool | None = None,
    ) -> Move:
        """As `ur.best_move`."""
        evaluator = self._evaluator if evaluator is None else evaluator
        selective = self._settings["selective"] if selective is None else selective
        return self._ask(_best_move, state, depth, seconds, roll, evaluator, selective)

    def analyse(
        self,
        state: State,
        depth: SupportsIndex | None = None,
        *,
        seconds: float | None = None,
        roll: SupportsIndex | None = None,
        evaluator: EvaluatorLike = None,
    ) -> list[Choice]:
        """As `ur.analyse`."""
        return self._ask(_analyse, state, depth, seconds, roll, self._evaluator if evaluator is None else evaluator)

    def win_chance(
        self,
        state: State,
        depth: SupportsIndex | None = None,
        *,
        seconds: float | None = None,
        roll: SupportsIndex | None = None,
        evaluator: EvaluatorLike = None,
        side: Side | str | None = None,
    ) -> float:
        """As `ur.win_chance`."""
        return self._ask(
            _win_chance, state, depth, seconds, roll, self._evaluator if evaluator is None else evaluator, side
        )

    def _expire(self) -> None:
        """From any thread: this search against the clock, and every later one, has run out of time."""
        self._searcher.expired = True

    def _ask(self, question: Callable[..., _Answer], *arguments: object) -> _Answer:
        with self._lock:
            self._searcher.reset_stats()
            return question(self._searcher, *arguments)

    def __reduce__(self) -> tuple[Callable[[], "Engine"], tuple[()]]:
        return functools.partial(Engine, self._evaluator, **self._settings), ()

    def __repr__(self) -> str:
        table_mb, prune, selective = self._settings.values()
        return f"ur.Engine({self._evaluator!r}, table_mb={table_mb}, prune={prune}{', selective=True' * selective})"


_engines: weakref.WeakValueDictionary[int, Engine] = weakref.WeakValueDictionary()
_pool = SearcherPool(new_searcher)


def _free_engines() -> None:
    """Gives a new lock and table to each engine that another thread was using."""
    for engine in list(_engines.values()):
        if engine._lock.acquire(blocking=False):
            engine._lock.release()
        else:
            Engine.__init__(engine, engine._evaluator, **engine._settings)


after_fork(_free_engines)


def best_move(
    state: State,
    depth: SupportsIndex | None = None,
    *,
    seconds: float | None = None,
    roll: SupportsIndex | None = None,
    evaluator: EvaluatorLike = None,
    selective: bool = False,
) -> Move:
    """The best move in `state`, which has its roll unless `roll` gives it. Of equal moves, the first.

    The search looks `depth` moves ahead (5 unless `seconds` is given), or deepens until `seconds` have passed,
    whichever comes first. A forced move is returned at once. `evaluator` is "classic", "net", "perfect", a `Classic`,
    a `Net`, a `Solution`, or a function from a state before its roll to the mover's chance of winning.

    A `selective` search follows only the moves that look nearly best. It is far quicker, and now and then differs.
    """
    return _best_move(_pool, state, depth, seconds, roll, evaluator, selective)


def analyse(
    state: State,
    depth: SupportsIndex | None = None,
    *,
    seconds: float | None = None,
    roll: SupportsIndex | None = None,
    evaluator: EvaluatorLike = None,
) -> list[Choice]:
    """Every legal move with the mover's chance of winning after it, best first. Arguments as for `best_move`."""
    return _analyse(_pool, state, depth, seconds, roll, evaluator)


def win_chance(
    state: State,
    depth: SupportsIndex | None = None,
    *,
    seconds: float | None = None,
    roll: SupportsIndex | None = None,
    evaluator: EvaluatorLike = None,
    side: Side | str | None = None,
) -> float:
    """The chance that `side` (by default, the one whose turn it is) wins, before or after the roll.

    Before the roll, `depth=0` gives the evaluator's own opinion. Other arguments as for `best_move`.
    """
    return _win_chance(_pool, state, depth, seconds, roll, evaluator, side)
