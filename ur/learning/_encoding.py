"""Masks and observations of valid keys, as every environment gives them. Trained policies depend on their layout."""

import numpy as np
from numpy.typing import NDArray

from ..rules import DARK, Side, Variant
from . import _arrays
from ._inputs import Keys


def action_count(variant: Variant) -> int:
    """One action for each square that a piece can leave, the tray included, and one to pass."""
    return variant.length + 2


def observation_size(variant: Variant) -> int:
    """Each side's path from tray to home, the roll, and whose turn it is."""
    return 2 * (variant.length + 2) + len(variant.roll_chances) + 1


def described(keys: Keys) -> list[NDArray[np.int8]]:
    """The turns, the rolls and the winners."""
    parts = [np.empty(len(keys), np.int8) for _ in range(3)]
    _arrays.describe(keys, *parts)
    return parts


def effects_of(keys: Keys, variant: Variant) -> list[NDArray[np.bool_]]:
    """The masks of the actions that capture, and of those that give another roll."""
    parts = [np.zeros((len(keys), action_count(variant)), np.bool_) for _ in range(2)]
    _arrays.effects(variant._compiled, keys, *parts)
    return parts


def masks_of(keys: Keys, variant: Variant) -> NDArray[np.bool_]:
    masks = np.empty((len(keys), action_count(variant)), np.bool_)
    _arrays.masks(variant._compiled, keys, masks)
    return masks


def observations_of(keys: Keys, variant: Variant, side: Side | None = None) -> NDArray[np.float32]:
    observations = np.empty((len(keys), observation_size(variant)), np.float32)
    _arrays.observe(variant._compiled, keys, -1 if side is None else side is DARK, observations)
    return observations
