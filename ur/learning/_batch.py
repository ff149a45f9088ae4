"""The one-state API, for arrays of keys."""

from __future__ import annotations  # So that help() shows NumPy's types by their short names.

from collections.abc import Iterator
from functools import partial
from typing import Literal, SupportsIndex, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..agents import AgentLike
from ..agents.sampling import DEFAULT_MAX_PLIES, MAX_POSITIONS, self_play
from ..errors import UrError
from ..evaluation.evaluator import EvaluatorLike
from ..rules import DARK, LIGHT, Side, State, Variant, as_side, seed_stream
from ..search import engine
from ..search.evaluators import resolve, resolve_mover
from ..search.searcher import Searcher
from ..solver import on_demand
from ..solver.ranking import Ranker, ranker
from ..support.checks import flag, integer
from ..support.naming import public
from . import _arrays
from ._arrays import Need
from ._encoding import action_count, described, effects_of, masks_of, observation_size, observations_of
from ._episode import ply_limit
from ._inputs import Keys, as_keys, as_numbers, as_sides, entry, play
from ._searching import Chances, fill_action_values, fill_chances, in_parts

_CHUNK = 1 << 16  # Ctrl-C gets through between chunks.


@public("ur.learning")
class Batch:
    """A variant's rules and evaluators, applied to arrays of `State.key`.

    Each method's `keys` is a uint64 array of one dimension, or a list. Give `np.array` the dtype: left to itself it
    turns some lists of keys into floats, which loses bits. Sides are 0 for light and 1 for dark.

    The loops release the GIL, threads may share a batch, and no argument is ever changed. A wrong dtype or shape is a
    `UrError`, as is a key that is no position or an illegal action; the message gives the index.

    Parameters
    ----------
    variant : Variant or str, default "finkel"
        A key leaves out its variant.

    Examples
    --------
    >>> batch = ur.learning.Batch("quick")
    >>> keys = batch.sample(100, seed=1)
    >>> after = batch.step(keys, batch.best_actions(keys, depth=2))
    >>> batch.observe(after).shape
    (100, 38)
    """

    def __init__(self, variant: Variant | str = "finkel") -> None:
        self._variant = Variant.named(variant)

    @property
    def variant(self) -> Variant:
        """The rules."""
        return self._variant

    @property
    def num_actions(self) -> int:
        """The width of a mask. An action is the source square (0 enters a piece), and the last one passes."""
        return action_count(self._variant)

    @property
    def observation_size(self) -> int:
        """The width of an observation."""
        return observation_size(self._variant)

    def turns(self, keys: ArrayLike) -> NDArray[np.int8]:
        """Return whose turn it is, as int8.

        Examples
        --------
        >>> ur.learning.Batch("quick").turns([ur.State("quick", turn="dark").key]).tolist()
        [1]
        """
        return described(as_keys(keys, self._variant, Need.POSITION))[0]

    def rolls(self, keys: ArrayLike) -> NDArray[np.int8]:
        """Return the rolls as int8, with -1 before the roll.

        Examples
        --------
        >>> ur.learning.Batch("quick").rolls([ur.State("quick", roll=3).key, ur.State("quick").key]).tolist()
        [3, -1]
        """
        return described(as_keys(keys, self._variant, Need.POSITION))[1]

    def winners(self, keys: ArrayLike) -> NDArray[np.int8]:
        """Return the side that has won as int8, with -1 while the game goes on.

        Examples
        --------
        >>> ur.learning.Batch("quick").winners([ur.State("quick").key]).tolist()
        [-1]
        """
        return described(as_keys(keys, self._variant, Need.POSITION))[2]

    def with_rolls(self, keys: ArrayLike, rolls: ArrayLike) -> Keys:
        """Return the keys with these rolls: one for each, or one for all. -1 takes the roll away.

        Examples
        --------
        >>> [key] = ur.learning.Batch("quick").with_rolls([ur.State("quick").key], 4)
        >>> ur.State.from_key(key, "quick")
        ur.State('quick', roll=4)
        """
        keys = as_keys(keys, self._variant, Need.POSITION)
        if isinstance(rolls, int | np.integer):
            rolls = np.full(len(keys), integer(rolls, "a roll", -1, len(self._variant.roll_chances) - 1))
        rolls = as_numbers(rolls, "rolls", len(keys))
        index = _arrays.set_rolls(self._variant._compiled, keys, rolls)
        if index >= 0:
            with entry("rolls", index):
                State.from_key(keys[index], self._variant).with_roll(rolls[index])
        return keys

    def masks(self, keys: ArrayLike) -> NDArray[np.bool_]:
        """Return a row of `num_actions` for each key with its roll, true for the legal actions. A won game has none.

        Examples
        --------
        >>> state = ur.State("quick", light=[2, 8], dark=[5], roll=3)
        >>> ur.learning.Batch("quick").masks([state.key])[0].nonzero()[0].tolist()
        [0, 2, 8]
        """
        return masks_of(as_keys(keys, self._variant, Need.MOVES), self._variant)

    def captures(self, keys: ArrayLike) -> NDArray[np.bool_]:
        """Return rows like those of `masks`, true for the legal actions that capture.

        Examples
        --------
        >>> state = ur.State("quick", light=[2, 5], dark=[9], roll=4)
        >>> ur.learning.Batch("quick").captures([state.key])[0].nonzero()[0].tolist()
        [5]
        """
        return effects_of(as_keys(keys, self._variant, Need.MOVES), self._variant)[0]

    def extra_rolls(self, keys: ArrayLike) -> NDArray[np.bool_]:
        """Return rows like those of `masks`, true for the legal actions after which the same side rolls again.

        Examples
        --------
        >>> state = ur.State("quick", light=[2, 5], dark=[9], roll=4)
        >>> ur.learning.Batch("quick").extra_rolls([state.key])[0].nonzero()[0].tolist()
        [0]
        """
        return effects_of(as_keys(keys, self._variant, Need.MOVES), self._variant)[1]

    def squares(self, keys: ArrayLike, side: Side | ArrayLike | None = None) -> NDArray[np.int8]:
        """Return a row of counts for each key: one side's pieces waiting, on each square from 1, and home.

        `side` is as for `observe`: by default, the side whose turn it is.

        Examples
        --------
        >>> ur.learning.Batch().squares([ur.State(light=[2, 8], light_home=1).key]).tolist()
        [[4, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1]]
        """
        counts = self.observe(keys, side)[:, : self.num_actions]
        counts[:, [0, -1]] *= self._variant.pieces  # An observation has these two as shares.
        return np.rint(counts).astype(np.int8)

    def step(self, keys: ArrayLike, actions: ArrayLike) -> Keys:
        """Return the keys after these actions, before the next roll. An illegal one raises `IllegalMoveError`.

        Examples
        --------
        >>> state = ur.State("quick", light=[2, 8], dark=[5], roll=3)
        >>> [key] = ur.learning.Batch("quick").step([state.key], [2])
        >>> ur.State.from_key(key, "quick")
        ur.State('quick', light=[5, 8], turn=ur.DARK)
        """
        keys = as_keys(keys, self._variant, Need.DECISION)
        play(keys, actions, self._variant)
        return keys

    def observe(self, keys: ArrayLike, side: Side | ArrayLike | None = None) -> NDArray[np.float32]:
        """Return a row of `observation_size` float32 numbers for each key, as one side sees the position.

        A row holds that side's path (the share of its pieces waiting, 1 for each square that it holds, the share
        home), the opponent's path likewise, the roll one-hot (all 0 before it), and 1 if it is that side's turn.

        Parameters
        ----------
        keys : array of uint64
        side : Side, str, int or array of int, optional
            One for all the keys, or 0 or 1 for each. By default, the side whose turn it is.

        Examples
        --------
        >>> ur.learning.Batch().observe([ur.State(light=[2]).key])[0, 1:5].tolist()
        [0.0, 1.0, 0.0, 0.0]
        """
        keys = as_keys(keys, self._variant, Need.POSITION)
        if side is None or isinstance(side, Side | str):
            return observations_of(keys, self._variant, None if side is None else as_side(side))
        dark = as_sides(side, len(keys))
        rows = observations_of(keys, self._variant, LIGHT)
        rows[dark] = observations_of(keys[dark], self._variant, DARK)
        return rows

    def evaluate(
        self,
        keys: ArrayLike,
        depth: SupportsIndex | None = None,
        *,
        evaluator: EvaluatorLike = None,
        workers: SupportsIndex | None = None,
    ) -> Chances:
        """Return the win chance of the side whose turn it is, as `ur.win_chance` gives it.

        Parameters
        ----------
        keys : array of uint64
        depth : int, optional
            By default the evaluator's own opinion: depth 0 before the roll, and depth 1 after it.
        evaluator : optional
            As for `ur.best_move`. With a `Solution` or "perfect" the values are exact, whatever the depth.
        workers : int, optional
            Threads, which change no answer. By default one a core, if the batch is large enough to gain by that. An
            evaluator of your own is always called on the caller's thread.

        Examples
        --------
        >>> state = ur.State("quick", light=[2, 8], dark=[5], roll=3)
        >>> ur.learning.Batch("quick").evaluate([state.key], 3).round(2).tolist()
        [0.63]
        """
        keys = as_keys(keys, self._variant, Need.POSITION)
        depth = None if depth is None else integer(depth, "depth", 0, engine.MAX_DEPTH)
        compiled, chances = resolve(evaluator, self._variant), np.empty(len(keys))
        if depth == 0 and (rolled := described(keys)[1] >= 0).any():
            raise UrError(f"keys[{rolled.argmax()}] has its roll, so depth must be at least 1")
        in_parts(partial(fill_chances, self._variant, depth), keys, chances, compiled, depth or 0, workers)
        return chances

    def action_values(
        self,
        keys: ArrayLike,
        depth: SupportsIndex | None = None,
        *,
        evaluator: EvaluatorLike = None,
        workers: SupportsIndex | None = None,
    ) -> Chances:
        """Return the mover's win chance after each action, as `ur.analyse` gives it, or NaN where it is illegal.

        The keys have their rolls. `depth` (5 by default) and `evaluator` are as for `ur.analyse`, and `workers` as
        for `evaluate`.

        Examples
        --------
        >>> state = ur.State("quick", light=[2, 8], dark=[5], roll=3)
        >>> ur.learning.Batch("quick").action_values([state.key])[0, :3].round(2).tolist()
        [0.62, nan, 0.63]
        """
        keys = as_keys(keys, self._variant, Need.DECISION)
        depth, compiled = engine.limits(depth, None)[0], resolve(evaluator, self._variant)
        values = np.empty((len(keys), self.num_actions))
        in_parts(partial(fill_action_values, self._variant, depth), keys, values, compiled, depth, workers)
        return values

    def best_actions(
        self,
        keys: ArrayLike,
        depth: SupportsIndex | None = None,
        *,
        evaluator: EvaluatorLike = None,
        selective: bool = False,
        workers: SupportsIndex | None = None,
    ) -> NDArray[np.int64]:
        """Return the actions that `ur.best_move` chooses, as int64.

        The keys have their rolls. `depth` (5 by default), `evaluator` and `selective` are as for `ur.best_move`, and
        `workers` as for `evaluate`.

        Examples
        --------
        >>> ur.learning.Batch().best_actions([ur.State(light=[2, 6], dark=[7], roll=1).key]).tolist()
        [6]
        """
        keys = as_keys(keys, self._variant, Need.DECISION)
        depth, compiled = engine.limits(depth, None)[0], resolve_mover(evaluator, self._variant)
        actions = np.empty(len(keys), np.int64)

        def choose(searcher: Searcher, part: Keys, out: NDArray[np.int64]) -> None:
            _arrays.choose(searcher, part, depth, out)

        in_parts(choose, keys, actions, compiled, depth, workers, flag(selective, "selective"))
        return actions

    def sample(
        self,
        count: SupportsIndex,
        *,
        agent: AgentLike | None = None,
        seed: SupportsIndex | None = None,
        max_plies: SupportsIndex = DEFAULT_MAX_PLIES,
    ) -> Keys:
        """Return the keys of unfinished positions, with their rolls.

        Parameters
        ----------
        count : int
            Up to 100 million.
        agent : Agent, str or callable, optional
            The positions are those of its games against itself, in the order of play. A `ur.batched` policy plays many
            games at once. Without an agent they are drawn independently and uniformly, and the dice are thrown.
        seed : int, optional
        max_plies : int, default 10,000
            An agent's game gives way to the next after so many plies.

        Examples
        --------
        >>> keys = ur.learning.Batch("quick").sample(100, agent="easy", seed=1)
        >>> ur.State.from_key(keys[0], "quick").without_roll()
        ur.State('quick')
        """
        count, max_plies = integer(count, "count", 0, MAX_POSITIONS), ply_limit(max_plies)
        if agent is not None:
            return self_play(agent, self._variant, count, seed, max_plies).keys
        keys, stream = np.empty(count, np.uint64), seed_stream(seed)
        for first in range(0, count, _CHUNK):
            stream = _arrays.sample(ranker(self._variant), stream, keys[first : first + _CHUNK])
        return keys

    @overload
    def every_position(self, size: SupportsIndex = ..., *, visits: Literal[False] = ...) -> Iterator[Keys]: ...

    @overload
    def every_position(self, size: SupportsIndex = ..., *, visits: Literal[True]) -> Iterator[tuple[Keys, Chances]]: ...

    def every_position(
        self, size: SupportsIndex = 1_000_000, *, visits: bool = False
    ) -> Iterator[Keys] | Iterator[tuple[Keys, Chances]]:
        """Yield arrays of keys that hold each unfinished position once, with light about to roll.

        Dark's positions are their mirror images. With `evaluate` and a `Solution`, this makes a data set of the game.

        Parameters
        ----------
        size : int, default 1,000,000
            The length of every array but the last, up to 100 million.
        visits : bool, default False
            Whether to yield pairs of arrays: the keys, and how many times a perfect game reaches each on average, with
            either colour to roll. That needs the solution: a cached one, or else one that takes only seconds to make.

        Examples
        --------
        >>> [len(keys) for keys in ur.learning.Batch("finkel,pieces=1").every_position(size=100)]
        [100, 100, 17]
        """
        arrays = _positions(ranker(self._variant), integer(size, "size", 1, MAX_POSITIONS))
        return _with_visits(self._variant, arrays) if flag(visits, "visits") else arrays

    def __repr__(self) -> str:
        return f"ur.learning.Batch({self._variant.name!r})"


def _positions(numbering: Ranker, size: int) -> Iterator[Keys]:
    index, total = 0, numbering.positions
    for first in range(0, total, size):
        keys = np.empty(min(size, total - first), np.uint64)
        for part in range(0, len(keys), _CHUNK):
            index = _arrays.positions_from(numbering, index, keys[part : part + _CHUNK])
        yield keys


def _with_visits(variant: Variant, arrays: Iterator[Keys]) -> Iterator[tuple[Keys, Chances]]:
    from ..exact.layers import Layers
    from ..exact.visits import perfect_visits

    solved = on_demand.require(variant, on_demand.Wait.SECONDS).verified_table()
    [table] = perfect_visits(Layers(State(variant), None), solved, 1, lambda done: None)
    for keys in arrays:
        visits = np.empty(len(keys))
        _arrays.look_up(ranker(variant), table, keys, visits)
        yield keys, visits
