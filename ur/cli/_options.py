"""Options and arguments that several commands share."""

import copy
import importlib
import os
import sys
import traceback
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from .._evaluators import NAMES, checked
from ..errors import UrError
from ..state import State
from ..variant import Variant

if TYPE_CHECKING:
    from ..games.agents import Agent


class VariantType(click.ParamType):  # type: ignore[type-arg, unused-ignore]
    """A preset's name, with any changes."""

    name = "variant"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Variant:
        try:
            return Variant.named(value)
        except UrError as error:
            self.fail(str(error), param, ctx)


VARIANT_HELP = f"The rules: {', '.join(map(str, Variant.presets()))}, or with changes, as in finkel,pieces=4."

variant_option = click.option("--variant", "-v", type=VariantType(), default="finkel", help=VARIANT_HELP)


def imported(path: str) -> Any:
    """The user's own function, from `module:name` or `module.name`. The current directory is searched too."""
    module, _, name = path.rpartition(":" if ":" in path else ".")
    if not all(part.isidentifier() for part in (*module.split("."), *name.split("."))):
        raise UrError(f"{path!r} is not an import path, such as mybot:choose")
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        found: Any = importlib.import_module(module)
        for part in name.split("."):
            found = getattr(found, part)
    except Exception as error:
        raise UrError(f"cannot import {path}: {type(error).__name__}: {error}") from error
    return found


class _OwnEvaluator:
    """A user's function, whose failure is a message that says where it happened."""

    def __init__(self, path: str, function: Callable[[State], float]) -> None:
        self.__name__, self._function = path, function

    def __call__(self, state: State) -> float:
        try:
            return self._function(state)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)[1:2]
            place = "".join(f" ({frame.filename}, line {frame.lineno})" for frame in frames)
            raise UrError(
                f"the evaluator {self.__name__} failed on '{state.notation()}'{place}: {type(error).__name__}: {error}"
            ) from error


def evaluator_named(text: str | None) -> Any:
    """What `--evaluator` names: a built-in evaluator, a network's or a table's file, or the user's own function."""
    if not text or not (":" in text or "." in text):
        return text
    if text.lower().endswith(".urnet"):
        from ..evaluation.net import Net

        return Net.load(text)
    if text.lower().endswith((".urt", ".rgu")):
        from ..solver import Solution

        return Solution.load(text)
    found = checked(imported(text))
    return _OwnEvaluator(text, found) if callable(found) else found


evaluator_option = click.option(
    "--evaluator",
    "-e",
    callback=lambda ctx, param, text: evaluator_named(text),
    help="classic, net, perfect, a network's or a table's file, or module:function. By default net for a preset.",
)


AGENT_HELP = (
    "An agent is random, first, last, greedy, easy, normal, hard, expert, perfect, EVALUATOR:DEPTH (as in classic:3), "
    "your own as module:function, or your own evaluator as module:function:DEPTH or FILE.urnet:DEPTH."
)


def agent_named(text: str, seed: int | None = None) -> "Agent":
    """The agent that a command's argument names, as `AGENT_HELP` describes."""
    from ..games import agents

    text = text.strip()
    path, _, depth = text.rpartition(":")
    if path.strip().lower() in (*NAMES, *agents.NAMES) and not depth.isidentifier():
        return agents.agent(text, seed=seed)
    if depth.isdecimal() and len(depth) < 10:
        found = agents.agent(seed=seed, evaluator=evaluator_named(path), depth=int(depth))
    elif text.lower().endswith(".urnet"):
        found = agents.agent(seed=seed, evaluator=evaluator_named(text))
    elif ":" in text or "." in text:
        found = copy.copy(agents.agent(imported(text), seed=seed))
    else:
        return agents.agent(text, seed=seed)
    found.name = text
    return found
