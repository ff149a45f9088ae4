"""The table of a variant's settings, and the parser of each kind of value.

Variants' names, the cache's file names, the exports, the board's form and the help are all made from this table.
"""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, Literal, NamedTuple

from ..errors import UrError
from ..support.checks import flag, integer, one_of, shown
from ._odds import MAX_ROLL, dice_name, moving_rolls, odds_of
from ._paths import PATHS, same_tiles, shared_squares, usual_rosettes

MAX_PIECES = 7

_MAX_LISTED = 100
_TRUTH = {"yes": True, "no": False, "true": True, "false": False, "on": True, "off": False, "1": True, "0": False}

Phrases = Mapping[str, str]
"""Text by value, as a name writes the value. "*" serves for any other, and `{}` in it stands for the value."""
_NO_PHRASES: Phrases = {}


class Setting(NamedTuple):
    """One keyword of `Variant`."""

    name: str
    kind: Literal["choice", "number", "dice", "switch", "squares", "rolls"]
    default: object  # Finkel's value. None means that it follows from the other settings.
    label: str  # In the board's form.
    title: Phrases  # In the board's title for the rules.
    token: Phrases  # In the name of a cached table. Users keep those files, so a token never changes.
    help: Phrases = _NO_PHRASES
    needs: str | None = None  # Another setting. While that one is empty, this one has no effect and no help.
    choices: Phrases = _NO_PHRASES  # The named values, with their labels.
    limits: tuple[int, int] = (0, 0)  # Of a number.
    shared: bool = False  # Of squares: whether only those that both sides pass over count.
    royalur: str | None = None  # Its key in RoyalUr's files. Without one, they hold only the default.


_TABLE = (
    Setting(
        "path", "choice", "bell", "Path",
        choices={name: f"{name.title()}: {len(path.tiles)} squares" for name, path in PATHS.items()},
        title={name: f"{name.title()} path" for name in PATHS},
        token={"*": "{}"},
        royalur="paths",
    ),
    Setting(
        "pieces", "number", 7, "Pieces",
        limits=(1, MAX_PIECES),
        title={"1": "1 piece", "*": "{} pieces"},
        token={"*": "{}"},
        royalur="start_pieces",
    ),
    Setting(
        "dice", "dice", "four-binary", "Dice",
        choices={
            "four-binary": "Four pyramids: 0 to 4", "four-binary-0-max": "Four pyramids: 0 counts as 5",
            "three-binary": "Three pyramids: 0 to 3", "three-binary-0-max": "Three pyramids: 0 counts as 4",
            "d4": "Four-sided die", "d6": "Six-sided die",
        },
        title={
            "four-binary": "four pyramids", "four-binary-0-max": "0 counts as 5",
            "three-binary": "three pyramids", "three-binary-0-max": "three pyramids with 0 as 4",
            "d4": "four-sided die", "d6": "six-sided die", "*": "dice weighted {}",
        },
        token={"*": "{}"},
        royalur="dice",
    ),
    Setting(
        "safe_rosettes", "switch", True, "Rosettes are safe",
        title={"yes": "safe rosettes", "no": "unsafe rosettes"},
        token={"yes": "safe"},
        help={"yes": "A piece on a rosette cannot be captured.", "no": "A rosette gives no protection."},
        needs="rosettes",
        royalur="safe_rosettes",
    ),
    Setting(
        "rosette_rolls", "switch", True, "A rosette rolls again",
        title={"no": "no roll for a rosette"},
        token={"yes": "rosette"},
        help={"yes": "Land on a rosette to roll again.", "no": "A rosette gives no extra roll."},
        needs="rosettes",
        royalur="rosettes_grant_rolls",
    ),
    Setting(
        "capture_rolls", "switch", False, "A capture rolls again",
        title={"yes": "a capture rolls again", "no": "no roll for a capture"},
        token={"yes": "capture"},
        help={"yes": "Capture a piece, and you roll again."},
        royalur="captures_grant_rolls",
    ),
    Setting(
        "exact_exit", "switch", True, "Exact roll to get home",
        title={"no": "any roll gets home"},
        token={"no": "any-exit"},
        help={
            "yes": "Bringing a piece home needs the exact roll.",
            "no": "Any roll that passes the last square brings a piece home.",
        },
    ),
    Setting(
        "rosettes", "squares", None, "Rosette",
        title={"none": "no rosettes", "*": "rosettes on {}"},
        token={"none": "rosettes", "*": "rosettes+{}"},
        help={"none": "There are no rosettes.", "*": "The rosettes are on {}."},
    ),
    Setting(
        "safe_squares", "squares", (), "Safe square",
        shared=True,
        title={"*": "safe on {}"},
        token={"none": "", "*": "safe+{}"},
        help={"none": "", "*": "A piece is safe from capture on {}."},
    ),
    Setting(
        "entry_rolls", "rolls", None, "Rolls that enter a piece",
        title={"*": "entry on {}"},
        token={"*": "entry+{}"},
        help={"*": "A waiting piece enters only on a roll of {}."},
    ),
    Setting(
        "repeat_rolls", "rolls", (), "Rolls that go again",
        title={"*": "{} rolls again"},
        token={"none": "", "*": "repeat+{}"},
        help={"none": "", "*": "After a move with a roll of {}, you roll again."},
    ),
)  # fmt: skip
SETTINGS = {setting.name: setting for setting in _TABLE}


