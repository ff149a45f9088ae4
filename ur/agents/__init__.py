"""Agents: the built-in players and levels, a user's function as one, and the ladder of rivals."""

from ._agent import Agent, AgentLike, agent, as_agent
from ._labels import caveats, distinct
from ._ladder import LADDER, Streak, rungs
from .names import LEVELS, NAMES, NUMBERED_LEVELS, RESPONSE_PREFIX

__all__ = [
    "LADDER",
    "LEVELS",
    "NAMES",
    "NUMBERED_LEVELS",
    "RESPONSE_PREFIX",
    "Agent",
    "AgentLike",
    "Streak",
    "agent",
    "as_agent",
    "caveats",
    "distinct",
    "rungs",
]
