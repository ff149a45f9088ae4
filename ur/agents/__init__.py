"""Agents: the built-in players and levels, a user's function as one, and the ladder of rivals."""

from ._agent import LEVELS, NAMES, Agent, AgentLike, agent, as_agent, distinct
from .ladder import LADDER, Streak, rungs

__all__ = ["LADDER", "LEVELS", "NAMES", "Agent", "AgentLike", "Streak", "agent", "as_agent", "distinct", "rungs"]
