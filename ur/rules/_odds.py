"""The kinds of dice, as data: their names, and the odds of each roll."""

import math
import re
from collections.abc import Iterable
from itertools import islice

from ..errors import UrError
from ..support.checks import integer, shown

MAX_ROLL = 6
MAX_THROWS = 256

# Dice with two marked tips out of four: the roll for each number of marked tips that show.
TIPPED = {
    "four-binary": (0, 1, 2, 3, 4),
    "three-binary-0-max": (4, 1, 2, 3),
    "three-binary": (0, 1, 2, 3),
    "four-binary-0-max": (5, 1, 2, 3, 4),
}
_WEIGHTS = {
    name: tuple(math.comb(len(rolls) - 1, rolls.index(roll)) if roll in rolls else 0 for roll in range(max(rolls) + 1))
    for name, rolls in TIPPED.items()
} | {"d4": (0, 1, 1, 1, 1), "d6": (0, 1, 1, 1, 1, 1, 1)}
_NAMES = {weights: name for name, weights in _WEIGHTS.items()}


def dice_name(dice: object) -> str:
    """The one spelling of the dice given by a name, or by the weights of rolling 0, 1, 2 and so on."""
    if isinstance(dice, str):
        text = dice.strip().lower()
        if text in _WEIGHTS:
            return text
        dice = map(int, text.split("-")) if re.fullmatch(r"[0-9]{1,9}( *- *[0-9]{1,9})*", text) else dice
    if isinstance(dice, str | bytes | dict | set | frozenset) or not isinstance(dice, Iterable):
        raise UrError(
            f"unknown dice {shown(dice)}: choose from {', '.join(_WEIGHTS)}, "
            "or give the weights of rolling 0, 1, 2 and so on, as in 1-2-0-3"
        )
    weights = [integer(weight, "a weight of the dice", 0) for weight in islice(dice, MAX_ROLL + 2)]
    if len(weights) > MAX_ROLL + 1:
        raise UrError(f"the dice have at most {MAX_ROLL + 1} weights, for the rolls 0 to {MAX_ROLL}")
    if sum(weights) > MAX_THROWS:
        raise UrError(f"the weights of the dice must add up to at most {MAX_THROWS}, not {shown(sum(weights))}")
    if not any(weights[1:]):
        raise UrError("the dice must have a roll above 0, or no piece would ever move")
    while not weights[-1]:
        weights.pop()
    reduced = tuple(weight // math.gcd(*weights) for weight in weights)
    return _NAMES.get(reduced) or "-".join(map(str, reduced))


def odds_of(name: str) -> tuple[int, ...]:
    """How many equally likely throws give each roll, from 0 to at least 4. They are sixteenths where they can be."""
    weights = _WEIGHTS.get(name) or tuple(map(int, name.split("-")))
    scale = 1 if 16 % sum(weights) else 16 // sum(weights)
    return (*(scale * weight for weight in weights), *[0] * (5 - len(weights)))


def moving_rolls(name: str) -> tuple[int, ...]:
    """The rolls above 0 that these dice give."""
    return tuple(roll for roll, throws in enumerate(odds_of(name)) if roll and throws)
