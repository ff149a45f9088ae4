"""The table of the page's requests, apart from those of online games."""

import dataclasses
import enum
import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..coach.puzzles import MAX_DIFFICULTY
from ..errors import UrError
from ..reviews.figures import CUT_OFFS
from ..rules import Variant
from ..solver import on_demand
from ..support.checks import shown
from . import _editor, _opponents, _play, views
from ._analysis import Analysis
from ._coaching import Coaching, themes
from ._records import Records
from .limits import BoardLimits
from .message import Json, Message
from .solutions import Solutions, Solve


class Cost(enum.Enum):
    """How long a request may take, which tells a host where to run it."""

    INSTANT = enum.auto()
    MOVE = enum.auto()
    """A search of milliseconds, for which a game waits. Its first use of small rules may solve them."""
    FILE = enum.auto()
    """Replaying a game, or sizing up rules, which may solve small ones."""
    STUDY = enum.auto()
    """Seconds. A page wants one at a time, and may cancel it."""
    SOLVE = enum.auto()
    """Up to minutes, with progress."""


class Request(NamedTuple):
    answer: Callable[[Message], Json]
    """Raises `UrError` to refuse."""
    cost: Cost


class Board:
    """Answers requests on the caller's thread, and keeps nothing about any page.

    `addresses` are the URLs at which other devices can open the page.
    """

    def __init__(self, solve: Solve, limits: BoardLimits, addresses: Sequence[str] = ()) -> None:
        self.solutions = solutions = Solutions(solve, limits)
        records = Records(limits)
        analysis = Analysis(records, limits)
        coaching = Coaching(analysis)
        catalogue = {
            "presets": [_play.rules(variant, solutions) for variant in Variant.presets()],
            "settings": views.form(),
            "levels": _opponents.levels(),
            "themes": themes(),
            "difficulties": MAX_DIFFICULTY,
            "cut_offs": list(CUT_OFFS.values()),
            "limits": dataclasses.asdict(limits),
            "addresses": list(addresses),
        }
        requests = {
            "catalogue": Request(lambda message: catalogue, Cost.INSTANT),
            "view": Request(_play.view, Cost.INSTANT),
            "arrange": Request(_editor.arrange, Cost.INSTANT),
            "transfer": Request(_editor.transfer, Cost.INSTANT),
            "streak": Request(_play.streak, Cost.INSTANT),
            "roll": Request(_play.roll, Cost.INSTANT),
            "move": Request(_play.move, Cost.INSTANT),
            "reply": Request(functools.partial(_play.reply, solutions=solutions), Cost.MOVE),
            "chance": Request(analysis.chance, Cost.MOVE),
            "hint": Request(analysis.hint, Cost.MOVE),
            "rules": Request(lambda message: _play.rules(message.variant(), solutions), Cost.FILE),
            "house": Request(lambda message: _play.rules(_editor.house_rules(message), solutions), Cost.FILE),
            "opponent": Request(_play.opponent, Cost.FILE),
            "open": Request(records.open, Cost.FILE),
            "record": Request(records.record, Cost.FILE),
            "pack": Request(records.pack, Cost.FILE),
            "unpack": Request(records.unpack, Cost.FILE),
            "analyse": Request(analysis.analyse, Cost.STUDY),
            "review": Request(analysis.review, Cost.STUDY),
            "puzzle": Request(coaching.puzzle, Cost.STUDY),
            "judge": Request(coaching.judge, Cost.STUDY),
            "habits": Request(coaching.habits, Cost.STUDY),
            "solve": Request(solutions.solve, Cost.SOLVE),
        }
        # Whatever wants a solution during a request, such as an agent or a review, gets it within the board's limits.
        limited = on_demand.provided_by(solutions.at_hand)
        self.requests = {kind: Request(limited(answer), cost) for kind, (answer, cost) in requests.items()}

    def request(self, kind: str) -> Request:
        if kind not in self.requests:
            raise UrError(f"unknown type of message {shown(kind)}")
        return self.requests[kind]
