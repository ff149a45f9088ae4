"""The rules as data: path, dice, pieces and options, and the named presets."""

import functools
import re
from collections.abc import Iterable
from typing import Any, NoReturn

from .._core import CompiledRules
from ..errors import NotationError, UrError
from ..support.checks import integer, one_of, shown
from ..support.naming import public
from . import settings
from ._odds import TIPPED, odds_of
from ._paths import ENTRY, PATHS, mirrored
from .settings import SETTINGS
from .side import LIGHT, Side, as_side

_DEFAULTS = {name: setting.default for name, setting in SETTINGS.items()}
_BLITZ = _DEFAULTS | {"pieces": 5, "safe_rosettes": False, "capture_rolls": True}
_PRESETS = {
    "finkel": _DEFAULTS,
    "quick": _DEFAULTS | {"pieces": 3},
    "blitz": _BLITZ,
    "royalur-blitz": _BLITZ | {"path": "masters"},
    "masters": _DEFAULTS | {"path": "masters", "dice": "three-binary-0-max", "safe_rosettes": False},
    "aseb": _DEFAULTS | {"path": "aseb", "pieces": 5},
}
_AS_NAMED: Any = ...

_by_settings: dict[tuple[object, ...], "Variant"] = {}
_by_name: dict[str, "Variant"] = {}


