"""RoyalUr's settings object, which its tables and its game files both use to name the rules."""

from collections.abc import Mapping

from ..errors import UrError
from ..support.checks import integer, one_of, shown
from ._paths import PATHS
from .settings import SETTINGS, written
from .variant import Variant

_DICE_NAMES = {"four-binary": "four_binary", "three-binary-0-max": "three_binary_0eq4"}
_DICE = {name: dice for dice, name in _DICE_NAMES.items()} | {
    "fourbinary": "four-binary",  # The spellings of early 2024.
    "threebinary0max": "three-binary-0-max",
}
_HELD = {setting.royalur: setting for setting in SETTINGS.values() if setting.royalur}


def variant_from_settings(settings: object) -> Variant:
    """The rules that a settings object, as read from JSON, describes."""
    if not isinstance(settings, Mapping):
        raise UrError(f"the settings must be a JSON object, not {shown(settings)}")
    if missing := [key for key in ("board_shape", *_HELD) if key not in settings]:
        raise UrError(f"the settings lack {', '.join(missing)}")
    path = one_of(settings["paths"], "paths setting", PATHS)
    board = one_of(settings["board_shape"], "board_shape setting", ("standard", "aseb"))
    if board != PATHS[path].board:
        raise UrError(f"the settings put the {path} path on the {board} board, where it does not fit")
    for key, setting in _HELD.items():
        if setting.kind == "switch" and not isinstance(settings[key], bool):
            raise UrError(f"the {key} setting must be true or false, not {shown(settings[key])}")
        if setting.kind == "number":
            integer(settings[key], f"the {key} setting", *setting.limits)
    given = {setting.name: settings[key] for key, setting in _HELD.items()}
    return Variant().replace(**given | {"dice": _DICE[one_of(settings["dice"], "dice setting", _DICE)]})


def settings_of(variant: Variant) -> dict[str, object]:
    """The settings object for `variant`, ready for JSON, or a UrError if it has a rule that RoyalUr lacks."""
    changed = {name: value for name, value in variant._settings.items() if value != SETTINGS[name].default}
    lacking = [f"{name}={written(value)}" for name, value in changed.items() if not SETTINGS[name].royalur]
    if variant.dice not in _DICE_NAMES:
        lacking.append(f"dice={variant.dice}")
    if lacking:
        rules = " or ".join(lacking)
        raise UrError(f"RoyalUr's settings cannot hold {rules}: use our own format, .ur for a game or .urt for a table")
    held = {key: getattr(variant, setting.name) for key, setting in _HELD.items()}
    # These three come first in RoyalUr's own files.
    first = {"board_shape": PATHS[variant.path].board, "paths": variant.path, "dice": _DICE_NAMES[variant.dice]}
    return first | {key: value for key, value in held.items() if key not in first}
