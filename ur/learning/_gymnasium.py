"""The Gymnasium adapter."""

from __future__ import annotations  # So that help() shows NumPy's types by their short names.

from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from numpy.typing import ArrayLike, NDArray

from ..agents import AgentLike, agent
from ..agents.players import Player
from ..errors import UrError
from ..rules import DARK, LIGHT, Side, State, Variant, seed_stream
from ..support.checks import integer, one_of
from ..support.naming import public
from . import _solo
from ._encoding import action_count, masks_of, observation_size, observations_of
from ._episode import ply_limit, start_of
from ._render import RENDER_METADATA, render, render_mode_of

Games = NDArray[np.void]
Observation = NDArray[np.float32]

_SIDES = {"light": (LIGHT,), "dark": (DARK,), "random": (LIGHT, DARK)}


def started(games: Games) -> Games:
    """An environment's games, of which it has none before its first reset."""
    if not len(games):
        raise UrError("call reset() first")
    return games


def learners_masks(games: Games, variant: Variant) -> NDArray[np.bool_]:
    """The legal actions in each game. A learner that has no move is offered the pass."""
    masks = masks_of(games["key"].copy(), variant)
    if (idle := games["idle"]).any():
        masks[idle] = np.arange(masks.shape[1]) == masks.shape[1] - 1
    return masks


@public("ur.learning")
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
        self._max_plies = ply_limit(max_plies)
        self._opponent = agent(opponent)
        self._player: Player | None = self._opponent.player(self.variant)
        self._games: Games = np.zeros(0, _solo.SOLO_GAME)  # One, after a reset.
        settings = {"variant": self.variant.name, "opponent": opponent, "side": side, "max_plies": max_plies}
        self.spec = EnvSpec("RoyalGameOfUr-v0", "ur.learning:gym_env", kwargs=settings | {"render_mode": render_mode})

    @property
    def game_state(self) -> State:
        """The position, with its roll."""
        return State.from_key(started(self._games)["key"][0], self.variant)

    @property
    def side(self) -> Side:
        """The learner's side in this game."""
        return (DARK if self._games["dark"][0] else LIGHT) if len(self._games) else self._sides[0]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start a game, and play the opponent's opening moves. Return the observation and the info."""
        start = start_of(options, self.variant)
        super().reset(seed=None if seed is None else integer(seed, "seed", 0))
        games = np.array([self._new_game(self.np_random, start)], _solo.SOLO_GAME)
        self._games = self._played(games, [_solo.NO_ACTION])
        return self._report()

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Play `action` and the replies to it. Return the observation, reward, terminated, truncated and info."""
        game = started(self._games)[0]
        if game["terminated"] or game["truncated"]:
            raise UrError("the game is over: call reset()")
        action = integer(action, "an action", 0, action_count(self.variant) - 1)
        self._games = self._played(self._games.copy(), [action])
        observation, info = self._report()
        game = self._games[0]
        return observation, float(game["reward"]), bool(game["terminated"]), bool(game["truncated"]), info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal, as MaskablePPO asks for it. A learner that has no move is offered the pass."""
        return learners_masks(started(self._games), self.variant).reshape(-1)

    def render(self) -> Any:
        """The board, in the form that `render_mode` names."""
        return render(self.game_state, self.render_mode)

    def _new_game(self, generator: np.random.Generator, start: State) -> tuple[object, ...]:
        """The fields of a `SOLO_GAME` whose dice, opponent's choices and sides come from `generator`."""
        dice, opponent, coin = generator.integers(2**63, size=3).tolist()
        dark = self._sides[coin % len(self._sides)] is DARK
        return start.key, seed_stream(dice), seed_stream(opponent), self._max_plies, 0, dark, False, False, False, False

    def _played(self, games: Games, actions: ArrayLike) -> Games:
        """`games`, changed in place by `actions` and the opponent's replies."""
        self._player = self._player or self._opponent.player(self.variant)
        _solo.step(self._player, games, np.asarray(actions, np.int64))
        return games

    def _report(self) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        keys, mask = self._games["key"].copy(), self.action_masks().view(np.int8)
        info = {"action_mask": mask, "key": keys[0], "illegal": bool(self._games["illegal"][0])}
        return observations_of(keys, self.variant, self.side).reshape(-1), info

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_player": None}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved, _player=None)
        self._opponent.judge(self.variant)  # Now, so that no step waits for a solve.
        if "_games" not in saved:  # An old pickle holds the game as separate objects.
            episode, dice, side, ended = (vars(self).pop(name) for name in ("_current", "_dice", "_side", "_ended"))
            self._games = np.zeros(1 if episode else 0, _solo.SOLO_GAME)
            if episode:
                (state, plies_left), streams = episode, (*dice.__reduce__()[2], self._opponent._stream or 0)
                idle = episode.terminated or state.turn is not side
                self._games[0] = state.key, *streams, plies_left, 0, side is DARK, idle, False, ended, False
