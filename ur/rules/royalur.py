"""RoyalUr's settings object, which its tables and its game files both use to name the rules."""

from collections.abc import Mapping

from ..errors import UrError
from ..support.checks import integer, one_of, shown
from ._paths import PATHS
from .variant import MAX_PIECES, Variant

_DICE_NAMES = {"four-binary": "four_binary", "three-binary-0-max": "three_binary_0eq4"}
_DICE = {name: dice for dice, name in _DICE_NAMES.items()} | {
    "fourbinary": "four-binary",  # The spellings of early 2024.
    "threebinary0max": "three-binary-0-max",
}
_OPTIONS = {
    "safe_rosettes": "safe_rosettes",
    "rosettes_grant_rolls": "rosette_rolls",
    "captures_grant_rolls": "capture_rolls",
}
_KEYS = ("board_shape", "paths", "dice", "start_pieces", *_OPTIONS)


def variant_from_settings(settings: object) -> Variant:
    """The rules that a settings object, as read from JSON, describes."""
    if not isinstance(settings, Mapping):
        raise UrError(f"the settings must be a JSON object, not {shown(settings)}")
    if missing := [key for key in _KEYS if key not in settings]:
        raise UrError(f"the settings lack {', '.join(missing)}")
    path = one_of(settings["paths"], "paths setting", PATHS)
    board = one_of(settings["board_shape"], "board_shape setting", ("standard", "aseb"))
    if board != PATHS[path].board:
        raise UrError(f"the settings put the {path} path on the {board} board, where it does not fit")
    for key in _OPTIONS:
        if not isinstance(settings[key], bool):
            raise UrError(f"the {key} setting must be true or false, not {shown(settings[key])}")
    return Variant(
        path=path,
        pieces=integer(settings["start_pieces"], "the start_pieces setting", 1, MAX_PIECES),
        dice=_DICE[one_of(settings["dice"], "dice setting", _DICE)],
        **{option: settings[key] for key, option in _OPTIONS.items()},
    )


def settings_of(variant: Variant) -> dict[str, object]:
    """The settings object for `variant`, ready for JSON, or a UrError if it has a rule that RoyalUr lacks."""
    lacking = {
        f"the dice {variant.dice}": variant.dice not in _DICE_NAMES,
        "other rosettes than the board's": variant._settings["rosettes"] is not None,
        "exact_exit=no": not variant.exact_exit,
    }
    if any(lacking.values()):
        rules = ", or ".join(filter(lacking.get, lacking))
        raise UrError(f"RoyalUr's settings cannot hold {rules}: use our own format, .ur for a game or .urt for a table")
    return {
        "board_shape": PATHS[variant.path].board,
        "paths": variant.path,
        "dice": _DICE_NAMES[variant.dice],
        "start_pieces": variant.pieces,
        **{key: getattr(variant, option) for key, option in _OPTIONS.items()},
    }
