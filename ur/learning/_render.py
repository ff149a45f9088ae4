"""The render modes that the PettingZoo and Gymnasium adapters share."""

import warnings
from typing import Any

from ..draw.pixels import Image, picture
from ..rules import State
from ..support.checks import one_of

RENDER_MODES = ("ansi", "human", "rgb_array")
RENDER_METADATA: dict[str, Any] = {"render_modes": list(RENDER_MODES), "render_fps": 2}


def render_mode_of(mode: object) -> str | None:
    """`mode`, checked."""
    return None if mode is None else one_of(mode, "render_mode", RENDER_MODES)


def render(state: State, mode: str | None) -> str | Image | None:
    """The board as text, printed, or as pixels."""
    if mode == "ansi":
        return str(state)
    if mode == "rgb_array":
        return picture(state)
    if mode == "human":
        print(state, end="\n\n")
    else:
        warnings.warn(f"there is nothing to render: set render_mode to one of {', '.join(RENDER_MODES)}", stacklevel=3)
    return None
