"""Agents: functions from a state to a move, which can also play in compiled form."""

import copy
import re
import threading
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from types import MappingProxyType
from typing import Any, SupportsIndex, TypeAlias

from ..errors import UrError
from ..evaluation.evaluator import Evaluator, EvaluatorLike, name_of
from ..rules import Move, State, Variant, as_decision, as_state, seed_stream
from ..search import engine, evaluators
from ..support.checks import flag, shown
from ..support.forks import after_fork
from ..support.naming import public
from ..support.pickles import current_fields
from . import players

AgentLike: TypeAlias = str | Callable[[State], Move]

LEVELS = ("easy", "normal", "hard", "expert", "perfect")

_HEURISTICS: dict[str, type[players.Player]] = {
    "random": players.Random,
    "first": players.First,
    "last": players.Last,
    "greedy": players.Greedy,
    "easy": players.Easy,
}
_SEARCHES = {"normal": ("classic", 2), "hard": ("classic", 5), "expert": (None, 5), "perfect": ("perfect", 1)}
NAMES = (*_HEURISTICS, *_SEARCHES)
RESPONSE_PREFIX = "best-response:"

NUMBERED_LEVELS = tuple(f"level:{number}" for number in range(1, players.TOP_LEVEL + 1))

_stream_lock = threading.RLock()  # Held while a seeded agent draws from its stream.


def _free_stream_lock() -> None:
    global _stream_lock
    _stream_lock = threading.RLock()


after_fork(_free_stream_lock)


@public()
class Agent:
    """A function from a state with its roll to a move, in any variant. `ur.agent` makes one.

    It pickles, and threads may share it.

    Attributes
    ----------
    name : str
        What reports call it. You may change it.
    """

    _selective = False
    _seconds: float | None = None

    def __init__(self, name: str, seed: SupportsIndex | None) -> None:
        self.name = name
        self._take_seed(seed)

    def _take_seed(self, seed: SupportsIndex | None) -> None:
        self._stream = None if seed is None else seed_stream(seed)  # Without a seed, a copy must not repeat it.
        self._salt = self._stream or 0  # What its seed adds to that of a match.

    def __call__(self, state: State) -> Move:
        """Return its move, which is `ur.PASS` if there is none. The state must have its roll."""
        state = as_decision(state)
        if self._stream is None:
            return self._player(state.variant).move(state)
        with nullcontext() if self._calls_python else _stream_lock:  # No lock is held while a user's code runs.
            player = self._player(state.variant)
            move = player.move(state)
            self._stream = player.stream
        return move

    def _player(self, variant: Variant) -> players.Player:
        """A new compiled player for `variant`, whose randomness starts where this agent's stands."""
        player = self._compile(variant)
        player.stream = seed_stream(None) if self._stream is None else self._stream
        return player

    def _compile(self, variant: Variant) -> players.Player:
        raise NotImplementedError

    @property
    def _calls_python(self) -> bool:
        """Whether it runs a user's function, which may not be safe in threads."""
        return False

    @property
    def _chooses_at_random(self) -> bool:
        return False

    @property
    def _has_time_limit(self) -> bool:
        """Whether its moves depend on the clock, so that nothing repeats or foretells them."""
        return self._seconds is not None

    @property
    def _sees_colour(self) -> bool:
        """Whether it may play light and dark differently."""
        return self._calls_python

    def _full_search(self, variant: Variant) -> tuple[EvaluatorLike, int] | None:
        """Its evaluator and depth, if those alone decide its moves."""
        return None

    @property
    def _is_perfect(self) -> bool:
        """Whether it plays by whichever solution is at hand."""
        return False

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(current_fields(saved))

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<ur.agent {self.name}>"


@public()
class _Heuristic(Agent):
    """Moves without a search."""

    def __init__(self, heuristic: str, seed: SupportsIndex | None) -> None:
        super().__init__(heuristic, seed)
        self._kind = heuristic

    def _compile(self, variant: Variant) -> players.Player:
        return _HEURISTICS[self._kind](variant)

    @property
    def _chooses_at_random(self) -> bool:
        return self._kind in ("random", "easy")


@public()
class _Level(_Heuristic):
    """A numbered level below the top, which errs as levels.pxd describes."""

    def _compile(self, variant: Variant) -> players.Player:
        searcher = engine.searcher_for(evaluators.resolve(None, variant), 1)
        return players.LevelPlayer(variant, searcher, NUMBERED_LEVELS.index(self._kind) + 1)

    @property
    def _chooses_at_random(self) -> bool:
        return True


