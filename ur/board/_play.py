"""Games at one screen. The page keeps the game and sends the position, so the board remembers nothing."""

from .. import agents
from ..evaluation.net import Net
from ..records import fair_dice
from ..rules import DARK, LIGHT, Move, State, Variant, as_decision
from ..rules.notation import read_state
from ..rules.variant import presets_holding
from ..solver import Solution
from ..solver.on_demand import Wait, wait_for
from ..support.checks import one_of
from . import views
from ._lessons import lessons
from .message import Json, Message
from .solutions import Solutions


def rules(variant: Variant, solutions: Solutions) -> Json:
    return {**views.rules(variant), "lessons": lessons(variant), "solvable": solutions.offered(variant)}


def view(message: Message) -> Json:
    """A `position`. If it names no rules, they are those of `variant`."""
    default = message.variant() if message.has("variant") else Variant()
    return views.view(State(**read_state(message.text("position"), default)))


def streak(message: Message) -> Json:
    """A streak as it stands `before` game `number`, and as it would `after` each side's win."""
    games = message.integer("number", 1) - 1
    before = agents.Streak(message.variant(), message.integer("wins"), message.integer("best"), games)
    return {"before": _standing(before), "after": {str(side): _standing(before.after(side)) for side in (LIGHT, DARK)}}


def _standing(streak: agents.Streak) -> Json:
    return {
        "wins": streak.wins,
        "best": streak.best,
        "number": streak.games + 1,
        "rung": streak.rung,
        "start": streak.start.notation(),
    }


def _randomness(message: Message, purpose: str) -> str:
    """Fixed by the game's seed and the ply, so that neither a reload nor an undo can change it."""
    return fair_dice.digest(purpose, message.digest("seed"), message.integer("ply"))


def roll(message: Message) -> Json:
    state, randomness = message.position(), _randomness(message, "roll")
    rolled = state.with_roll(fair_dice.roll_of(state.variant, randomness))
    return {"tips": fair_dice.tips(state.variant, randomness), "view": views.view(rolled)}


def move(message: Message) -> Json:
    state = message.position()
    return _played(state, state.parse_move(message.text("move")))


def _name(message: Message, variant: Variant) -> str:
    """The computer: a `level`, or the rival after a streak of `wins`."""
    if message.has("wins"):
        return agents.Streak(variant, message.integer("wins")).rival
    return one_of(message.text("level"), "level", (*agents.LEVELS, *agents.NUMBERED_LEVELS))


def opponent(message: Message) -> Json:
    """The `basis` of the computer's play, and whether it would rather have the page `solve` the rules first."""
    variant = message.variant()
    agent = agents.agent(_name(message, variant))
    basis = _basis(agent, variant)
    unsolved = basis is not None and not isinstance(agent.judge(variant), Solution)
    return {"basis": basis, "solve": unsolved and wait_for(variant) <= Wait.SECONDS}


def _basis(agent: agents.Agent, variant: Variant) -> str | None:
    """The agent's caveat, in a player's words."""
    judge = agent.judge(variant, warn=False)
    if agent.caveat(variant) is None:
        return None
    if judge is None:
        return "by rules of thumb"
    return "by the net that you trained" if isinstance(judge, Net) else "by the solution"


def reply(message: Message, solutions: Solutions) -> Json:
    """The computer's move, with its `basis`."""
    state = as_decision(message.position())
    name = _name(message, state.variant)
    if name == "perfect" and not presets_holding(state.variant) and (solution := solutions.find(state.variant)):
        return _played(state, solution.best_move(state))
    agent = agents.agent(name, seed=int(_randomness(message, "reply"), 16))
    basis = _basis(agent, state.variant)
    return {**_played(state, agent(state)), "basis": basis}


def _played(state: State, made: Move) -> Json:
    return {"ply": views.ply(state, made), "view": views.view(state.play(made))}
