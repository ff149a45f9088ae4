"""The PettingZoo adapter."""

from typing import Any, ClassVar, SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from ..draw.pixels import Image
from ..errors import UrError
from ..rules import DARK, LIGHT, Dice, State, Variant
from ..support.checks import one_of
from ..support.naming import public
from ._actions import move_of
from ._encoding import action_count, observation_size
from ._episode import Episode, ply_limit, start_of
from ._render import RENDER_METADATA, render, render_mode_of

_SIDES = {"player_0": LIGHT, "player_1": DARK}
_AGENTS = {side: agent for agent, side in _SIDES.items()}


@public("ur.learning")
class AecEnv(AECEnv):  # type: ignore[misc]
    """The Royal Game of Ur for two agents: `player_0` is light and `player_1` is dark."""

    metadata: ClassVar[dict[str, Any]] = {"name": "royal_game_of_ur_v0", "is_parallelizable": False, **RENDER_METADATA}

    def __init__(self, variant: Variant | str, max_plies: int, render_mode: str | None) -> None:
        super().__init__()
        self.variant = Variant.named(variant)
        self.render_mode = render_mode_of(render_mode)
        self.possible_agents = list(_SIDES)
        actions, size = action_count(self.variant), observation_size(self.variant)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in _SIDES}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (size,), np.float32), action_mask=spaces.Box(0, 1, (actions,), np.int8)
            )
            for agent in _SIDES
        }
        self.state_space = spaces.Box(0, 1, (size,), np.float32)
        self._max_plies = ply_limit(max_plies)
        self._dice = Dice(self.variant)
        self._current: Episode | None = None

    @property
    def game_state(self) -> State:
        """The position, with its roll."""
        return self._episode().state

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[one_of(agent, "agent", _SIDES)]

    def action_space(self, agent: str) -> spaces.Space[np.int64]:
        return self.action_spaces[one_of(agent, "agent", _SIDES)]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        start = start_of(options, self.variant)
        if seed is not None:
            self._dice = Dice(self.variant, seed)
        self.agents = list(_SIDES)
        self._cumulative_rewards = dict.fromkeys(_SIDES, 0.0)
        self._skip_agent_selection = None
        self._enter(Episode(start, self._max_plies))

    def step(self, action: SupportsIndex | None) -> None:
        episode = self._episode()
        if not episode.over:
            self._enter(episode.play(move_of(episode.state, action)))  # type: ignore[arg-type]
        elif not self.agents:
            raise UrError("the game is over: call reset()")
        elif action is not None:
            raise UrError("the game is over, so the only action is None")
        else:
            self._was_dead_step(action)

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        self._episode()  # Before the first reset, this says what is missing.
        return super().agent_iter(max_iter)

    def last(self, observe: bool = True) -> Any:
        self._episode()
        return super().last(observe)

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        episode, side = self._episode(), _SIDES[one_of(agent, "agent", _SIDES)]
        return {"observation": episode.observation(side), "action_mask": episode.mask(side)}

    def state(self) -> NDArray[np.float32]:
        """Light's observation, which holds the whole position."""
        return self._episode().observation(LIGHT)

    def render(self) -> str | Image | None:
        return render(self.game_state, self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def _episode(self) -> Episode:
        if self._current is None:
            raise UrError("call reset() first")
        return self._current

    def _enter(self, episode: Episode) -> None:
        # Rewards come only with the last move, so the cumulative ones never need clearing.
        self._current = episode = episode.rolled(self._dice)
        self.agent_selection = _AGENTS[episode.state.turn]
        self.rewards = {agent: episode.reward(side) for agent, side in _SIDES.items()}
        self.terminations = dict.fromkeys(_SIDES, episode.terminated)
        self.truncations = dict.fromkeys(_SIDES, episode.truncated)
        self.infos = {agent: {"key": np.uint64(episode.state.key)} for agent in _SIDES}
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()
