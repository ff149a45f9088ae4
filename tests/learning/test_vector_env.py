import copy
import pickle

import numpy as np
import pytest

import ur
from ur.learning import Batch, VectorEnv, move_of


def any_legal(step, rng):
    return ((1 + rng.random(step.masks.shape)) * step.masks).argmax(axis=1)


def played(env, steps=30, **reset):
    step, keys = env.reset(**reset), []
    for _ in range(steps):
        step = env.step(step.masks.argmax(axis=1))
        keys.append(step.keys.tolist())
    return keys


@pytest.mark.parametrize(
    ("variant", "max_plies"),
    [("quick", 80), ("blitz", 125), ("aseb,pieces=2", 60), ("masters,pieces=2", 40), ("quick,path=murray", 200)],
)
def test_games_follow_the_rules_and_start_again(variant, max_plies):
    env, batch, rng = VectorEnv(variant, 12, seed=1, max_plies=max_plies), Batch(variant), np.random.default_rng(1)
    step, plies, wins, cuts = env.reset(), [0] * 12, 0, 0
    assert set(batch.with_rolls(step.keys, -1).tolist()) == {ur.State(variant).key}
    assert not step.terminated.any() and not step.truncated.any() and not step.rewards.any()
    for _ in range(400):
        assert np.array_equal(step.masks, batch.masks(step.keys))
        assert np.array_equal(step.observations, batch.observe(step.keys))
        assert np.array_equal(step.turns, batch.turns(step.keys))
        actions = any_legal(step, rng)
        before, step = step, env.step(actions)
        for game, action in enumerate(actions):
            state = ur.State.from_key(before.keys[game], variant)
            after = state.play(move_of(state, action))
            plies[game] += 1
            won = after.winner is state.turn
            cut = not won and plies[game] == max_plies
            assert (step.rewards[game], step.terminated[game], step.truncated[game]) == (won, won, cut)
            assert step.reached[game] == after.key
            if won or cut:
                after, plies[game] = ur.State(variant), 0
            assert ur.State.from_key(step.keys[game], variant).without_roll() == after
            wins, cuts = wins + won, cuts + cut
    assert wins and cuts


@pytest.mark.parametrize("variant", ["finkel", "masters"])
def test_rolls_have_the_odds_of_the_dice(variant):
    rolls = Batch(variant).rolls(VectorEnv(variant, 200_000, seed=1, observations=False).reset().keys)
    np.testing.assert_allclose(np.bincount(rolls) / len(rolls), ur.Variant.named(variant).roll_chances, atol=0.004)


def test_a_seed_fixes_the_games():
    env = VectorEnv("finkel", 8, seed=1)
    games = played(env)
    assert games != played(env)
    assert games == played(env, seed=np.int64(1)) == played(VectorEnv("finkel", 8, seed=1, observations=False))
    assert games != played(env, seed=2)
    assert played(VectorEnv("finkel", 8)) != played(VectorEnv("finkel", 8))


def test_a_copy_carries_on_alike():
    env = VectorEnv("quick", 8, seed=1, max_plies=5)
    actions = env.reset().masks.argmax(axis=1)
    envs = [env, copy.deepcopy(env), pickle.loads(pickle.dumps(env)), copy.copy(env)]
    for _ in range(12):
        steps = [each.step(actions) for each in envs]
        assert all(np.array_equal(step.keys, steps[0].keys) for step in steps)
        actions = steps[0].masks.argmax(axis=1)


def test_a_refused_step_changes_nothing_and_nor_does_the_caller():
    env, twin = (VectorEnv("finkel", 5, seed=1, max_plies=2) for _ in range(2))
    step, expected = env.reset(), twin.reset()
    for _ in range(5):
        actions = expected.masks.argmax(axis=1)
        for array in step:
            array[...] = 0
        with pytest.raises(ur.IllegalMoveError, match=r"actions\[3\]: action 14 is illegal"):
            env.step([*actions[:3], 14, actions[4]])
        with pytest.raises(ur.UrError, match="shape"):
            env.step(actions[:4])
        step, expected = env.step(actions), twin.step(actions)
        assert all(map(np.array_equal, step, expected))


def test_no_games_and_no_observations():
    env = VectorEnv("finkel", 0)
    env.reset()
    assert env.step([]).observations.shape == (0, 38)
    assert VectorEnv("finkel", 3, observations=False).reset().observations.shape == (3, 0)


def test_bad_settings_are_refused():
    with pytest.raises(ur.UrError, match="reset"):
        VectorEnv("finkel", 1).step([0])
    for name, value in [("games", -1), ("games", 2**40), ("max_plies", 0), ("seed", 0.5), ("observations", "no")]:
        with pytest.raises(ur.UrError, match=name):
            VectorEnv("finkel", **{"games": 1, name: value})
