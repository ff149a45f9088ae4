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
    """A PettingZoo AEC environment. `render_mode` is "ansi", "human" (which prints) or "rgb_array"."""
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
    """A Gymnasium environment against `opponent`, which is anything that `ur.agent` takes.

    The learner's `side` is light, dark, or "random" for a toss at each reset. An illegal action loses the game and sets
    `info["illegal"]`; `action_masks()` and `info["action_mask"]` give the legal ones.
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
) -> "GymVectorEnv":
    """A Gymnasium vector environment. It plays the games of a `SyncVectorEnv` over `gym_env`, in compiled code."""
    with needs_extra("rl", "this environment"):
        from ._gymnasium_vector import GymVectorEnv
    return GymVectorEnv(variant, num_envs, opponent, side, max_plies, autoreset_mode, render_mode)


def openspiel_game(variant: Variant | str = "finkel", *, max_plies: int = DEFAULT_MAX_PLIES) -> "SpielGame":
    """An OpenSpiel game with explicit chance nodes. The first call registers it as `royal_game_of_ur`."""
    with needs_extra("openspiel", "this environment"):
        from ._openspiel import load
    return load(variant, max_plies)