@public()
class Variant:
    """The rules called `name`, with any settings changed. Immutable; the same rules are always the same object.

    Wherever a variant is wanted, its name serves. Each setting is also an attribute, and defaults to that of `name`.

    Parameters
    ----------
    name : str or Variant, default "finkel"
        finkel, quick, blitz, royalur-blitz, masters or aseb, with any changes after commas: `finkel,pieces=4`.
    path : str
        bell (14 squares), masters (16), aseb (16), skiriuk (23) or murray (27).
    pieces : int
        From 1 to 7 a side.
    dice : str or iterable of int
        four-binary, four-binary-0-max, three-binary, three-binary-0-max, d4 or d6; or the weights of rolling 0, 1, 2
        and so on up to 6, as in `(1, 2, 0, 3)` or `1-2-0-3`, which add up to at most 256.
    safe_rosettes, rosette_rolls, capture_rolls : bool
        Whether a rosette protects its piece, whether it gives another roll, and whether a capture does.
    exact_exit : bool
        Whether bearing off needs the exact roll. Otherwise any roll that passes the last square serves.
    rosettes : iterable of int, or str
        Squares of the path, as in `(2, 6, 11)` or `2+6+11`, or `none`.
    safe_squares : iterable of int, or str
        Squares on which a piece cannot be captured, besides any safe rosettes. They give no extra roll. Those that are
        private to a side or already safe are dropped. By default none.
    entry_rolls : iterable of int, or str
        The only rolls on which a waiting piece enters, and moves that far, as in `(1, 4)` or `1+4`. By default all.
    repeat_rolls : iterable of int, or str
        A move with one of these rolls, unless it wins, gives another roll. A pass does not. By default none.

    Attributes
    ----------
    name : str
        The preset's name, or the nearest preset's with the changes.
    length : int
        The number of squares on a side's path.
    rosettes, safe_squares, entry_rolls, repeat_rolls : tuple of int
        In ascending order. The rolls leave out 0, and any that the dice lack.
    roll_chances : tuple of float
        The chance of each roll, from 0 to 4 or to the highest.

    Examples
    --------
    >>> variant = ur.Variant("finkel", pieces=4)
    >>> variant.name, variant.length, variant.rosettes
    ('finkel,pieces=4', 14, (4, 8, 14))
    """

    path: str
    pieces: int
    dice: str
    safe_rosettes: bool
    rosette_rolls: bool
    capture_rolls: bool
    exact_exit: bool
    name: str
    length: int
    rosettes: tuple[int, ...]
    safe_squares: tuple[int, ...]
    entry_rolls: tuple[int, ...]
    repeat_rolls: tuple[int, ...]
    roll_chances: tuple[float, ...]
    _rolls: dict[int, float]  # The rolls that the dice can give, with their chances.
    _safe: tuple[int, ...]  # The safe squares and any safe rosettes.
    _settings: dict[str, Any]  # As `settings.checked` gives them.
    _odds: tuple[int, ...]
    _roll_by_tips: tuple[int, ...]  # Empty unless the dice are of that kind.
    _compiled: CompiledRules

    def __new__(
        cls,
        name: "str | Variant" = "finkel",
        *,
        path: str = _AS_NAMED,
        pieces: int = _AS_NAMED,
        dice: str | Iterable[int] = _AS_NAMED,
        safe_rosettes: bool = _AS_NAMED,
        rosette_rolls: bool = _AS_NAMED,
        capture_rolls: bool = _AS_NAMED,
        exact_exit: bool = _AS_NAMED,
        rosettes: Iterable[int] | str = _AS_NAMED,
        safe_squares: Iterable[int] | str = _AS_NAMED,
        entry_rolls: Iterable[int] | str = _AS_NAMED,
        repeat_rolls: Iterable[int] | str = _AS_NAMED,
    ) -> "Variant":
        changes = {field: value for field, value in locals().items() if field in SETTINGS and value is not _AS_NAMED}
        return _variant(Variant.named(name)._settings | changes)

    @staticmethod
    def named(name: "str | Variant") -> "Variant":
        """The variant called `name`: a preset, with any changes after commas.

        Examples
        --------
        >>> ur.Variant.named("finkel,pieces=4,capture_rolls=yes").capture_rolls
        True
        """
        if isinstance(name, Variant):
            return name
        if not isinstance(name, str):
            raise UrError(f"a variant must be a Variant or its name ({', '.join(_PRESETS)}), not {shown(name)}")
        variant = _by_name.get(name)
        if variant is None:
            variant = _parse(name)
            _by_name[variant.name] = variant
        return variant

    @staticmethod
    def presets() -> "tuple[Variant, ...]":
        """The six named variants.

        Examples
        --------
        >>> [variant.name for variant in ur.Variant.presets()]
        ['finkel', 'quick', 'blitz', 'royalur-blitz', 'masters', 'aseb']
        """
        return tuple(map(Variant.named, _PRESETS))

    def replace(self, **changes: Any) -> "Variant":
        """These rules with some settings changed; it takes the keywords of `Variant`.

        Examples
        --------
        >>> ur.Variant("finkel").replace(pieces=3)
        ur.Variant.named('quick')
        """
        return Variant(self, **{one_of(field, "setting", SETTINGS): value for field, value in changes.items()})

    def tile(self, side: Side | str, square: int) -> str:
        """The tile on which `side`'s `square` (1 to `length`) lies. Light enters on the A tiles, and dark on the C.

        Examples
        --------
        >>> ur.Variant().tile(ur.DARK, 1), ur.Variant().tile(ur.DARK, 8)
        ('C4', 'B4')
        """
        return self._cell(as_side(side), integer(square, "a square on the board", 1, self.length))

    def square(self, side: Side | str, tile: str) -> int:
        """The square of `side`'s path that lies on `tile`: the inverse of `tile()`.

        Raises
        ------
        NotationError
            If the path does not pass over that tile, or does so twice. The message then gives both squares.

        Examples
        --------
        >>> ur.Variant().square(ur.DARK, "C4"), ur.Variant().square(ur.DARK, "B4")
        (1, 8)
        """
        first, *later = self._squares_on(as_side(side), tile)
        if later:
            raise NotationError(f"this path crosses {tile.strip().upper()} twice: write square {first} or {later[0]}")
        return first

    def _squares_on(self, side: Side, tile: str) -> list[int]:
        """The one or two squares of `side`'s path that lie on `tile`."""
        if not (isinstance(tile, str) and re.fullmatch("[ABC][0-9]{1,2}", name := tile.strip().upper())):
            raise NotationError(
                f"a tile is text such as 'B4', and a square a whole number such as 8, not {shown(tile)}"
            )
        if not (found := [square for square in range(1, self.length + 1) if self._cell(side, square) == name]):
            raise NotationError(f"tile {name} is not on {side}'s path")
        return found

    def _cell(self, side: Side, square: int) -> str:
        """As `tile`, with the cells beside the board from which pieces enter (0) and to which they leave."""
        path = PATHS[self.path]
        cell = (ENTRY, *path.tiles, path.exit)[square]
        return cell if side is LIGHT else mirrored(cell)

    def _uses_only(self, names: str) -> bool:
        """Whether every setting but those named, with spaces between, has its default. Fast paths ask this."""
        return all(value == _DEFAULTS[name] or name in names.split() for name, value in self._settings.items())

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("a Variant is immutable: use replace()")

    __delattr__ = __setattr__

    def __reduce__(self) -> tuple[Any, ...]:
        return Variant, (self.name,)

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"ur.Variant.named({self.name!r})"


