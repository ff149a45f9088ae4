"""`make test-engine` runs these on what `make js libur` left in dist/."""

import functools

import pytest
from reference import random_states

import ur
from ur.solver import on_demand

POSITIONS = 2000
SEEDS = 0, 1, 2**63 + 5


def as_list(move):
    return [move.src, move.dst, move.capture, move.extra_roll]


@on_demand.provided_by(lambda *request: None)  # The ports have no solver, and their levels go without one.
def answers_for(number, state):
    """What the ports must find. Every tenth position also gets the slower searches."""
    found = {
        "key": str(state.key),
        "sides": [[list(state.squares(side)), state.waiting(side), state.home(side)] for side in ur.Side],
        "moves": [[*as_list(move), str(state.play(move).key)] for move in state.legal_moves()],
        "level": as_list(ur.agent(f"level:{number % 10 + 1}", seed=number)(state)),
        "best": [as_list(ur.best_move(state, 3))],
        "choices": [[*as_list(move), chance] for move, chance in ur.analyse(state, 1 + number % 3)],
        "chances": [ur.win_chance(state, 2), ur.win_chance(state.without_roll(), number % 3)],
    }
    if number % 10 == 0:
        found["best"] += [as_list(ur.best_move(state)), as_list(ur.best_move(state, 6, selective=True))]
        found["chances"].append(ur.win_chance(state))
    return found


@pytest.fixture(scope="session")
def pythons():
    """For a variant, Python's seeded rolls and its answers in thousands of positions."""

    @functools.cache
    def results(variant):
        states = dict.fromkeys(random_states(ur.Variant.named(variant), 70, seed=1))
        states = [state for state in states if state.winner is None][:POSITIONS]
        assert len(states) == POSITIONS
        rolls = {str(seed): [dice.roll() for _ in range(50)] for seed in SEEDS for dice in [ur.Dice(variant, seed)]}
        return {"rolls": rolls, "answers": [answers_for(*numbered) for numbered in enumerate(states)]}

    return results
