"""Agents: functions from a state to a move, which can also play in compiled form.

The package asks an `Agent` only for what that class declares without an underscore. `player` gives its compiled form,
and the rest says how it chooses. A new kind of agent writes `_compile`, and overrides the answers that differ.
"""

import copy
import threading
import warnings
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from types import MappingProxyType
from typing import Any, SupportsIndex, TypeAlias

from ..errors import UrError
from ..evaluation.evaluator import Evaluator, EvaluatorLike, name_of
from ..rules import Move, State, Variant, as_decision, as_state, seed_stream
from ..rules.variant import presets_holding
from ..search import engine, evaluators
from ..support.checks import flag, shown
from ..support.forks import after_fork
from ..support.naming import public
from ..support.pickles import current_fields
from . import players
from .names import NUMBERED_LEVELS, AgentName, parse

AgentLike: TypeAlias = str | Callable[[State], Move] | Evaluator  # Of the evaluators, only a `Solution` serves.

_HEURISTICS: dict[str, type[players.Player]] = {
    "random": players.Random,
    "first": players.First,
    "last": players.Last,
    "greedy": players.Greedy,
    "easy": players.Easy,
}
_SEARCHES = {"normal": ("classic", 2), "hard": ("classic", players.HARD_DEPTH), "perfect": ("perfect", 1)}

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
        self._salt = self._stream or 0

    def __call__(self, state: State) -> Move:
        """Return its move, which is `ur.PASS` if there is none. The state must have its roll."""
        state = as_decision(state)
        if self._stream is None:
            return self.player(state.variant).move(state)
        with nullcontext() if self.calls_python else _stream_lock:  # No lock is held while a user's code runs.
            player = self.player(state.variant)
            move = player.move(state)
            self._stream = player.stream
        return move

    def player(self, variant: Variant) -> players.Player:
        """Return a new compiled player for `variant`, whose randomness starts where this agent's stands.

        It raises a UrError if the agent cannot play these rules. One thread may use a player at a time.

        :meta private:
        """
        player = self._compile(variant)
        player.stream = seed_stream(None) if self._stream is None else self._stream
        return player

    def _compile(self, variant: Variant) -> players.Player:
        raise NotImplementedError

    def full_search(self, variant: Variant) -> tuple[EvaluatorLike, int] | None:
        """Return its evaluator and depth, if those alone decide its moves.

        :meta private:
        """
        return None

    def judge(self, variant: Variant, *, warn: bool = True) -> Evaluator | None:
        """Return what `expert` or a level plays these rules by, which may take a solve. Other agents give None.

        :meta private:
        """
        return None

    def caveat(self, variant: Variant) -> str | None:
        """Return a line for a report, if what it plays by depends on what the user has stored.

        :meta private:
        """
        return None

    def plays_like(self, other: "Agent") -> bool:
        """Return whether `other` is the same agent, but for its name and its seed.

        :meta private:
        """
        if type(other) is not type(self):
            return False
        names = (name for name in vars(self) if name not in ("name", "_stream", "_salt"))
        pairs = ((getattr(self, name), getattr(other, name, None)) for name in names)
        by_value = (str, int, float, Mapping, Evaluator)  # A table or a function must be the same object.
        return all(mine is theirs or (isinstance(mine, by_value) and mine == theirs) for mine, theirs in pairs)

    @property
    def salt(self) -> int:
        """What its seed adds to that of a match.

        :meta private:
        """
        return self._salt

    @property
    def calls_python(self) -> bool:
        """Whether it runs a function of yours, which may not be safe in threads."""
        return False

    @property
    def chooses_at_random(self) -> bool:
        """Whether it draws its moves by a seed."""
        return False

    @property
    def has_time_limit(self) -> bool:
        """Whether its moves depend on the clock, so that nothing repeats or foretells them."""
        return self._seconds is not None

    @property
    def is_selective(self) -> bool:
        """Whether it uses the selective search."""
        return self._selective

    @property
    def is_perfect(self) -> bool:
        """Whether it is `perfect`. Exact answers let it play by whichever table they have, so that it loses nothing.

        :meta private:
        """
        return False

    @property
    def sees_colour(self) -> bool:
        """Whether it may play light and dark differently."""
        return self.calls_python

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
    def chooses_at_random(self) -> bool:
        return self._kind in ("random", "easy")


