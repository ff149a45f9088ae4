"""The Gymnasium vector adapter."""

from __future__ import annotations  # So that help() shows NumPy's types by their short names.

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import vector
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike, NDArray

from ..agents import AgentLike
from ..errors import UrError
from ..rules import Side, State, Variant
from ..support.checks import integer, shown
from ..support.naming import public
from . import _solo
from ._batch import Batch
from ._episode import start_of
from ._gymnasium import Games, GymEnv, Observation, learners_masks, started
from ._inputs import as_numbers
from ._render import RENDER_METADATA, render

MAX_ENVS = 1 << 16

Flags = NDArray[np.bool_]
Infos = dict[str, Any]


@public("ur.learning")
class GymVectorEnv(vector.VectorEnv[Observation, Any, Any]):
    """The games of so many `GymEnv`s, stepped together in compiled code."""

    def __init__(
        self,
        variant: Variant | str,
        num_envs: int,
        opponent: AgentLike,
        side: Side | str,
        max_plies: int,
        autoreset_mode: AutoresetMode | str,
        render_mode: str | None,
        max_episode_steps: int | None,
    ) -> None:
        self._single = single = GymEnv(variant, opponent, side, max_plies, render_mode)
        self.variant, self.render_mode = single.variant, single.render_mode
        self.num_envs = integer(num_envs, "num_envs", 1, MAX_ENVS)
        try:
            self.autoreset_mode = AutoresetMode(autoreset_mode)
        except ValueError:
            known = ", ".join(mode.value for mode in AutoresetMode)
            raise UrError(f"unknown autoreset_mode {shown(autoreset_mode)}: choose from {known}") from None
        self.metadata = RENDER_METADATA | {"autoreset_mode": self.autoreset_mode}
        self.single_action_space, self.single_observation_space = single.action_space, single.observation_space
        self.action_space = vector.utils.batch_space(single.action_space, self.num_envs)
        self.observation_space = vector.utils.batch_space(single.observation_space, self.num_envs)
        self._batch, self._start = Batch(self.variant), State(self.variant)
        self._games: Games = np.zeros(0, _solo.SOLO_GAME)
        self._generators: dict[int, np.random.Generator] = {}
        self._seeds: dict[int, int] = {}
        self._max_steps = None if max_episode_steps is None else integer(max_episode_steps, "max_episode_steps", 1)
        self._steps = np.zeros(self.num_envs, np.int64)

    @property  # type: ignore[misc]
    def np_random(self) -> tuple[np.random.Generator, ...]:  # type: ignore[override]
        """Each game's generator."""
        return tuple(map(self._generator, range(self.num_envs)))

    @property
    def np_random_seed(self) -> tuple[int, ...]:  # type: ignore[override]
        """The seed of each game's generator, or -1 if it is not known."""
        return tuple(self._seeds.get(index, -1) for index, _ in enumerate(self.np_random))

    def reset(
        self, *, seed: int | Sequence[int | None] | NDArray[Any] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Infos]:
        """Start every game, or those in `options["reset_mask"]`. One seed stands for itself and those after it."""
        chosen = np.ones(self.num_envs, np.bool_)
        if isinstance(options, dict) and "reset_mask" in options:
            options = dict(options)
            chosen = np.asarray(options.pop("reset_mask"))
            if chosen.shape != started(self._games).shape or chosen.dtype.kind != "b":
                raise UrError(f"reset_mask must be an array of {self.num_envs} booleans, not {shown(chosen)}")
        start = start_of(options, self.variant)
        for index, one in enumerate(self._checked_seeds(seed)):
            if one is not None and chosen[index]:
                self._generators[index], self._seeds[index] = np_random(one)
        games = self._games.copy() if len(self._games) else np.zeros(self.num_envs, _solo.SOLO_GAME)
        self._games = self._restarted(games, chosen, start)
        self._steps[chosen] = 0
        if self.render_mode == "human":
            self.render()
        observations, infos = self._report(self._games)
        return observations, _only(infos, chosen)

    def step(self, actions: ArrayLike) -> tuple[Observation, NDArray[np.float64], Flags, Flags, Infos]:
        """Play an action and the replies to it in each game. That for a game which has just ended is ignored."""
        games = started(self._games).copy()
        numbers, ended = as_numbers(actions, "actions", self.num_envs), games["terminated"] | games["truncated"]
        for index in np.flatnonzero(((numbers < 0) | (numbers >= self._batch.num_actions)) & ~ended):
            integer(int(numbers[index]), f"actions[{index}]", 0, self._batch.num_actions - 1)
        if self.autoreset_mode is AutoresetMode.DISABLED and ended.any():
            raise UrError(f"game {ended.argmax()} is over: call reset(options={{'reset_mask': ...}})")
        games, steps = self._restarted(games, ended, self._start, numbers), np.where(ended, 0, self._steps + 1)
        if self._max_steps:
            games["truncated"] |= steps >= self._max_steps
        rewards, terminated, truncated = (games[name].copy() for name in ("reward", "terminated", "truncated"))
        finals: Infos = {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and (ended := terminated | truncated).any():
            finals = self._finals(games, ended)
            games, steps[ended] = self._restarted(games, ended, self._start), 0
        self._games, self._steps = games, steps
        if self.render_mode == "human":
            self.render()
        observations, infos = self._report(games)
        return observations, rewards, terminated, truncated, infos | finals

    def action_masks(self) -> Flags:
        """Which actions are legal, a row for each game. A learner that has no move is offered the pass."""
        return learners_masks(started(self._games), self.variant)

    def render(self) -> tuple[Any, ...]:
        """Each game's board, in the form that `render_mode` names."""
        keys = started(self._games)["key"]
        return tuple(render(State.from_key(key, self.variant), self.render_mode) for key in keys)

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """For each game, what the member `name` of its `gym_env` gives. A method is called with the arguments."""
        found = []
        for index, (generator, seed) in enumerate(zip(self.np_random, self.np_random_seed, strict=True)):
            env = copy.copy(self._single)
            env._games, env._np_random, env._np_random_seed = self._games[index : index + 1], generator, seed
            member = getattr(env, name)
            found.append(member(*args, **kwargs) if callable(member) else member)
            if len(env._games):  # The method may have played or restarted the game.
                started(self._games)[index] = env._games[0]
                self._generators[index], self._seeds[index] = env.np_random, env.np_random_seed
        if name in ("reset", "step"):
            self._steps = self._steps + 1 if name == "step" else np.zeros_like(self._steps)
        return tuple(found)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """As `call`, with no arguments."""
        return self.call(name)

    def _checked_seeds(self, seed: Any) -> Sequence[int | None]:
        if seed is None:
            return ()
        if not isinstance(seed, list | tuple | range) and not getattr(seed, "ndim", 0):
            first = integer(seed, "seed", 0)
            return range(first, first + self.num_envs)
        if len(seed) != self.num_envs:
            raise UrError(f"a list of seeds must have one for each of the {self.num_envs} games, not {len(seed)}")
        return [None if one is None else integer(one, "seed", 0) for one in seed]

    def _generator(self, index: int) -> np.random.Generator:
        if index not in self._generators:
            self._generators[index], self._seeds[index] = np_random()
        return self._generators[index]

    def _restarted(self, games: Games, chosen: Flags, start: State, actions: NDArray[np.int64] | None = None) -> Games:
        """`games`, changed in place: the `chosen` start again, and any `actions` are played in the others."""
        for index in np.flatnonzero(chosen).tolist():
            games[index] = self._single._new_game(self._generator(index), start)
        played = _solo.NO_ACTION if actions is None else actions
        return self._single._played(games, np.where(chosen, _solo.NO_ACTION, played))

    def _report(self, games: Games) -> tuple[Observation, Infos]:
        keys, sides, masks = games["key"].copy(), self._single._sides, learners_masks(games, self.variant)
        infos = {"action_mask": masks.view(np.int8), "key": keys, "illegal": games["illegal"].copy()}
        observations = self._batch.observe(keys, sides[0] if len(sides) == 1 else games["dark"].astype(np.int8))
        return observations, infos | {f"_{name}": np.ones(len(games), np.bool_) for name in infos}

    def _finals(self, games: Games, ended: Flags) -> Infos:
        """The last observation and info of the games that ended, laid out as Gymnasium's own environments do it."""
        observations, infos = self._report(games)
        last = np.full(self.num_envs, None, object)
        for index in np.flatnonzero(ended):
            last[index] = observations[index].copy()
        return {"final_obs": last, "_final_obs": ended, "final_info": _only(infos, ended), "_final_info": ended.copy()}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        # Old pickles lack these.
        vars(self).update({"_seeds": {}, "_max_steps": None, "_steps": np.zeros(saved["num_envs"], np.int64)} | saved)


def _only(infos: Infos, chosen: Flags) -> Infos:
    """`infos`, with zeros and false masks for the games that are not `chosen`."""
    for column in infos.values():
        column[~chosen] = 0
    return infos
