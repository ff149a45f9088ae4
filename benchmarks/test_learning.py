"""The vector environment and the batches, on one core, beside the one-state API and PyPI's royalur."""

import random
import timeit
from functools import partial

import numpy as np
import pytest

import ur
from ur.learning import Batch, VectorEnv, gym_env, gym_vector_env

GAMES = 4096
STEPS = 400


def per_second(benchmark, count):
    return count / benchmark.stats.stats.min


@pytest.fixture(scope="module")
def recorded_actions():
    """Random legal actions for seed 1, chosen beforehand so that the environment alone is timed."""
    env, rng, actions = VectorEnv("finkel", GAMES, observations=False), np.random.default_rng(1), []
    step = env.reset(seed=1)
    for _ in range(STEPS):
        actions.append(((1 + rng.random(step.masks.shape)) * step.masks).argmax(axis=1))
        step = env.step(actions[-1])
    return actions


@pytest.mark.benchmark(group="steps")
@pytest.mark.parametrize("observations", [False, True], ids=["masks", "masks and observations"])
def test_vector_env(benchmark, record_figures, recorded_actions, observations):
    env = VectorEnv("finkel", GAMES, observations=observations)

    def replay():
        env.reset(seed=1)
        return sum(np.count_nonzero(env.step(actions).terminated) for actions in recorded_actions)

    assert benchmark.pedantic(replay, rounds=10) > GAMES
    record_figures(steps_a_second=per_second(benchmark, GAMES * STEPS))


def state_steps(rng, steps):
    state, dice = ur.State(), ur.Dice(seed=1)
    for _ in range(steps):
        state = state.with_roll(dice.roll())
        state = state.play(rng.choice(state.legal_moves()))
        if state.winner is not None:
            state = ur.State()


def royalur_steps(rng, steps):
    royalur = pytest.importorskip("royalur")
    game = royalur.Game.create_finkel()
    for _ in range(steps):
        game.roll_dice()
        if game.is_waiting_for_move():
            game.make_move(rng.choice(game.find_available_moves()))
        if game.is_finished():
            game = royalur.Game.create_finkel()


@pytest.mark.benchmark(group="steps")
@pytest.mark.parametrize("play", [state_steps, royalur_steps])
def test_one_game_at_a_time(benchmark, record_figures, play):
    benchmark.pedantic(play, (random.Random(1), GAMES), rounds=5)
    record_figures(steps_a_second=per_second(benchmark, GAMES))


@pytest.fixture(scope="module")
def solution():
    """Finkel's table, which is too large for the processor's caches."""
    return ur.solve("finkel")


@pytest.mark.benchmark(group="look-ups")
@pytest.mark.parametrize("agent", [None, "random"], ids=["uniform", "self-play"])
def test_look_ups(benchmark, record_figures, solution, agent):
    batch = Batch(solution.variant)
    batches = batch.with_rolls(batch.sample(GAMES * STEPS, agent=agent, seed=1), -1).reshape(STEPS, GAMES)
    found = benchmark.pedantic(lambda: [batch.evaluate(keys, evaluator=solution) for keys in batches], rounds=5)
    assert found[0][0] == solution.win_chance(ur.State.from_key(batches[0, 0], solution.variant))
    record_figures(look_ups_a_second=per_second(benchmark, batches.size))


@pytest.mark.benchmark(group="look-ups")
def test_exact_action_values(benchmark, record_figures, solution):
    batch = Batch(solution.variant)
    batches = batch.sample(GAMES * 50, seed=1).reshape(50, GAMES)
    benchmark.pedantic(lambda: [batch.action_values(keys, evaluator=solution) for keys in batches], rounds=5)
    record_figures(positions_a_second=per_second(benchmark, batches.size))


@pytest.mark.benchmark(group="gymnasium")
@pytest.mark.parametrize("compiled", [True, False], ids=["gym_vector_env", "SyncVectorEnv"])
def test_gymnasium_vector_env(benchmark, record_figures, compiled):
    """The same games in both, with random legal actions that are chosen beforehand."""
    vector = pytest.importorskip("gymnasium.vector")
    games, steps, rng, actions = 256, 200, np.random.default_rng(1), []
    env = gym_vector_env("finkel", games, "greedy")
    infos = env.reset(seed=1)[1]
    for _ in range(steps):
        actions.append((rng.random(infos["action_mask"].shape) + infos["action_mask"]).argmax(axis=1))
        infos = env.step(actions[-1])[4]
    env = env if compiled else vector.SyncVectorEnv([lambda: gym_env("finkel", "greedy")] * games)

    def reset():
        env.reset(seed=1)

    keys = benchmark.pedantic(lambda: [env.step(each)[4]["key"] for each in actions], setup=reset, rounds=3)
    assert np.array_equal(keys[-1], infos["key"])
    record_figures(steps_a_second=per_second(benchmark, games * steps))


@pytest.mark.parametrize(("method", "depth", "count"), [("best_actions", 5, 50_000), ("action_values", 2, 10**6)])
def test_times_as_fast_on_two_threads(benchmark, record_figures, method, depth, count):
    batch = ur.learning.Batch()
    ask, keys, times = getattr(batch, method), batch.sample(count, seed=1), {1: [], 2: []}

    def run():
        for workers, found in times.items():
            found.append(timeit.timeit(partial(ask, keys, depth, workers=workers), number=1))

    benchmark.pedantic(run, rounds=5)
    record_figures(times_as_fast=min(times[1]) / min(times[2]))