class _Judged(Agent):
    """Plays by the evaluator of `judging.for_play`, which it remembers so that it cannot change during a match."""

    _judges: Mapping[Variant, Evaluator | None] = MappingProxyType({})

    def judge(self, variant: Variant, *, warn: bool = True) -> Evaluator | None:
        if presets_holding(variant):
            return None
        if variant not in self._judges:
            from ..search import judging  # Only now, since it loads the solver.

            self._judges = {**self._judges, variant: judging.for_play(variant)}
            if warn and (caveat := self.caveat(variant)):
                warnings.warn(caveat, stacklevel=2)
        return self._judges[variant]

    def caveat(self, variant: Variant) -> str | None:
        from ..search import judging

        return judging.caveat(variant, self.judge(variant))

    def __getstate__(self) -> dict[str, Any]:
        """A copy holds no table, and finds the solution again."""
        from ..solver import Solution

        judges = {variant: judge for variant, judge in self._judges.items() if not isinstance(judge, Solution)}
        return vars(self) | {"_judges": judges}


@public()
class _Level(_Judged, _Heuristic):
    """A numbered level below the top, which errs as levels.pxd describes."""

    chooses_at_random = True

    def __call__(self, state: State) -> Move:
        self.judge(as_decision(state).variant)  # Before it takes the lock, since this may solve.
        return super().__call__(state)

    def _compile(self, variant: Variant) -> players.Player:
        searcher = engine.searcher_for(evaluators.resolve(self.judge(variant), variant), 1)
        return players.LevelPlayer(variant, searcher, NUMBERED_LEVELS.index(self._kind) + 1)


@public()
class _Search(Agent):
    """Makes the best move by an evaluator at a depth."""

    _kept_nets: Mapping[Variant, Evaluator] = MappingProxyType({})  # The default serves old pickles too.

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
        evaluator, depth = self._search_for(as_state(state).variant)
        return engine.best_move(state, depth, seconds=self._seconds, evaluator=evaluator, selective=self._selective)

    def _search_for(self, variant: Variant) -> tuple[EvaluatorLike, int]:
        return self._evaluator_for(variant), self._depth

    def _evaluator_for(self, variant: Variant) -> EvaluatorLike:
        """Where "net" means the user's kept net, the first one found is remembered.

        Every game, copy and pickle then plays by the same net, even if training replaces its file.
        """
        if self._evaluator != "net":
            return self._evaluator
        if variant not in self._kept_nets and (net := evaluators.kept_net(variant)):
            self._kept_nets = {**self._kept_nets, variant: net}
        return self._kept_nets.get(variant, "net")

    def _compile(self, variant: Variant) -> players.Player:
        evaluator, depth = self._search_for(variant)
        searcher = engine.searcher_for(evaluators.resolve_mover(evaluator, variant), depth, self._selective)
        searcher.time_limit = self._seconds or 0
        return players.SearchPlayer(variant, searcher, depth)

    @property
    def calls_python(self) -> bool:
        return callable(self._evaluator)

    def full_search(self, variant: Variant) -> tuple[EvaluatorLike, int] | None:
        if self._selective or self.has_time_limit:
            return None
        return self._search_for(variant)

    @property
    def is_perfect(self) -> bool:
        return self._evaluator == "perfect"


@public()
class _Expert(_Judged, _Search):
    """`expert`, or the top level, which searches less deep."""

    def _search_for(self, variant: Variant) -> tuple[EvaluatorLike, int]:
        judge = self.judge(variant)
        if judge is None and not presets_holding(variant):
            return "classic", players.HARD_DEPTH
        return judge, self._depth


