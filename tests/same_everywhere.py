"""Prints a digest of each kind of result that must not depend on the platform.

`.ci/test-on` compares them between platforms, and a test with same_everywhere.txt, which is this output.
"""

import hashlib
import os
import tempfile
from pathlib import Path

import numpy as np

import ur
from ur.learning import Batch, VectorEnv

HOUSE_RULES = ["finkel,pieces=2,dice=d6,exact_exit=no", "finkel,pieces=2,path=skiriuk"]


def decisions(variant, count):
    dice, agent, state, found = ur.Dice(variant, seed=1), ur.agent("random", seed=1), ur.State(variant), []
    while len(found) < count:
        found.append((state if state.winner is None else ur.State(variant)).with_roll(dice.roll()))
        state = found[-1].play(agent(found[-1]))
    return found


def saved(thing, folder):
    thing.save(Path(folder, "file"))
    return Path(folder, "file").read_bytes()


def results(folder):
    for variant in [*ur.Variant.presets(), *HOUSE_RULES]:
        states = decisions(variant, 150)
        for evaluator in "classic", None:
            found = [ur.analyse(state, depth, evaluator=evaluator) for state in states for depth in (1, 3)]
            found += [ur.win_chance(state, 5, evaluator=evaluator) for state in states[::10]]
            name = f"searches of {variant} by {evaluator or 'the default'}"
            yield name, found
            yield f"selective {name}", [ur.best_move(at, 5, evaluator=evaluator, selective=True) for at in states[::3]]
    for preset in ur.Variant.presets():
        batch = Batch(preset)
        yield (
            f"perfect moves of {preset}",
            batch.best_actions(batch.sample(5000, seed=1), evaluator="perfect").tobytes(),
        )
    for variant in "quick", "masters,pieces=3", "aseb,pieces=3", "blitz,pieces=3", *HOUSE_RULES:
        for precision in "single", "double":
            yield f"{precision} table of {variant}", saved(ur.solve(variant, precision=precision, cache=False), folder)
    for agent in "random", "greedy", "easy", "normal", "hard", "expert", "level:3", "level:8":
        games = ur.match(agent, "random", games=40, seed=1, records=True).records
        yield f"games of {agent}", [game.plies for game in games]
    yield "a long random match", ur.match("random", "random", games=20_000, seed=1).light_wins
    games = VectorEnv("finkel", 64, seed=1)
    steps = [games.reset()]
    for _ in range(200):
        steps.append(games.step(steps[-1].masks.argmax(axis=1)))
    yield "the vector environment", np.array([step.observations for step in steps]).tobytes()
    yield "a trained net", saved(ur.train("finkel,pieces=2", seed=1, decisions=20_000), folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ.update(UR_CACHE_DIR=folder, UR_DATA_DIR=folder)
        for name, result in results(folder):
            data = result if isinstance(result, bytes) else repr(result).encode()
            print(hashlib.sha256(data).hexdigest()[:16], name)
