"""Fitting evaluators to a solution."""

from ._classic import fit_classic
from .network import train

__all__ = ["fit_classic", "train"]