@public()
class _Function(Agent):
    """A user's function, with its moves checked."""

    calls_python = True

    def __init__(self, function: Callable[[State], Move], seed: SupportsIndex | None) -> None:
        super().__init__(name_of(function), seed)
        self._function = function

    def _compile(self, variant: Variant) -> players.Player:
        return players.FunctionPlayer(variant, self._function)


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

    Where no net ships, "expert" and the levels play by the solution, which they work out on first use if that takes
    only seconds. Otherwise they take a cached solution, a kept net or "classic", and a warning says which.

    Parameters
    ----------
    name : str, callable or Solution, optional
        One of "random", "first", "last", "greedy", "easy", "normal", "hard", "expert", "perfect", and "level:1" to
        "level:10". Or EVALUATOR:DEPTH, such as "classic:3", or "net:5s" for a selective search. Or EVALUATOR@TIME, such
        as "net@10ms", in s, ms or us. Or a function of your own, which is asked for every move, forced ones and passes
        included. Or a solution, which plays perfectly. Without a name, the agent searches as `ur.best_move` does with
        the arguments below.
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
    if not isinstance(name, str):
        return _limited(_from_object(name, seed), seed, selective, seconds)
    parts = parse(name)
    if parts.responses:
        raise UrError(f"{shown(name)} needs its rules: make it with ur.best_response(rival, variant)")
    if seconds is not None:
        parts = parts._replace(seconds=seconds)
    return built_in(parts._replace(selective=selective or parts.selective), seed)


def as_agent(given: AgentLike) -> Agent:
    """The agent that an argument gives. None is not one, although `agent()` has a default."""
    if given is None:
        raise UrError("an agent is a name or a function from a state to a move, not None")
    return agent(given)


def built_in(name: AgentName, seed: SupportsIndex | None) -> Agent:
    """The agent that `name` gives, where that is not the user's own."""
    found: Agent
    if name.base in _HEURISTICS:
        found = _Heuristic(name.base, seed)
    elif name.base in _SEARCHES and name.depth is None:
        found = _Search(name.base, seed, *_SEARCHES[name.base])
    elif name.base == "expert":
        found = _Expert(name.base, seed, None, engine.DEFAULT_DEPTH)
    elif name.base == NUMBERED_LEVELS[-1]:
        found = _Expert(name.base, seed, None, players.TOP_LEVEL_DEPTH)
    elif name.base in NUMBERED_LEVELS:
        found = _Level(name.base, seed)
    else:
        return agent(seed=seed, evaluator=name.base, depth=name.depth, selective=name.selective, seconds=name.seconds)
    return _limited(found, seed, name.selective, name.seconds)


def _from_object(given: object, seed: SupportsIndex | None) -> Agent:
    if isinstance(given, Agent):
        if given.chooses_at_random and seed is not None:
            given = copy.copy(given)
            given._take_seed(seed)
        return given
    if isinstance(given, type):
        raise UrError(f"the agent is the class {given.__name__}: call it, and pass what that makes")
    if isinstance(given, Evaluator):
        from ..solver import Solution

        if isinstance(given, Solution):  # It needs no depth.
            return _Search("perfect", seed, given, 1)
        raise UrError(f"{name_of(given)} {players.EVALUATOR_AS_AGENT}")
    if not callable(given):
        raise UrError(f"an agent is a name or a function from a state to a move, not {shown(given)}")
    return _Function(given, seed)


def _limited(plain: Agent, seed: SupportsIndex | None, selective: bool, seconds: float | None) -> Agent:
    """`plain`, with a selective search or a time limit if either is asked for."""
    if not selective and seconds is None:
        return plain
    if not isinstance(plain, _Search):
        raise UrError(f"{plain} does not search, so it cannot {'be selective' if selective else 'have a time limit'}")
    limits = engine.limits(plain._depth, plain._seconds if seconds is None else seconds)
    return _searching(seed, plain._evaluator, *limits, selective or plain._selective)


def _searching(
    seed: SupportsIndex | None, evaluator: EvaluatorLike, depth: int, seconds: float, selective: bool
) -> Agent:
    if evaluator == "perfect":
        return _Search("perfect", seed, evaluator, depth)
    name = name_of(evaluator)
    if selective or not seconds or depth < engine.MAX_DEPTH:
        name += f":{depth}s" if selective else f":{depth}"
    if seconds:
        name += f"@{seconds:g}s" if seconds >= 1 else f"@{1000 * seconds:g}ms"
    return _Search(name, seed, evaluator, depth, selective, seconds or None)
