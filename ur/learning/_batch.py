"""The one-state API, for arrays of keys."""

from typing import SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..agents import AgentLike
from ..agents.sampling import DEFAULT_MAX_PLIES, MAX_POSITIONS, self_play
from ..errors import UrError
from ..evaluation.compiled import CompiledEvaluator
from ..evaluation.evaluator import EvaluatorLike
from ..rules import DARK, LIGHT, Side, State, Variant, as_side, seed_stream
from ..search import engine
from ..search.evaluators import resolve
from ..solver.ranking import ranker
from ..support.checks import flag, integer
from ..support.naming import public
from . import _arrays
from ._arrays import Need
from ._encoding import action_count, masks_of, observation_size, observations_of
from ._episode import ply_limit
from ._inputs import Keys, as_keys, as_numbers, as_sides, entry, play

Chances = NDArray[np.float64]

_SAMPLE_CHUNK = 1 << 16  # Ctrl-C gets through between chunks.


@public("ur.learning")
class Batch:
    """A variant's rules and evaluators, applied to arrays of `State.key` with the GIL released.

    `keys` is a uint64 array of one dimension, or a list. No method changes its arguments, and threads may share a
    batch. Sides are numbered 0 for light and 1 for dark.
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
        """Whose turn it is."""
        return _described(as_keys(keys, self._variant, Need.POSITION))[0]

    def rolls(self, keys: ArrayLike) -> NDArray[np.int8]:
        """The roll, or -1 before it."""
        return _described(as_keys(keys, self._variant, Need.POSITION))[1]

    def winners(self, keys: ArrayLike) -> NDArray[np.int8]:
        """The side that has won, or -1 while the game goes on."""
        return _described(as_keys(keys, self._variant, Need.POSITION))[2]

    def with_rolls(self, keys: ArrayLike, rolls: ArrayLike) -> Keys:
        """The positions with these rolls: one for each, or one for all. -1 takes the roll away."""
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
        """A row of `num_actions` for each key with its roll, true for the legal actions. A finished game has none."""
        return masks_of(as_keys(keys, self._variant, Need.MOVES), self._variant)

    def step(self, keys: ArrayLike, actions: ArrayLike) -> Keys:
        """The positions after these actions, before the next roll."""
        keys = as_keys(keys, self._variant, Need.DECISION)
        play(keys, actions, self._variant)
        return keys

    def observe(self, keys: ArrayLike, side: Side | ArrayLike | None = None) -> NDArray[np.float32]:
        """A row of `observation_size` for each key, as `side` sees it: by default, the side whose turn it is.

        `side` is a `Side`, its name, 0 or 1, or an array with 0 or 1 for each key.

        A row holds that side's path (the share of its pieces waiting, 1 for each square that it holds, the share
        home), the opponent's path likewise, the roll one-hot (all 0 before it), and 1 if it is that side's turn.
        """
        keys = as_keys(keys, self._variant, Need.POSITION)
        if side is None or isinstance(side, Side | str):
            return observations_of(keys, self._variant, None if side is None else as_side(side))
        dark = as_sides(side, len(keys))
        rows = observations_of(keys, self._variant, LIGHT)
        rows[dark] = observations_of(keys[dark], self._variant, DARK)
        return rows

    def evaluate(
        self, keys: ArrayLike, depth: SupportsIndex | None = None, *, evaluator: EvaluatorLike = None
    ) -> Chances:
        """The chance that the side whose turn it is wins, as `ur.win_chance` gives it; exact, with a `Solution`.

        Without a depth it is the evaluator's own opinion: depth 0 before the roll, and depth 1 after it.
        """
        keys = as_keys(keys, self._variant, Need.POSITION)
        depth = None if depth is None else integer(depth, "depth", 0, engine.MAX_DEPTH)
        compiled = resolve(evaluator, self._variant)
        rolled = _described(keys)[1] >= 0
        if not rolled.any():
            return _before_roll(keys, depth or 0, compiled)
        if depth == 0:
            raise UrError(f"keys[{rolled.argmax()}] has its roll, so depth must be at least 1")
        chances = np.empty(len(keys))
        chances[~rolled] = _before_roll(keys[~rolled], depth or 0, compiled)
        chances[rolled] = self._action_values(keys[rolled], depth or 1, compiled, illegal=-1).max(axis=1)
        return chances

    def action_values(
        self, keys: ArrayLike, depth: SupportsIndex | None = None, *, evaluator: EvaluatorLike = None
    ) -> Chances:
        """The mover's chance after each action, as `ur.analyse` gives it, or NaN where the action is illegal."""
        keys = as_keys(keys, self._variant, Need.DECISION)
        return self._action_values(
            keys, engine.limits(depth, None)[0], resolve(evaluator, self._variant), illegal=np.nan
        )

    def best_actions(
        self,
        keys: ArrayLike,
        depth: SupportsIndex | None = None,
        *,
        evaluator: EvaluatorLike = None,
        selective: bool = False,
    ) -> NDArray[np.int64]:
        """The action that `ur.best_move` chooses."""
        keys = as_keys(keys, self._variant, Need.DECISION)
        depth, compiled = engine.limits(depth, None)[0], resolve(evaluator, self._variant)
        actions = np.empty(len(keys), np.int64)
        _arrays.choose(engine.searcher_for(compiled, depth, flag(selective, "selective")), keys, depth, actions)
        return actions

    def sample(
        self,
        count: SupportsIndex,
        *,
        agent: AgentLike | None = None,
        seed: SupportsIndex | None = None,
        max_plies: SupportsIndex = DEFAULT_MAX_PLIES,
    ) -> Keys:
        """`count` unfinished positions, with their rolls.

        Without an agent they are drawn independently, every position being as likely as any other, and the dice are
        thrown. With one, they are the positions of its games against itself, in the order of play; a game that reaches
        `max_plies` gives way to the next.
        """
        count, max_plies = integer(count, "count", 0, MAX_POSITIONS), ply_limit(max_plies)
        if agent is not None:
            return self_play(agent, self._variant, count, seed, max_plies).keys
        keys, stream = np.empty(count, np.uint64), seed_stream(seed)
        for first in range(0, count, _SAMPLE_CHUNK):
            stream = _arrays.sample(ranker(self._variant), stream, keys[first : first + _SAMPLE_CHUNK])
        return keys

    def _action_values(self, keys: Keys, depth: int, compiled: CompiledEvaluator, illegal: float) -> Chances:
        legal = np.flatnonzero(masks_of(keys, self._variant))
        rows = legal // self.num_actions
        after = keys[rows]
        play(after, legal - rows * self.num_actions, self._variant)
        chances = _before_roll(after, depth - 1, compiled)
        same_side = _described(after)[0] == _described(keys)[0][rows]
        values = np.full((len(keys), self.num_actions), illegal, np.float64)
        values.reshape(-1)[legal] = np.where(same_side, chances, 1 - chances)
        return values

    def __repr__(self) -> str:
        return f"ur.learning.Batch({self._variant.name!r})"


def _described(keys: Keys) -> list[NDArray[np.int8]]:
    """The turns, the rolls and the winners."""
    parts = [np.empty(len(keys), np.int8) for _ in range(3)]
    _arrays.describe(keys, *parts)
    return parts


def _before_roll(keys: Keys, depth: int, evaluator: CompiledEvaluator) -> Chances:
    chances = np.empty(len(keys))
    _arrays.assess(engine.searcher_for(evaluator, depth), keys, depth, chances)
    return chances
