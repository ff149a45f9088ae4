"""The names of agents, and the one parser of them.

A name is `[best-response:]...BASE[:DEPTH[s]][@TIME]`. Its base is a built-in agent, a level or a built-in evaluator.
In a command it may also be the user's own: an import path, or the file of a net or a table.
"""

import re
from typing import NamedTuple

from ..errors import UrError
from ..search import engine, evaluators
from ..support.checks import shown
from .players import TOP_LEVEL

LEVELS = ("easy", "normal", "hard", "expert", "perfect")
NAMES = ("random", "first", "last", "greedy", *LEVELS)
NUMBERED_LEVELS = tuple(f"level:{number}" for number in range(1, TOP_LEVEL + 1))
RESPONSE_PREFIX = "best-response:"

_PREFIXES = re.compile(rf"(?:\s*{RESPONSE_PREFIX})*", re.IGNORECASE)
_TIME = re.compile(r"(.*)@ *((?:\d*\.)?\d+(?:e[-+]?\d+)?) *([muµ]?s)", re.IGNORECASE)
_DEPTH = re.compile(r"(.*): *([0-9]{1,9})(s?)", re.IGNORECASE)


class AgentName(NamedTuple):
    """A name, taken apart."""

    text: str  # As it was typed, without any "best-response:".
    responses: int  # How many of those it had.
    base: str  # In its usual spelling, unless it is the user's own.
    depth: int | None
    selective: bool
    seconds: float | None


def is_own(base: str) -> bool:
    """Whether `base` ends as an import path or a file's name does: in a word, after a colon or a dot."""
    return bool(re.search(r"[:.][^\W\d]\w*$", base))


def parse(given: str, *, allow_own: bool = False) -> AgentName:
    """The parts of a name, or a UrError. Nothing is imported or opened."""
    responses = _PREFIXES.match(given)[0].count(":")  # type: ignore[index]
    base = text = given.split(":", responses)[-1].strip()
    depth, selective, seconds = None, False, None
    if timed := _TIME.fullmatch(base):
        base, seconds = timed[1].strip(), float(timed[2]) / {"s": 1, "ms": 1e3}.get(timed[3].lower(), 1e6)
    if deep := _DEPTH.fullmatch(base):
        base, depth, selective = deep[1].strip(), int(deep[2]), bool(deep[3])
    if not (allow_own and is_own(base)):
        base = base.lower()
        if base == "level" and not selective:
            base, depth = f"level:{depth}", None
        if not (base in evaluators.NAMES or (base in (*NAMES, *NUMBERED_LEVELS) and depth is None)):
            raise UrError(_fault(base, text))
    return AgentName(text, responses, base, depth, selective, seconds)


def _fault(base: str, text: str) -> str:
    first_word = base.partition(":")[0].strip()
    if "@" in base:
        return f"the time in {shown(text)} must be a number with s, ms or us, as in net@10ms"
    if first_word == "level":
        return f"the levels are level:1 to level:10, not {shown(text)}"
    if first_word in evaluators.NAMES:
        return f"the depth in {shown(text)} must be a whole number from 1 to {engine.MAX_DEPTH}"
    return (
        f"unknown agent {shown(text)}: choose from {', '.join(NAMES)}, level:1 to level:10, "
        "EVALUATOR:DEPTH, as in classic:3, or EVALUATOR@TIME, as in net@10ms"
    )
