"""Fitting evaluators to a solution."""

from ._classic import fit_classic
from ._train import train

__all__ = ["fit_classic", "train"]
