"""Choosing moves and weighing positions by search."""

import functools
import threading
import weakref
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple, SupportsIndex

from ..errors import UrError
from ..evaluation.choice import Choice
from ..evaluation.compiled import CompiledEvaluator
from ..evaluation.evaluator import EvaluatorLike
from ..rules import Move, Side, State, as_decision, as_side, as_state
from ..support import cpu
from ..support.checks import flag, integer, real
from ..support.forks import after_fork
from ..support.naming import public
from .evaluators import checked, perfect_mover, resolve, resolve_mover
from .searcher import CHANCE, CHOICES, MOVE, SELECTIVE_MOVE, Searcher

DEFAULT_DEPTH = 5
MAX_DEPTH = 32
DEFAULT_TABLE_MB = 16
MAX_TABLE_MB = 65536

_MOVE_GOALS = MOVE, SELECTIVE_MOVE
_Whole = SupportsIndex | None

_TreeSearch: Callable[[int, bool], Searcher] = cpu.load("ur.search._tree").TreeSearch


@public()
class Stats(NamedTuple):
    """What a search cost.

    Attributes
    ----------
    depth : int
        The depth whose answer was given: with a time limit, the deepest that finished. A forced move takes depth 1.
    nodes : int
        The positions reached by a move or a pass, leaves included.
    table_hits : int
        The times that the transposition table spared a search.
    seconds : float
        The time that it took.
    """

    depth: int
    nodes: int
    table_hits: int
    seconds: float


def new_searcher(table_mb: float = DEFAULT_TABLE_MB, prune: bool = True) -> Searcher:
    """A searcher with a table of its own, for one thread at a time."""
    if not 0 <= real(table_mb, "table_mb") <= MAX_TABLE_MB:
        raise UrError(f"table_mb must be from 0 to {MAX_TABLE_MB}, not {table_mb}")
    return _TreeSearch(int(float(table_mb) * 2**20), flag(prune, "prune"))


def searcher_for(evaluator: CompiledEvaluator, depth: int, selective: bool = False) -> Searcher:
    """A searcher that uses `evaluator`, with no more table than `depth` can fill."""
    depth = DEFAULT_DEPTH if evaluator.corrected else depth  # Perfect moves search up to so deep, whatever is asked.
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


def _search(
    engine: "Engine | None", goal: int, state: State, depth: _Whole, seconds: float | None, evaluator: EvaluatorLike
) -> Any:
    """The answer of `engine`, or else of an idle searcher, so that threads never wait for each other."""
    depth, seconds = limits(depth, seconds, 0 if state.roll is None else 1)
    if engine is not None and evaluator is None:
        evaluator = engine._evaluator
    compiled = (resolve_mover if goal in _MOVE_GOALS else resolve)(evaluator, state.variant)
    if engine is None:
        return _answer_of_idle_searcher(compiled, state, depth, seconds, goal)
    with engine._lock:
        engine._searcher.reset_stats()
        return engine._searcher.answer(compiled, state, depth, seconds, goal)


def _answer_of_idle_searcher(compiled: CompiledEvaluator, state: State, depth: int, seconds: float, goal: int) -> Any:
    try:
        searcher = _idle.pop()
    except IndexError:
        searcher = new_searcher()
    try:
        return searcher.answer(compiled, state, depth, seconds, goal)
    finally:
        _idle.append(searcher)


def _move_goal(selective: bool) -> int:
    return SELECTIVE_MOVE if flag(selective, "selective") else MOVE


def _win_chance(
    engine: "Engine | None",
    state: State,
    depth: _Whole,
    seconds: float | None,
    evaluator: EvaluatorLike,
    side: Side | str | None,
) -> float:
    side = state.turn if side is None else as_side(side)
    chance: float = _search(engine, CHANCE, state, depth, seconds, evaluator)
    return chance if side is state.turn else 1 - chance


@public()
class Engine:
    """A search with its own evaluator, transposition table and statistics.

    Threads that share an engine take turns. The table and pruning change the cost of a search, never its answer: at a
    given depth the values are the same to the last bit, whatever was searched before.

    Parameters
    ----------
    evaluator : str, Evaluator or callable, optional
        The default of the methods, as for `best_move`.
    table_mb : float, default 16
        The size of the transposition table, from 0 (none) to 65,536 megabytes.
    prune : bool, default True
        Whether to skip moves that bounds or a net's proven margins rule out.
    selective : bool, default False
        The default of `best_move`. The other methods stay exact.

    Examples
    --------
    >>> engine = ur.Engine("classic", table_mb=4)
    >>> engine.best_move(ur.State(light=[2, 6], dark=[7], roll=1), depth=6)
    ur.Move(6, 7, capture=True)
    >>> engine.stats
    Stats(depth=6, nodes=..., table_hits=..., seconds=...)
    >>> engine.clear()
    >>> engine.analyse(ur.State(roll=2))[0].win_chance == engine.win_chance(ur.State(roll=2))
    True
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
            return Stats(*self._searcher.counts, self._searcher.seconds)

    def clear(self) -> None:
        """Empty the transposition table."""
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
        """Return the best move, as `ur.best_move` does, with this engine's defaults and table."""
        goal = _move_goal(self._settings["selective"] if selective is None else selective)
        move: Move = _search(self, goal, as_decision(state, roll), depth, seconds, evaluator)
        return move

    def analyse(
        self,
        state: State,
        depth: SupportsIndex | None = None,
        *,
        seconds: float | None = None,
        roll: SupportsIndex | None = None,
        evaluator: EvaluatorLike = None,
    ) -> list[Choice]:
        """Return every move with its value, as `ur.analyse` does, with this engine's evaluator and table."""
        return list(_search(self, CHOICES, as_decision(state, roll), depth, seconds, evaluator))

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
        """Return a side's chance, as `ur.win_chance` does, with this engine's evaluator and table."""
        return _win_chance(self, as_state(state, roll), depth, seconds, evaluator, side)

    def _expire(self) -> None:
        """From any thread: this search against the clock, and every later one, has run out of time."""
        self._searcher.expired = True

    def __reduce__(self) -> tuple[Callable[[], "Engine"], tuple[()]]:
        return functools.partial(Engine, self._evaluator, **self._settings), ()

    def __repr__(self) -> str:
        table_mb, prune, selective = self._settings.values()
        more = ", selective=True" if selective else ""
        return f"ur.Engine({self._evaluator!r}, table_mb={table_mb}, prune={prune}{more})"