@public()
class _Search(Agent):
    """Makes the best move by an evaluator at a depth."""

    _kept_nets: Mapping[Variant, Evaluator] = MappingProxyType({})  # Old pickles lack it, and those of `Agent`.

    def __init__(
        self,
        name: str,
        seed: SupportsIndex | None,
        evaluator: EvaluatorLike,
        depth: int,
        selective: bool = False,
        seconds: float | None = None,
    ) -> None:
        super().__init__(name, seed)
        self._evaluator, self._depth, self._selective, self._seconds = evaluator, depth, selective, seconds

    def __call__(self, state: State) -> Move:
        evaluator = self._evaluator_for(as_state(state).variant) if self._evaluator == "net" else self._evaluator
        return engine.best_move(
            state, self._depth, seconds=self._seconds, evaluator=evaluator, selective=self._selective
        )

    def _evaluator_for(self, variant: Variant) -> EvaluatorLike:
        """It holds on to a stored net that it has found, so that every game, copy and pickle plays by the same one."""
        if self._evaluator == "net" and variant not in self._kept_nets and (net := evaluators.kept_net(variant)):
            self._kept_nets = {**self._kept_nets, variant: net}
        return self._kept_nets.get(variant, self._evaluator)

    def _compile(self, variant: Variant) -> players.Player:
        evaluator = evaluators.resolve(self._evaluator_for(variant), variant)
        searcher = engine.searcher_for(evaluator, self._depth, self._selective)
        searcher.time_limit = self._seconds or 0
        return players.SearchPlayer(variant, searcher, self._depth)

    @property
    def _calls_python(self) -> bool:
        return callable(self._evaluator)

    def _full_search(self, variant: Variant) -> tuple[EvaluatorLike, int] | None:
        if self._selective or self._has_time_limit:
            return None
        return self._evaluator_for(variant), self._depth

    @property
    def _is_perfect(self) -> bool:
        return self._evaluator == "perfect"


@public()
class _Function(Agent):
    """A user's function, with its moves checked."""

    def __init__(self, function: Callable[[State], Move], seed: SupportsIndex | None) -> None:
        super().__init__(name_of(function), seed)
        self._function = function

    def _compile(self, variant: Variant) -> players.Player:
        return players.FunctionPlayer(variant, self._function)

    @property
    def _calls_python(self) -> bool:
        return True


def agent(
    name: AgentLike | None = None,
    *,
    seed: SupportsIndex | None = None,
    evaluator: EvaluatorLike = None,
    depth: SupportsIndex | None = None,
    selective: bool = False,
    seconds: float | None = None,
) -> Agent:
    """Return an agent: a picklable function from a state with its roll to a move. Its name serves wherever it does.

    Parameters
    ----------
    name : str or callable, optional
        One of "random", "first", "last", "greedy", "easy", "normal", "hard", "expert", "perfect", and "level:1" to
        "level:10". Or EVALUATOR:DEPTH, such as "classic:3", or "net:5s" for a selective search. Or EVALUATOR@TIME, such
        as "net@10ms", in s, ms or us. Or a function of your own, which is asked for every move, forced ones and passes
        included. Without a name, the agent searches as `ur.best_move` does with the arguments below.
    seed : int, optional
        Fixes the choices of "random", "easy", the levels and a policy of probabilities. A copy, a pickle or a forked
        process then repeats the choices that the original would make. Without a seed, each makes its own.
    evaluator : optional
        As for `ur.best_move`.
    depth : int, optional
        By default 5, or with `seconds`, as deep as the time allows.
    selective : bool, default False
        Whether to use the selective search.
    seconds : float, optional
        The wall-clock time for each move. Such an agent's moves depend on the machine and its load, so a seed does not
        repeat its games, and forecasts, best responses and exact regret refuse it.

    Raises
    ------
    UrError
        For an unknown name, or a name together with an evaluator or a depth.

    Examples
    --------
    >>> ur.agent("greedy")(ur.State(light=[2, 6], dark=[7], roll=1))
    ur.Move(6, 7, capture=True)
    >>> ur.agent(evaluator="classic", depth=3), ur.agent(evaluator="classic", seconds=0.01)
    (<ur.agent classic:3>, <ur.agent classic@10ms>)
    """
    selective = flag(selective, "selective")
    if name is None:
        return _searching(seed, evaluators.checked(evaluator), *engine.limits(depth, seconds), selective)
    if evaluator is not None or depth is not None:
        raise UrError("an agent takes a name, or an evaluator and a depth, but not both")
    if selective or seconds is not None:
        if not isinstance(plain := agent(name), _Search):
            raise UrError(
                f"{plain} does not search, so it cannot {'be selective' if selective else 'have a time limit'}"
            )
        depth = None if isinstance(name, str) and name.strip().lower() in evaluators.NAMES else plain._depth
        selective, seconds = selective or plain._selective, plain._seconds if seconds is None else seconds
        return agent(seed=seed, evaluator=plain._evaluator, depth=depth, selective=selective, seconds=seconds)
    if isinstance(name, str):
        text, seconds = without_time_limit(name)
        return _named(name, seed) if seconds is None else agent(text, seed=seed, seconds=seconds)
    if isinstance(name, Agent) and name._chooses_at_random and seed is not None:
        name = copy.copy(name)
        name._take_seed(seed)
    if isinstance(name, Agent):
        return name
    if isinstance(name, type):
        raise UrError(f"the agent is the class {name.__name__}: call it, and pass what that makes")
    if isinstance(name, Evaluator):
        raise UrError(f"{name_of(name)} {players.EVALUATOR_AS_AGENT}")
    if not callable(name):
        raise UrError(f"an agent is a name or a function from a state to a move, not {shown(name)}")
    return _Function(name, seed)


