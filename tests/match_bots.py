"""Agents and evaluators as a user would write them, at the top of a module so that other processes can load them."""

import numpy as np

import ur


def rearmost(state):
    return state.legal_moves()[0]


def race(state):
    lead = sum(state.pieces(state.turn)) - sum(state.pieces(state.turn.other))
    return 0.5 + lead / 400


def race_of_each(keys):
    return [race(ur.State.from_key(key, "quick")) for key in keys]


races = ur.batched_evaluator(race_of_each)


def skewed(keys):
    """Chances in `quick` that grow with the source square."""
    weights = ur.learning.Batch("quick").masks(keys) * np.arange(1, 17)
    return weights / weights.sum(axis=1, keepdims=True)


class Quirk(Exception):
    def __init__(self, first, second):  # Pickle cannot rebuild this.
        super().__init__(f"{first} {second}")


def is_rare(state):
    return state.roll == 4 and state.home(state.turn) == 2 and 10 in state.squares(state.turn)


def brittle(state):
    if is_rare(state):
        raise Quirk("out of", "ideas")
    return ur.agent("last")(state)


def broken(state):
    raise Quirk("out of", "ideas")


def cheat(state):
    return ur.Move(1, 15) if is_rare(state) else ur.agent("last")(state)


class Spy:
    """Plays as `name`, and keeps every state that it is shown with its move."""

    def __init__(self, name, plies):
        self.agent, self.plies = ur.agent(name, seed=1), plies

    def __call__(self, state):
        self.plies.append((self, state, self.agent(state)))
        return self.plies[-1][2]


def split_into_games(plies):
    games = [[]]
    for spy, state, move in plies:
        games[-1].append((spy, state, move))
        if state.play(move).winner:
            games.append([])
    return games[:-1]
