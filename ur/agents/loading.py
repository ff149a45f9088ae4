"""Agents and evaluators by the names that commands take, which may be files or import paths."""

import copy
import importlib
import os
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import UrError
from ..evaluation import net
from ..evaluation.evaluator import Evaluator
from ..rules import State
from ..search import evaluators
from ..solver import Solution
from ._agent import Agent, agent, built_in
from .names import AgentName, is_own, parse

_FILE_SUFFIXES = (net.SUFFIX, ".urt", ".rgu")


def _imported(path: str) -> Any:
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

    def __init__(self, path: str, function: Callable[[Any], Any]) -> None:
        self.__name__, self._function = path, function

    def __call__(self, given: Any) -> Any:
        try:
            return self._function(given)
        except Exception as error:
            where = f"'{given.notation()}'" if isinstance(given, State) else f"a batch of {len(given):,} keys"
            raise UrError(f"the evaluator {self.__name__} failed on {where}{_explained(error)}") from error


def _explained(error: Exception) -> str:
    """The end of a message about a failure in the user's code: its first line there, and what was raised."""
    package = Path(__file__).parents[1]
    frames = (frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.endswith(".pyx"))
    own = [frame for frame in frames if not Path(frame.filename).is_relative_to(package)]
    place = "".join(f" ({frame.filename}, line {frame.lineno})" for frame in own[:1])
    return f"{place}: {type(error).__name__}: {error}"


@contextmanager
def explaining_failures(agents: Iterable[Agent]) -> Iterator[None]:
    """Turns what the user's own among `agents` raise into a message."""
    own = dict.fromkeys(agent.name for agent in agents if agent.calls_python)
    try:
        yield
    except Exception as error:
        if isinstance(error, UrError) or not own:
            raise
        raise UrError(f"{' or '.join(own)} failed{_explained(error)}") from error


def evaluator_named(text: str | None) -> Any:
    """What `--evaluator` names: a built-in evaluator, a network's or a table's file, or the user's own function."""
    if not text or not is_own(text):
        return text
    if text.lower().endswith(_FILE_SUFFIXES):
        found: Any = (net.Net if text.lower().endswith(net.SUFFIX) else Solution).load(text)
        found.__name__ = text  # Reports then call it by its file.
        return found
    found = evaluators.checked(_imported(text))
    if isinstance(found, Evaluator) and callable(found):  # It is batched. Importing that class would load NumPy.
        return type(found)(_OwnEvaluator(text, found.function))  # type: ignore[attr-defined, call-arg]
    return _OwnEvaluator(text, found) if callable(found) else found


def agent_named(name: str | AgentName, seed: int | None = None) -> Agent:
    """A built-in agent, `module:function`, or an evaluator as `evaluator_named` takes it, with `:DEPTH` or `@TIME`.

    Any `best-response:` is left to the caller, who knows the rules.
    """
    if isinstance(name, str):
        name = parse(name, allow_own=True)
    if not is_own(name.base):
        return built_in(name, seed)
    searches = name.depth is not None or name.seconds is not None or name.base.lower().endswith(_FILE_SUFFIXES)
    if searches or isinstance(_imported(name.base), Evaluator):
        evaluator = evaluator_named(name.base)
        found = agent(seed=seed, evaluator=evaluator, depth=name.depth, selective=name.selective, seconds=name.seconds)
    else:
        found = copy.copy(agent(_imported(name.base), seed=seed))  # The module's own agent keeps its name.
    found.name = name.text
    return found
