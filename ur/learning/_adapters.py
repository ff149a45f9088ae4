"""Makes the standard environments. Each loads its library only when it is asked for."""

from typing import TYPE_CHECKING

from ..agents import AgentLike
from ..agents.sampling import DEFAULT_MAX_PLIES
from ..rules import Side, Variant
from ..support.extras import needs_extra
from ._render import RENDER_METADATA

if TYPE_CHECKING:
    from gymnasium.vector import AutoresetMode

    from ._gymnasium import GymEnv
    from ._gymnasium_vector import GymVectorEnv
    from ._openspiel import SpielGame
    from ._pettingzoo import AecEnv


def aec_env(
    variant: Variant | str = "finkel", *, max_plies: int = DEFAULT_MAX_PLIES, render_mode: str | None = None
) -> "AecEnv":
    """Return a PettingZoo AEC environment. It needs the `rl` extra.

    The agents are `player_0` (light) and `player_1` (dark), and one that earns another roll acts again. An observation
    is a dict with "observation" and "action_mask". An illegal action raises `IllegalMoveError` and changes nothing.

    `env.game_state` is the `State`, and `info["key"]` is its key. `reset(options={"start": position})` begins that
    game from an unfinished `State` or its notation, keeping any roll that it has. Any other option gets a warning.

    Parameters
    ----------
    variant : Variant or str, default "finkel"
    max_plies : int, default 10,000
        A game is truncated, with no reward, after so many plies of both sides, passes included.
    render_mode : {"ansi", "human", "rgb_array"}, optional
        Text, text that is printed after every step, or pixels.

    Examples
    --------
    >>> env = ur.learning.aec_env("quick")
    >>> env.reset(seed=1)
    >>> seen, reward, terminated, truncated, info = env.last()
    >>> env.agent_selection, seen["observation"].shape
    ('player_0', (38,))
    >>> env.step(seen["action_mask"].argmax())
    """
    with needs_extra("rl", "this environment"):
        from ._pettingzoo import AecEnv
    return AecEnv(variant, max_plies, render_mode)


def gym_env(
    variant: Variant | str = "finkel",
    opponent: AgentLike = "random",
    *,
    side: Side | str = "light",
    max_plies: int = DEFAULT_MAX_PLIES,
    render_mode: str | None = None,
) -> "GymEnv":
    """Return a Gymnasium environment against an agent. It needs the `rl` extra.

    A step is the learner's move or pass, with the opponent's replies. The seed of `reset` fixes the dice, the toss for
    sides and a built-in opponent's choices. `game_state`, `info["key"]` and the option "start" are as in `aec_env`.

    An illegal action loses the game and sets `info["illegal"]`, since Gymnasium's checker ignores masks. The mask is in
    `env.action_masks()`, where MaskablePPO looks for it, and in `info["action_mask"]`, for `action_space.sample`.

    Parameters
    ----------
    variant : Variant or str, default "finkel"
    opponent : Agent, str or callable, default "random"
        Anything that `ur.agent` takes.
    side : Side or str, default "light"
        The learner's, or "random" for a toss at each reset. `env.side` gives the result.
    max_plies, render_mode
        As for `aec_env`.

    Examples
    --------
    >>> env = ur.learning.gym_env("quick", "easy")
    >>> observation, info = env.reset(seed=1)
    >>> observation, reward, terminated, truncated, info = env.step(env.action_masks().argmax())
    >>> reward, terminated, info["illegal"]
    (0.0, False, False)
    """
    with needs_extra("rl", "this environment"):
        from ._gymnasium import GymEnv
    return GymEnv(variant, opponent, side, max_plies, render_mode)


# `gymnasium.make` reads this from an entry point, for the render modes that it adds, such as "rgb_array_list".
gym_env.metadata = RENDER_METADATA  # type: ignore[attr-defined]


def gym_vector_env(
    variant: Variant | str = "finkel",
    num_envs: int = 256,
    opponent: AgentLike = "random",
    *,
    side: Side | str = "light",
    max_plies: int = DEFAULT_MAX_PLIES,
    autoreset_mode: "AutoresetMode | str" = "NextStep",
    render_mode: str | None = None,
    max_episode_steps: int | None = None,
) -> "GymVectorEnv":
    """Return a Gymnasium vector environment that steps its games in compiled code. It needs the `rl` extra.

    For the same seeds and actions, `reset`, `step`, `call`, `get_attr` and `np_random_seed` give what they do in a
    `SyncVectorEnv` over `gym_env`. `action_masks()` gives every game's mask in one array.

    Parameters
    ----------
    variant : Variant or str, default "finkel"
    num_envs : int, default 256
        The number of games, up to 65,536.
    opponent : Agent, str or callable, default "random"
        A function of one state is asked a state at a time. A `ur.batched` policy gets all the pending games in a call.
    side, max_plies, render_mode
        As for `gym_env`.
    autoreset_mode : {"NextStep", "SameStep", "Disabled"}, default "NextStep"
        When a game that has ended starts again, as in `gymnasium.vector.AutoresetMode`.
    max_episode_steps : int, optional
        A game is truncated after so many of the learner's steps, as by Gymnasium's `TimeLimit`.

    Examples
    --------
    >>> envs = ur.learning.gym_vector_env("quick", 8, "greedy")
    >>> observations, infos = envs.reset(seed=1)
    >>> observations, rewards, terminated, truncated, infos = envs.step(envs.action_masks().argmax(axis=1))
    >>> observations.shape, infos["action_mask"].shape
    ((8, 38), (8, 16))
    """
    with needs_extra("rl", "this environment"):
        from ._gymnasium_vector import GymVectorEnv
    return GymVectorEnv(variant, num_envs, opponent, side, max_plies, autoreset_mode, render_mode, max_episode_steps)


def openspiel_game(variant: Variant | str = "finkel", *, max_plies: int = DEFAULT_MAX_PLIES) -> "SpielGame":
    """Return an OpenSpiel game, and register it as `royal_game_of_ur`. It needs the `openspiel` extra.

    A chance node comes before every move, and its outcome is the roll. Player 0 is light. A pass is a decision, so
    OpenSpiel's `expectiminimax`, which counts decisions, has the same depth as `ur.best_move`.

    A state has `game_state` and `truncated`, and `new_initial_state` also takes a `State` or its notation. The
    information-state string is the history of actions, after the first position if that is not the usual one.

    Parameters
    ----------
    variant : Variant or str, default "finkel"
    max_plies : int, default 10,000
        A game is a draw after so many plies of both sides, passes included.

    Examples
    --------
    >>> node = ur.learning.openspiel_game("quick").new_initial_state()
    >>> node.chance_outcomes()
    [(0, 0.0625), (1, 0.25), (2, 0.375), (3, 0.25), (4, 0.0625)]
    >>> node.apply_action(4)
    >>> node.current_player(), node.legal_actions()
    (0, [0])
    """
    with needs_extra("openspiel", "this environment"):
        from ._openspiel import load
    return load(variant, max_plies)
