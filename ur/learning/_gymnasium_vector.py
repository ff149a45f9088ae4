"""The Gymnasium vector adapter."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import vector
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike, NDArray

from ..agents import AgentLike
from ..agents.players import Player
from ..errors import UrError
from ..rules import DARK, Side, State, Variant, seed_stream
from ..support.checks import integer, shown
from . import _arrays
from ._batch import Batch
from ._encoding import masks_of
from ._episode import start_of
from ._gymnasium import GymEnv, Observation, episode_seeds
from ._inputs import as_numbers
from ._render import RENDER_METADATA, render

MAX_ENVS = 1 << 16

Flags = NDArray[np.bool_]
Infos = dict[str, Any]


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
        self._player: Player | None = None
        self._games = np.zeros(0, _arrays.SOLO_GAME)
        self._generators: dict[int, np.random.Generator] = {}

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Infos]:
        chosen = np.ones(self.num_envs, np.bool_)
        if isinstance(options, dict) and "reset_mask" in options:
            options = dict(options)
            chosen = np.asarray(options.pop("reset_mask"))
            if chosen.shape != self._started().shape or chosen.dtype.kind != "b":
                raise UrError(f"reset_mask must be an array of {self.num_envs} booleans, not {shown(chosen)}")
        start, seeds = start_of(options, self.variant), self._seeds(seed)
        for index in np.flatnonzero(chosen).tolist():
            if seeds[index] is not None or index not in self._generators:
                self._generators[index] = np_random(seeds[index])[0]
        games = self._games.copy() if len(self._games) else np.zeros(self.num_envs, _arrays.SOLO_GAME)
        self._restart(games, chosen, start)
        self._games = games
        if self.render_mode == "human":
            self.render()
        return self._report(self._games)

    def step(self, actions: ArrayLike) -> tuple[Observation, NDArray[np.float64], Flags, Flags, Infos]:
        games = self._started().copy()
        numbers, ended = as_numbers(actions, "actions", self.num_envs), games["terminated"] | games["truncated"]
        for index in np.flatnonzero((numbers < 0) | (numbers >= self._batch.num_actions)):
            integer(int(numbers[index]), f"actions[{index}]", 0, self._batch.num_actions - 1)
        if self.autoreset_mode is AutoresetMode.DISABLED and ended.any():
            raise UrError(f"game {ended.argmax()} is over: call reset(options={{'reset_mask': ...}})")
        numbers[ended] = _arrays.NO_ACTION
        self._restart(games, ended, self._start)
        _arrays.step_solo(self._opponent(), games, numbers)
        rewards, terminated, truncated = (games[name].copy() for name in ("reward", "terminated", "truncated"))
        finals: Infos = {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and (ended := terminated | truncated).any():
            finals = self._finals(games, ended)
            self._restart(games, ended, self._start)
        self._games = games
        if self.render_mode == "human":
            self.render()
        observations, infos = self._report(games)
        return observations, rewards, terminated, truncated, infos | finals

    def action_masks(self) -> Flags:
        """Which actions are legal, a row for each game. A learner that has no move is offered the pass."""
        return self._masks(self._started())

    def render(self) -> tuple[Any, ...]:
        return tuple(render(State.from_key(key, self.variant), self.render_mode) for key in self._started()["key"])

    def _started(self) -> NDArray[np.void]:
        if not len(self._games):
            raise UrError("call reset() first")
        return self._games

    def _opponent(self) -> Player:
        self._player = self._player or self._single._opponent._player(self.variant)
        return self._player

    def _seeds(self, seed: object) -> Sequence[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if not isinstance(seed, list | tuple):
            first = integer(seed, "seed", 0)
            return range(first, first + self.num_envs)
        if len(seed) != self.num_envs:
            raise UrError(f"a list of seeds must have one for each of the {self.num_envs} games, not {len(seed)}")
        return [None if one is None else integer(one, "seed", 0) for one in seed]

    def _restart(self, games: NDArray[np.void], chosen: Flags, start: State) -> None:
        single, indices = self._single, np.flatnonzero(chosen).astype(np.int64)
        for index in indices.tolist():
            dice, opponent, side = episode_seeds(self._generators[index], single._sides)
            streams = seed_stream(dice), seed_stream(opponent)
            games[index] = (start.key, *streams, single._max_plies, 0, side is DARK, False, False, False, False)
        _arrays.open_solo(self._opponent(), games, indices)

    def _masks(self, games: NDArray[np.void]) -> Flags:
        masks = masks_of(games["key"].copy(), self.variant)
        masks[games["idle"]] = np.arange(masks.shape[1]) == masks.shape[1] - 1
        return masks

    def _report(self, games: NDArray[np.void]) -> tuple[Observation, Infos]:
        keys, sides = games["key"].copy(), self._single._sides
        infos = {"action_mask": self._masks(games).view(np.int8), "key": keys, "illegal": games["illegal"].copy()}
        observations = self._batch.observe(keys, sides[0] if len(sides) == 1 else games["dark"].astype(np.int8))
        return observations, infos | {f"_{name}": np.ones(len(games), np.bool_) for name in infos}

    def _finals(self, games: NDArray[np.void], ended: Flags) -> Infos:
        """The last observation and info of the games that ended, laid out as Gymnasium's own environments do it."""
        observations, infos = self._report(games)
        last = np.full(self.num_envs, None, object)
        for index in np.flatnonzero(ended):
            last[index] = observations[index].copy()
        for column in infos.values():
            column[~ended] = 0
        return {"final_obs": last, "_final_obs": ended, "final_info": infos, "_final_info": ended.copy()}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_player": None}
