"""The JSON-lines protocol of `ur engine`: one request in, one reply out, and no state between them."""

import json
import math
import re
from collections.abc import Callable, Iterator
from typing import IO, Any

from . import __version__, agents
from .errors import IllegalMoveError, NotationError, NotSolvedError, UrError
from .evaluation.evaluator import EvaluatorLike
from .reviews import explain
from .rules import State, Variant, as_state
from .rules.as_json import Json, variant_json
from .search import evaluators
from .search.engine import Engine
from .support.checks import one_of, shown
from .support.text import parsed_json, without_marks

VERSION = 1
MAX_LINE = 65536

_WIDE = re.compile(rb"[\0\xfe\xff]*(?:[{ \r]\0|\0[{ \r])")  # How a line of UTF-16 or UTF-32 starts.
_ERRORS = {IllegalMoveError: "illegal_move", NotationError: "notation", NotSolvedError: "not_solved"}


def replies(requests: IO[bytes], evaluator: EvaluatorLike = None) -> Iterator[str]:
    """The reply to each line that is not empty, as soon as it has been read. `evaluator` serves where none is named."""
    engine, begun = Engine(evaluator), False
    while line := requests.readline(MAX_LINE + 1):
        if not begun and _WIDE.match(line):  # Its lines cannot even be told apart.
            yield json.dumps(_failure(None, "bad_request", "the protocol is UTF-8, but this input is UTF-16 or UTF-32"))
            return
        begun = begun or bool(line.strip())
        if len(line.removesuffix(b"\n")) > MAX_LINE:
            while line and not line.endswith(b"\n"):
                line = requests.readline(MAX_LINE)
            yield json.dumps(_failure(None, "bad_request", f"a line is at most {MAX_LINE} bytes long"))
        elif line.strip():
            yield json.dumps(_reply(engine, line))


def _failure(label: object, kind: str, message: str) -> Json:
    return {"id": label, "ok": False, "error": kind, "message": message}


def _reply(engine: Engine, line: bytes) -> Json:
    try:
        request = _request(line)
    except UrError as error:
        return _failure(None, "bad_request", str(error))
    label = request.pop("id", None)
    try:
        name = one_of(request.pop("command", None), "command", _COMMANDS)
        answer, needed, optional = _COMMANDS[name]
        for field in request:
            one_of(field, f"field of {name}", ("id", "command", *needed, *optional))
        if missing := [field for field in needed if field not in request]:
            raise UrError(f"{name} needs {' and '.join(missing)}")
        return {"id": label, "ok": True, **answer(engine, **request)}
    except UrError as error:
        return _failure(label, _ERRORS.get(type(error), "bad_request"), str(error))
    except OSError as error:
        return _failure(label, "system", str(error))


def _request(line: bytes) -> Json:
    """The fields that are not null, with their names in lower case."""
    try:
        value = parsed_json(without_marks(line.decode()))
    except UnicodeDecodeError:
        raise UrError("the protocol is UTF-8, but this line is not") from None
    if not isinstance(value, dict):
        raise UrError(f'a request is a JSON object, such as {{"command": "hello"}}, not {shown(value)}')
    request = {field.strip().lower(): item for field, item in value.items() if item is not None}
    label = request.get("id", "")
    if not (isinstance(label, str | int) or (isinstance(label, float) and math.isfinite(label))):
        raise UrError(f"an id is a string or a number, not {shown(label)}")
    return request


def _position(position: str, roll: int | None) -> State:
    state = State.parse(position)
    rolled = as_state(state, roll)
    if state.roll not in (None, rolled.roll):
        raise UrError(f"the position has a roll of {state.roll}, but roll is {roll}")
    return rolled


def _rolled(position: str, roll: int | None) -> State:
    state = _position(position, roll)
    if state.roll is None and state.winner is None:
        raise UrError(f'{state.turn} must roll first: add "roll" to the request')
    return state


def _method(engine: Engine, state: State, search: Json) -> Json:
    """How the engine's last answer was found."""
    evaluator = search.get("evaluator", engine._evaluator)
    if evaluators.resolve(evaluator, state.variant).exact:
        return {"evaluator": "perfect", "depth": None}
    return {"evaluator": evaluators.name_for(evaluator, state.variant), "depth": engine.stats.depth}


def _hello(engine: Engine) -> Json:
    return {"protocol": VERSION, "version": __version__, "commands": list(_COMMANDS)}


def _variants(engine: Engine, variant: str | None = None) -> Json:
    return {"variants": list(map(variant_json, Variant.presets() if variant is None else [Variant.named(variant)]))}


def _state(engine: Engine, position: str, roll: int | None = None) -> Json:
    return _position(position, roll).as_dict()


def _moves(engine: Engine, position: str, roll: int | None = None) -> Json:
    return {"moves": [move.as_dict() for move in _rolled(position, roll).legal_moves()]}


def _play(engine: Engine, position: str, move: str | int, roll: int | None = None) -> Json:
    state = _rolled(position, roll)
    played = state.parse_move(move)
    return {**played.as_dict(), **state.play(played).as_dict()}


def _best(
    engine: Engine, position: str, roll: int | None = None, agent: object = None, seed: int | None = None, **search: Any
) -> Json:
    if agent is None:
        if seed is not None:
            raise UrError("a seed is for an agent, since a search leaves nothing to chance")
        return engine.best_move(_rolled(position, roll), **search).as_dict()
    if not isinstance(agent, str):
        raise UrError(f'an agent is a name, such as "level:7", not {shown(agent)}')
    if search:
        raise UrError(f"an agent has its own way of choosing, so it takes no {' or '.join(search)}")
    return agents.agent(agent, seed=seed)(_rolled(position, roll)).as_dict()


def _analyse(engine: Engine, position: str, roll: int | None = None, **search: Any) -> Json:
    state = _rolled(position, roll)
    choices = engine.analyse(state, **search)
    return {"moves": [choice.as_dict() for choice in choices], **_method(engine, state, search)}


def _chance(engine: Engine, position: str, roll: int | None = None, **search: Any) -> Json:
    state = _position(position, roll)
    chance = engine.win_chance(state, **search)
    return {"turn": str(state.turn), "win_chance": chance, **_method(engine, state, search)}


def _explain(
    engine: Engine, position: str, roll: int | None = None, move: str | int | None = None, **search: Any
) -> Json:
    state = _rolled(position, roll)
    asked = None if move is None else state.parse_move(move)
    return explain(state, asked, search.get("depth"), search.get("evaluator", engine._evaluator)).as_dict()


_SEARCH = ("roll", "depth", "seconds", "evaluator")
_COMMANDS: dict[str, tuple[Callable[..., Json], tuple[str, ...], tuple[str, ...]]] = {
    # The answer, the fields that it needs, and those that it may take.
    "hello": (_hello, (), ()),
    "variants": (_variants, (), ("variant",)),
    "state": (_state, ("position",), ("roll",)),
    "moves": (_moves, ("position",), ("roll",)),
    "play": (_play, ("position", "move"), ("roll",)),
    "best": (_best, ("position",), (*_SEARCH, "agent", "seed")),
    "analyse": (_analyse, ("position",), _SEARCH),
    "chance": (_chance, ("position",), _SEARCH),
    "explain": (_explain, ("position",), ("roll", "move", "depth", "evaluator")),
}