_engines: weakref.WeakValueDictionary[int, Engine] = weakref.WeakValueDictionary()
_idle: deque[Searcher] = deque(maxlen=8)  # Each holds a table, so any more that were needed at once are dropped.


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
    """Return the best move by an expectiminimax search. Of equal moves, it is the one from the lowest square.

    It is safe from many threads at once, and Ctrl-C stops it. A forced move, or `PASS`, is returned at once.

    Parameters
    ----------
    state : State
        An unfinished position, with its roll unless `roll` gives it.
    depth : int, optional
        The moves to look ahead, from 1 to 32. It counts the move being chosen, passes, and the moves of extra rolls.
        By default it is 5, or with `seconds` as deep as the time allows.
    seconds : float, optional
        A time limit. The search deepens one move at a time, and answers from the deepest that finished. Depth 1
        always finishes.
    roll : int, optional
        The roll, in place of any that the state has.
    evaluator : str, Evaluator or callable, optional
        What values the positions at which the search stops: "net", "classic", "perfect", a `Net`, a `Classic`, a
        `Solution`, a `batched_evaluator`, or a function from a state before its roll to the chance that the side
        about to roll wins. The default is the net where one ships, and otherwise "classic". "perfect" gives the move of
        `perfect_move`, whatever the depth. Its win chances, which the other functions give, need a cached table.
    selective : bool, default False
        Follow only the moves that look nearly best. That is quicker, and now and then gives another move.

    Raises
    ------
    UrError
        If the game is over, there is no roll, or an argument is out of range.

    Examples
    --------
    >>> state = ur.State(light=[2, 6], dark=[7], roll=1)
    >>> ur.best_move(state, depth=5)
    ur.Move(6, 7, capture=True)
    >>> ur.best_move(state, seconds=0.01, evaluator="classic")
    ur.Move(6, 7, capture=True)
    """
    goal = MOVE if selective is False else _move_goal(selective)
    move: Move = _search(None, goal, as_decision(state, roll), depth, seconds, evaluator)
    return move


def perfect_move(state: State, roll: SupportsIndex | None = None) -> Move:
    """Return a move of perfect play: no other gives a win chance that is higher by more than 1e-9.

    Under the six presets, and with fewer pieces, it needs no table and takes microseconds. It is safe from many threads
    at once, and gives the same move on every machine. Under other rules it is the best move by the cached table, and
    is as exact as that.

    Parameters
    ----------
    state : State
        An unfinished position, with its roll unless `roll` gives it.
    roll : int, optional
        The roll, in place of any that the state has.

    Raises
    ------
    NotSolvedError
        Under other rules, if they have no cached table. `ur.solve` makes one.
    UrError
        If the game is over, or there is no roll.

    Examples
    --------
    >>> ur.perfect_move(ur.State(light=[2, 6], dark=[7]), roll=1)
    ur.Move(6, 7, capture=True)
    """
    state = as_decision(state, roll)
    compiled = perfect_mover(state.variant) or resolve("perfect", state.variant)
    move: Move = _answer_of_idle_searcher(compiled, state, 1, 0, MOVE)
    return move


def analyse(
    state: State,
    depth: SupportsIndex | None = None,
    *,
    seconds: float | None = None,
    roll: SupportsIndex | None = None,
    evaluator: EvaluatorLike = None,
) -> list[Choice]:
    """Return every legal move with the mover's chance of winning after it, best first.

    Parameters
    ----------
    state, depth, seconds, roll, evaluator
        As for `best_move`.

    Returns
    -------
    list of Choice
        Each has its exact value at that depth. Where there is no move, the one choice is `PASS`.

    Examples
    --------
    >>> for choice in ur.analyse(ur.State(light=[2, 6], dark=[7], roll=1), depth=5):
    ...     print(choice.move, round(choice.win_chance, 2))
    6-7 0.59
    0-1 0.54
    2-3 0.51
    """
    return list(_search(None, CHOICES, as_decision(state, roll), depth, seconds, evaluator))


def win_chance(
    state: State,
    depth: SupportsIndex | None = None,
    *,
    seconds: float | None = None,
    roll: SupportsIndex | None = None,
    evaluator: EvaluatorLike = None,
    side: Side | str | None = None,
) -> float:
    """Return a side's chance of winning, from 0 to 1.

    Parameters
    ----------
    state : State
        Any position: before its roll, after it, or finished.
    depth, seconds, roll, evaluator
        As for `best_move`. Before the roll, a depth of 0 gives the evaluator's own opinion.
    side : Side or str, optional
        Whose chance to give. By default, that of the side whose turn it is.

    Examples
    --------
    >>> round(ur.win_chance(ur.State(light=[2, 6], dark=[7]), side=ur.DARK), 2)
    0.42
    """
    return _win_chance(None, as_state(state, roll), depth, seconds, evaluator, side)
