"""Ur for learners: NumPy batches, a vector environment, and the PettingZoo, Gymnasium and OpenSpiel adapters."""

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
