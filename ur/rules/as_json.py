"""The rules as every JSON output gives them. States and moves have `as_dict`."""

from typing import Any

from .settings import SETTINGS
from .side import Side
from .state import State
from .variant import Variant

Json = dict[str, Any]


def variant_json(variant: Variant) -> Json:
    """The settings, and what follows from them."""
    facts = {field: getattr(variant, field) for field in ("name", *SETTINGS, "length", "roll_chances")}
    tiles = {str(side): [variant.tile(side, square) for square in range(1, variant.length + 1)] for side in Side}
    return {**facts, "tiles": tiles, "start": State(variant).notation()}
