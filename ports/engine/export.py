"""What the ports take from the installed package, as C: the table of settings, the nets and their corrections."""

import itertools
import json
import math
import struct
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import ur
from ur.evaluation import corrections
from ur.evaluation.compiled import exported
from ur.rules import _odds, settings
from ur.rules._paths import PATHS, same_tiles, shared_squares, usual_rosettes
from ur.rules.settings import SETTINGS, Setting
from ur.rules.variant import presets_holding
from ur.search import evaluators

WEIGHT_BITS = _odds.MAX_THROWS.bit_length()
LONGEST_PATH = max(len(path.tiles) for path in PATHS.values())
NET_HEADER = struct.Struct("<4i48x")
ESCAPES = [chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\?' else f"\\{byte:03o}" for byte in range(256)]


class Data(NamedTuple):
    """A net, or a net's corrections."""

    file: str  # Its name in the npm package.
    content: bytes
    serves: list[ur.Variant]


def large_data(variants: Iterable[ur.Variant]) -> dict[str, list[Data]]:
    """The nets and the corrections for these variants. House rules have a net only if the user has kept one."""
    nets, fixes = [], []
    for owner in dict.fromkeys((*presets_holding(variant), variant)[0] for variant in variants):
        name, serves = owner.name.translate(str.maketrans(",=+", "---")), [owner]
        if presets_holding(owner):
            fewer = (owner.replace(pieces=pieces) for pieces in range(1, owner.pieces + 1))
            serves = [variant for variant in fewer if presets_holding(variant)[0] is owner]
            body = corrections.load(corrections.shipped_path(owner), owner)
            fixes.append(Data(f"{name}-perfect.bin", bytes(body), serves))
        elif not evaluators.kept_net(owner):
            continue
        nets.append(Data(f"{name}.bin", _net(owner), serves))
    return {"nets": nets, "corrections": fixes}


def data_sources(data: Mapping[str, Iterable[Data]], with_bytes: bool) -> dict[str, str]:
    """A C file for each list of `BuiltIn`."""
    files = {}
    for name, listed in data.items():
        arrays, entries = [], []
        for index, (file, content, serves) in enumerate(listed):
            if with_bytes:  # Compilers read a string many times faster than a list of numbers.
                text = content.decode("latin-1").translate(ESCAPES)
                arrays.append(f'static _Alignas(64) const char data{index}[] = "{text}";')
            entries += [f'{{"{variant}", "{file}", {f"data{index}" if with_bytes else 0}}},' for variant in serves]
        lines = ['#include "private.h"', *arrays, f"const BuiltIn ur_{name}[] = {{", *entries, "{0}};\n"]
        files[f"{name}.c"] = "\n".join(lines)
    return files


def constants_header(variants: Iterable[ur.Variant]) -> str:
    """exported.h, which every part includes."""
    constants = {
        "SETTING_FIELDS": ", ".join(SETTINGS),
        "TOTAL_SETTINGS": len(SETTINGS),
        "LONGEST_PATH": LONGEST_PATH,
        "WEIGHT_BITS": WEIGHT_BITS,
        "BUILT_FOR": _c([*map(str, variants), 0]),
        "CLASSIC_WEIGHTS": _c(list(ur.Classic().weights.values())),
    }
    return "".join(f"#define {name} {value}\n" for name, value in constants.items())


def tables_header() -> str:
    """tables.h, for names.c."""
    presets = ur.Variant.presets()
    preset_values = [[_value(row, preset._settings[name]) for name, row in SETTINGS.items()] for preset in presets]
    lines = [
        f"#define MAX_THROWS {_odds.MAX_THROWS}",
        f'#define UNKNOWN_VARIANT "a name starts with one of {", ".join(map(str, presets))}"',
        f'#define UNKNOWN_SETTING "a change is written like pieces=4, for one of {", ".join(SETTINGS)}"',
        f"static const Word PRESET_NAMES[] = {_words({preset.name: at for at, preset in enumerate(presets)})};",
        f"static const Word SETTING_NAMES[] = {_words({name: at for at, name in enumerate(SETTINGS)})};",
        f"static const Path PATHS[] = {_c([_path(name) for name in PATHS])};",
        f"static const Settings PRESETS[] = {_c([[values] for values in preset_values])};",
        f"static const Setting SETTINGS[] = {{{', '.join(map(_setting, SETTINGS.values()))}}};",
    ]
    return "\n".join(lines) + "\n"


def _net(variant: ur.Variant) -> bytes:
    """As `ExportedNet` of api.pyx."""
    version, total_rows, *parts = exported(evaluators.resolve("net", variant))
    _, _, heads_at, margins_at, _ = itertools.accumulate(map(len, parts), initial=NET_HEADER.size)
    return b"".join([NET_HEADER.pack(version, total_rows, heads_at, margins_at), *parts, b"\0"])


def _c(value: object) -> str:
    """Lists, numbers and text as a C initialiser."""
    return "{" + ", ".join(map(_c, value)) + "}" if isinstance(value, list) else json.dumps(value)


def _words(words: Mapping[str, int]) -> str:
    return _c([*map(list, words.items()), [0]])


def _bits(members: Iterable[int]) -> int:
    return sum(1 << member for member in members)


def _path(name: str) -> list[object]:
    variant = ur.Variant(path=name)
    squares = range(1, variant.length + 1)
    light, dark = ([variant.tile(side, square) for square in squares] for side in ur.Side)
    same = [0, *(_bits(same_tiles(name, [square])) for square in squares)]
    return [variant.length, _bits(usual_rosettes(name)), _bits(shared_squares(name)), same, [light, dark]]


def _value(setting: Setting, value: Any) -> int:
    """As `Value` of private.h, where -1 is IMPLIED."""
    if value is None:
        return -1
    if setting.kind == "choice":
        return list(setting.choices).index(value)
    if setting.kind == "dice":
        odds = _odds.odds_of(value)
        return sum(throws // math.gcd(*odds) << WEIGHT_BITS * roll for roll, throws in enumerate(odds))
    return _bits(value) if isinstance(value, tuple) else int(value)


def _setting(setting: Setting) -> str:
    """As `Setting` of names.c."""
    low, high = setting.limits
    words: Mapping[str, object] = {choice: choice for choice in setting.choices}
    wanted = f"one of {', '.join(words)}"
    match setting.kind:
        case "number":
            wanted = f"from {low} to {high}"
        case "dice":
            wanted += (
                f", or the weights of rolling 0 to at most {_odds.MAX_ROLL}, as in 1-2-0-3, "
                f"with a roll above 0 and a sum of at most {_odds.MAX_THROWS}"
            )
        case "switch":
            words, wanted = settings._TRUTH, "yes or no"
        case "squares":
            low, high, words, wanted = 1, LONGEST_PATH, {"none": ()}, "squares of the path, as in 2+6+11, or none"
        case "rolls":
            low, high, words = 0, _odds.MAX_ROLL, {"none": ()}
            wanted = f"rolls up to {high}, as in 1+4, or none"
    named = _words({word: _value(setting, value) for word, value in words.items()})
    return f'{{{setting.kind.upper()}, {low}, {high}, (const Word[]){named}, "{setting.name} must be {wanted}"}}'
