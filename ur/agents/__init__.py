"""Agents: the built-in players and levels, a user's function as one, and the ladder of rivals."""

from ._agent import LEVELS, NAMES, Agent, AgentLike, agent, as_agent, distinct
from .ladder import LADDER, rival, rungs

__all__ = ["LADDER", "LEVELS", "NAMES", "Agent", "AgentLike", "agent", "as_agent", "distinct", "rival", "rungs"]
