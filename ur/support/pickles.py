"""The names that stored pickles use for what has since moved. Unpickling imports a module, and finds it here."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_MOVED = {
    "ur.arena": "ur.matches",
    "ur.arena._game_log": "ur.matches._game_log",
    "ur.arena.depth_report": "ur.measure.depth_report",
    "ur.arena.depth_row": "ur.measure.depth_row",
    "ur.arena.depths": "ur.measure.depths",
    "ur.arena.forecasts": "ur.exact.forecasts",
    "ur.arena.matches": "ur.matches.match",
    "ur.arena.regret": "ur.measure.regret",
    "ur.arena.responses": "ur.exact.best_response",
    "ur.arena.results": "ur.matches.results",
    "ur.arena.statistics": "ur.support.interval",
    "ur.arena.tournaments": "ur.matches.tournaments",
    "ur.draw.notebook": "ur.display.notebook",
    "ur.choice": "ur.evaluation.choice",
    "ur.dice": "ur.rules.dice",
    "ur.engine": "ur.search.engine",
    "ur.games": "ur.matches",
    "ur.games._statistics": "ur.support.interval",
    "ur.games.agents": "ur.agents._agent",
    "ur.games.depths": "ur.measure.depth_row",
    "ur.games.game": "ur.records",
    "ur.games.regret": "ur.measure.regret",
    "ur.games.results": "ur.matches.results",
    "ur.games.review": "ur.reviews",
    "ur.games.tournaments": "ur.matches.tournaments",
    "ur.side": "ur.rules.side",
    "ur.state": "ur.rules.state",
    "ur.variant": "ur.rules.variant",
}
_RENAMED = {"_Habit": "_Heuristic", "_BySide": "BySide", "_Tags": "Tags"}
_RENAMED_FIELDS = {"_habit": "_kind"}


class _OldModules:
    """Finds and loads a stand-in for each module that has moved."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name in _MOVED else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        moved = importlib.import_module(_MOVED[module.__name__])
        renamed = {old: getattr(moved, new) for old, new in _RENAMED.items() if hasattr(moved, new)}
        vars(module).update({name: value for name, value in vars(moved).items() if name[:2] != "__"} | renamed)


def current_fields(saved: dict[str, Any]) -> dict[str, Any]:
    """A pickled object's attributes, under today's names."""
    return {_RENAMED_FIELDS.get(name, name): value for name, value in saved.items()}


def install() -> None:
    """Lets old pickles load from now on."""
    sys.meta_path.append(_OldModules())