def as_agent(given: AgentLike) -> Agent:
    """The agent that an argument gives. None is not one, although `agent()` has a default."""
    if given is None:
        raise UrError("an agent is a name or a function from a state to a move, not None")
    return agent(given)


def without_time_limit(text: str) -> tuple[str, float | None]:
    """An agent's name without any ending such as "@10ms", and that time in seconds."""
    if timed := re.fullmatch(r"(.*)@ *(\d*\.?\d+(?:e[-+]?\d+)?) *([muµ]?s)", text.strip(), re.IGNORECASE):
        return timed[1], float(timed[2]) / {"s": 1, "ms": 1e3}.get(timed[3].lower(), 1e6)
    return text, None


def _searching(
    seed: SupportsIndex | None, evaluator: EvaluatorLike, depth: int, seconds: float, selective: bool
) -> Agent:
    if evaluator == "perfect":
        return _Search("perfect", seed, evaluator, depth)
    name = name_of(evaluator)
    if selective or not seconds or depth < engine.MAX_DEPTH:
        name += f":{depth}{'s' * selective}"
    if seconds:
        name += f"@{seconds:g}s" if seconds >= 1 else f"@{1000 * seconds:g}ms"
    return _Search(name, seed, evaluator, depth, selective, seconds or None)


def _named(text: str, seed: SupportsIndex | None) -> Agent:
    name, colon, depth = (part.strip() for part in text.lower().partition(":"))
    if "@" in text:
        raise UrError(f"the time in {shown(text)} must be a number with s, ms or us, as in net@10ms")
    if not colon and name in _HEURISTICS:
        return _Heuristic(name, seed)
    if not colon and name in _SEARCHES:
        return _Search(name, seed, *_SEARCHES[name])
    if name == "level":
        if (level := f"level:{depth}") not in NUMBERED_LEVELS:
            raise UrError(f"the levels are level:1 to level:10, not {shown(text)}")
        is_top = level == NUMBERED_LEVELS[-1]
        return _Search(level, seed, None, players.TOP_LEVEL_DEPTH) if is_top else _Level(level, seed)
    if name + colon == RESPONSE_PREFIX:
        raise UrError(f"{shown(text)} needs its rules: make it with ur.best_response(rival, variant)")
    if name not in evaluators.NAMES:
        raise UrError(
            f"unknown agent {shown(text)}: choose from {', '.join(NAMES)}, level:1 to level:10, "
            "EVALUATOR:DEPTH, as in classic:3, or EVALUATOR@TIME, as in net@10ms"
        )
    selective, depth = depth.endswith("s"), depth.removesuffix("s")
    if colon and not (depth.isdecimal() and len(depth) < 10):
        raise UrError(f"the depth in {shown(text)} must be a whole number from 1 to {engine.MAX_DEPTH}")
    return agent(seed=seed, evaluator=name, depth=int(depth) if colon else None, selective=selective)
