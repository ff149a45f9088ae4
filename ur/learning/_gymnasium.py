"""The Gymnasium adapter."""

from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray

from ..agents import AgentLike, agent
from ..errors import IllegalMoveError, UrError
from ..rules import DARK, LIGHT, Dice, Side, State, Variant
from ..support.checks import integer, one_of
from ._actions import move_of
from ._encoding import action_count, observation_size
from ._episode import Episode, ply_limit, start_of
from ._render import RENDER_METADATA, render, render_mode_of

Observation = NDArray[np.float32]

_SIDES = {"light": (LIGHT,), "dark": (DARK,), "random": (LIGHT, DARK)}


def episode_seeds(generator: np.random.Generator, sides: tuple[Side, ...]) -> tuple[int, int, Side]:
    """The seeds of the next game's dice and of its opponent, and which of `sides` the learner has."""
    dice, opponent, coin = generator.integers(2**63, size=3).tolist()
    return dice, opponent, sides[coin % len(sides)]


class GymEnv(gymnasium.Env[Observation, SupportsIndex]):
    """The Royal Game of Ur against an agent. A step is the learner's move, and the opponent's replies to it."""

    def __init__(
        self, variant: Variant | str, opponent: AgentLike, side: Side | str, max_plies: int, render_mode: str | None
    ) -> None:
        self.variant = Variant.named(variant)
        self.metadata = dict(RENDER_METADATA)  # Gymnasium's vector environments write to it.
        self.render_mode = render_mode_of(render_mode)
        self.action_space = gymnasium.spaces.Discrete(action_count(self.variant))
        self.observation_space = gymnasium.spaces.Box(0, 1, (observation_size(self.variant),), np.float32)
        side = one_of(side.value if isinstance(side, Side) else side, "side", _SIDES)
        self._sides = _SIDES[side]
        self._side = self._sides[0]
        self._max_plies = ply_limit(max_plies)
        self._opponent = agent(opponent)
        self._opponent._player(self.variant)  # An opponent that cannot play these rules says so now.
        self._dice = Dice(self.variant)
        self._current: Episode | None = None
        self._ended = False
        settings = {"variant": self.variant.name, "opponent": opponent, "side": side, "max_plies": max_plies}
        self.spec = EnvSpec("RoyalGameOfUr-v0", "ur.learning:gym_env", kwargs=settings | {"render_mode": render_mode})

    @property
    def game_state(self) -> State:
        """The position, with its roll."""
        return self._episode().state

    @property
    def side(self) -> Side:
        """The learner's side in this game."""
        return self._side

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        start = start_of(options, self.variant)
        super().reset(seed=None if seed is None else integer(seed, "seed", 0))
        dice_seed, opponent_seed, self._side = episode_seeds(self.np_random, self._sides)
        self._dice = Dice(self.variant, dice_seed)
        self._opponent = agent(self._opponent, seed=opponent_seed)
        self._current, self._ended = self._with_replies(Episode(start, self._max_plies)), False
        return self._report(illegal=False)

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episode, illegal = self._episode(), False
        if self._ended:
            raise UrError("the game is over: call reset()")
        action = integer(action, "an action", 0, action_count(self.variant) - 1)
        if not episode.over:  # From some starts, or with hardly any plies, the opponent's opening can end the game.
            try:
                move = move_of(episode.state, action)
            except IllegalMoveError:
                illegal = True
            else:
                self._current = episode = self._with_replies(episode.play(move))
        self._ended = illegal or episode.over
        observation, info = self._report(illegal)
        reward = -1.0 if illegal else episode.reward(self._side)
        return observation, reward, illegal or episode.terminated, episode.truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal, as MaskablePPO asks for it. A learner that has no move is offered the pass."""
        mask = self._episode().mask(self._side).astype(np.bool_)
        mask[-1] |= not mask.any()
        return mask

    def render(self) -> Any:
        return render(self.game_state, self.render_mode)

    def _episode(self) -> Episode:
        if self._current is None:
            raise UrError("call reset() first")
        return self._current

    def _with_replies(self, episode: Episode) -> Episode:
        """Rolls, and lets the opponent play until it is the learner's turn."""
        episode = episode.rolled(self._dice)
        while not episode.over and episode.state.turn is not self._side:
            episode = episode.play(self._opponent(episode.state)).rolled(self._dice)
        return episode

    def _report(self, illegal: bool) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        key, mask = np.uint64(self.game_state.key), self.action_masks().astype(np.int8)
        return self._episode().observation(self._side), {"action_mask": mask, "key": key, "illegal": illegal}