@functools.cache
def presets_holding(variant: Variant) -> tuple[Variant, ...]:
    """The presets that are `variant` once any extra pieces are home, fewest pieces first."""
    larger = (preset for preset in Variant.presets() if preset.pieces >= variant.pieces)
    alike = (preset for preset in larger if preset.replace(pieces=variant.pieces) is variant)
    return tuple(sorted(alike, key=lambda preset: preset.pieces))


def _variant(given: dict[str, Any]) -> Variant:
    rules = settings.checked(given)
    key = tuple(rules.values())
    return _by_settings.get(key) or _by_settings.setdefault(key, _build(rules))


def _build(rules: dict[str, Any]) -> Variant:
    variant = object.__new__(Variant)
    path, odds = PATHS[rules["path"]], odds_of(rules["dice"])
    preset = min(_PRESETS, key=lambda preset: len(_changes_from(preset, rules)))
    changes = _changes_from(preset, rules)
    values = rules | {field: value for field, value in settings.implied(rules).items() if rules[field] is None}
    safe_rosettes = values["rosettes"] if rules["safe_rosettes"] else ()
    vars(variant).update(
        values,
        name=",".join([preset, *(f"{field}={settings.written(value)}" for field, value in changes.items())]),
        length=len(path.tiles),
        roll_chances=tuple(throws / sum(odds) for throws in odds),
        _rolls={roll: throws / sum(odds) for roll, throws in enumerate(odds) if throws},
        _safe=tuple(sorted(safe_rosettes + rules["safe_squares"])),
        _settings=rules,
        _odds=odds,
        _roll_by_tips=TIPPED.get(rules["dice"], ()),
    )
    vars(variant)["_compiled"] = CompiledRules(variant, path.tiles, tuple(map(mirrored, path.tiles)), odds)
    return variant


def _changes_from(preset: str, rules: dict[str, Any]) -> dict[str, Any]:
    return {field: value for field, value in rules.items() if value != _PRESETS[preset][field]}


def _parse(name: str) -> Variant:
    preset, *changes = name.split(",", len(SETTINGS) + 1)
    if (path := preset.strip().lower()) in PATHS and path not in _PRESETS:
        raise UrError(
            f"unknown variant {path!r}: write finkel,path={path} for that path, or choose from {', '.join(_PRESETS)}"
        )
    usual = _PRESETS[one_of(preset, "variant", _PRESETS)]
    changed: dict[str, object] = {}
    for change in changes:
        key, equals, text = (part.strip() for part in change.partition("="))
        if not equals:
            raise UrError(f"a change to a variant is written like pieces=4, not {shown(change)}")
        field = one_of(key.replace("-", "_"), "setting", SETTINGS)
        if field in changed:
            raise UrError(f"the variant sets {field} twice")
        changed[field] = settings.read(SETTINGS[field], text)
    return _variant(usual | changed)
