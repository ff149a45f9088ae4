"""Ur for learners: NumPy batches, a vector environment, and the PettingZoo, Gymnasium and OpenSpiel adapters."""

from importlib import import_module as _import_module

from ._actions import action_of, move_of
from ._adapters import aec_env, gym_env, gym_vector_env, openspiel_game
from ._batch import Batch
from ._vector import Step, VectorEnv

__all__ = [
    "Batch",
    "Step",
    "VectorEnv",
    "action_of",
    "aec_env",
    "gym_env",
    "gym_vector_env",
    "move_of",
    "openspiel_game",
]

# The classes that pickles of the environments name. Most need an optional library, so they load on first use.
_PICKLED = {
    "AecEnv": "_pettingzoo",
    "Episode": "_episode",
    "GymEnv": "_gymnasium",
    "GymVectorEnv": "_gymnasium_vector",
    "SpielGame": "_openspiel",
    "SpielState": "_openspiel",
}


def __getattr__(name: str) -> type:
    if name not in _PICKLED:
        raise AttributeError(f"module 'ur.learning' has no attribute {name!r}")
    return getattr(_import_module(f"{__name__}.{_PICKLED[name]}"), name)  # type: ignore[no-any-return]