class ConflictError(UrError):
    """Settings that make no game together. It takes the problem in words, and the switch to turn off to solve it."""

    def __str__(self) -> str:
        return "{}: add {}=no".format(*self.args)


def written(value: object) -> str:
    """A value as a variant's name has it."""
    if isinstance(value, tuple):
        return "+".join(map(str, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value)


def phrase(phrases: Phrases, value: object, listed: str | None = None) -> str:
    """The text for `value`, if there is any. `listed` is another way to write the value in it."""
    if value is None:
        return ""
    return phrases.get(written(value), phrases.get("*", "")).format(listed or written(value))


def read(setting: Setting, text: str) -> object:
    """The value in a variant's name, as `checked` takes it."""
    if setting.kind == "switch":
        return _TRUTH[one_of(text, f"value of {setting.name}", _TRUTH)]
    if setting.kind == "number" and _is_number(text):
        return int(text)
    return text


def checked(given: Mapping[str, object]) -> dict[str, Any]:
    """Every setting in its one spelling, so that the same rules are equal."""
    rules: dict[str, Any] = {}
    for name, setting in SETTINGS.items():
        rules[name] = _parsed(setting, given[name], rules)
    if rules["exact_exit"] and not odds_of(rules["dice"])[1]:
        raise ConflictError("these dice never roll 1, so a piece on the last square could not leave", "exact_exit")
    if rules["entry_rolls"] == ():
        raise UrError("no piece could ever enter: the entry rolls must include one, above 0, that the dice give")
    usual = implied(rules)
    rosettes = usual["rosettes"] if rules["rosettes"] is None else rules["rosettes"]
    if rules["safe_rosettes"]:
        rules["safe_squares"] = tuple(square for square in rules["safe_squares"] if square not in rosettes)
    return rules | {name: None for name, value in usual.items() if rules[name] == value}


def implied(rules: Mapping[str, Any]) -> dict[str, tuple[int, ...]]:
    """What None stands for, in the settings that have it as their default."""
    return {"rosettes": usual_rosettes(rules["path"]), "entry_rolls": moving_rolls(rules["dice"])}


def _parsed(setting: Setting, value: object, earlier: Mapping[str, Any]) -> object:
    """One value, given those of the rows above it."""
    if value is None and setting.default is None:
        return None
    match setting.kind:
        case "choice":
            return one_of(value, setting.name, setting.choices)
        case "number":
            return integer(value, setting.name, *setting.limits)
        case "dice":
            return dice_name(value)
        case "switch":
            return flag(value, setting.name)
        case "squares":
            path = earlier["path"]
            squares = _listed(setting, value, "squares of the path, as in 2+6+11 or (2, 6, 11)")
            what = f"each of {setting.name} on the {path} path"
            named = {integer(square, what, 1, len(PATHS[path].tiles)) for square in squares}
            return same_tiles(path, named.intersection(shared_squares(path)) if setting.shared else named)
        case "rolls":
            rolls = _listed(setting, value, "rolls, as in 1+4 or (1, 4)")
            named = {integer(roll, f"each of {setting.name}", 0, MAX_ROLL) for roll in rolls}
            return tuple(roll for roll in moving_rolls(earlier["dice"]) if roll in named)


def _listed(setting: Setting, value: object, example: str) -> list[object]:
    """The items of an iterable, or of text such as `2+6` or `none`."""
    if isinstance(value, str) and value.strip().lower() == "none":
        return []
    if isinstance(value, str) and all(map(_is_number, value.split("+"))):
        value = map(int, value.split("+"))
    if isinstance(value, str | bytes | dict) or not isinstance(value, Iterable):
        raise UrError(f"{setting.name} are {example}, or none, not {shown(value)}")
    items = list(islice(value, _MAX_LISTED + 1))
    if len(items) > _MAX_LISTED:
        raise UrError(f"{setting.name} must list at most {_MAX_LISTED} {setting.kind}")
    return items


def _is_number(text: str) -> bool:
    return text.strip().isdecimal() and len(text) < 10
