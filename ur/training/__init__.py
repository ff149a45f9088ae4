"""Fitting evaluators to a solution, or by self-play."""

from ._classic import fit_classic
from .network import train

__all__ = ["fit_classic", "train"]
