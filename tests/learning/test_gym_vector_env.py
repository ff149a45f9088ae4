import copy

import numpy as np
import pytest

import ur
from ur.learning import Batch, gym_env, gym_vector_env

gymnasium = pytest.importorskip("gymnasium")

GAMES = 6


def assert_same(found, expected):
    if isinstance(expected, dict):
        assert found.keys() == expected.keys()
        found, expected = [found[key] for key in expected], list(expected.values())
    if isinstance(expected, tuple | list) or getattr(expected, "dtype", None) == np.dtype(object):
        for one, other in zip(found, expected, strict=True):
            assert_same(one, other)
    else:
        np.testing.assert_array_equal(found, expected, strict=True)


def both(variant, mode="NextStep", max_episode_steps=None, **settings):
    def single():
        return gymnasium.wrappers.TimeLimit(gym_env(variant, **settings), max_episode_steps or 10**9)

    ours = gym_vector_env(variant, GAMES, autoreset_mode=mode, max_episode_steps=max_episode_steps, **settings)
    return ours, gymnasium.vector.SyncVectorEnv([single] * GAMES, autoreset_mode=mode)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep", "Disabled"])
@pytest.mark.parametrize(
    ("variant", "settings", "options"),
    [
        ("quick", {"opponent": "easy", "side": "random", "max_plies": 60}, {}),
        ("blitz,pieces=2", {"opponent": "normal", "side": "dark"}, {}),
        ("quick", {"opponent": lambda state: state.legal_moves()[0]}, {"start": "quick 5/14+2 dark 1"}),
        ("finkel,path=murray", {"side": "dark", "max_plies": 1}, {}),
        ("finkel,pieces=1", {"side": "random", "max_episode_steps": 9}, {}),
        ("quick", {"opponent": ur.batched(lambda keys: Batch("quick").masks(keys).argmax(axis=1))}, {}),
    ],
)
def test_it_plays_the_games_of_gymnasiums_own_vector_env(variant, settings, options, mode):
    ours, theirs = both(variant, mode, **settings)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert_same(ours.reset(seed=3, options=options), theirs.reset(seed=3, options=options))
    rng, endings, ended = np.random.default_rng(1), 0, np.zeros(GAMES, bool)
    for _ in range(70):
        masks = ours.action_masks()
        assert_same(masks, np.array(theirs.call("action_masks")))
        actions = (rng.random(masks.shape) + masks * (rng.random((GAMES, 1)) < 0.99)).argmax(axis=1)
        if mode == "NextStep":
            actions[ended] = -7
        assert_same(step := ours.step(actions), theirs.step(actions))
        ended = step[2] | step[3]
        endings += ended.sum()
        if mode == "Disabled" and ended.any():
            assert_same(*(env.reset(options={"reset_mask": ended}) for env in (ours, theirs)))
    assert endings >= GAMES


@pytest.mark.parametrize("seeds", [7, range(5, 5 + GAMES), np.arange(GAMES), (3, 1, 4, 1, 5, 9)], ids=str)
def test_seeds_and_each_games_members_are_as_in_gymnasiums_own(seeds):
    ours, theirs = both("quick", side="random")
    assert_same(ours.reset(seed=seeds), theirs.reset(seed=seeds))
    assert ours.np_random_seed == theirs.np_random_seed
    assert [one.random() for one in ours.np_random] == [one.random() for one in theirs.np_random]
    for name in "game_state", "side", "variant", "np_random_seed", "action_space":
        assert ours.get_attr(name) == theirs.get_attr(name)
    assert_same(ours.call("action_masks"), theirs.call("action_masks"))
    assert_same(ours.call("reset", seed=2), theirs.call("reset", seed=2))
    actions = ours.action_masks().argmax(axis=1)
    assert_same(ours.step(actions), theirs.step(actions))
    assert ours.np_random_seed == (2,) * GAMES
    with pytest.raises(AttributeError):
        ours.get_attr("colour")


def test_make_vec_passes_on_a_registered_step_limit():
    spec = gymnasium.envs.registration.EnvSpec(
        "Ur-v0", vector_entry_point="ur.learning:gym_vector_env", max_episode_steps=2
    )
    env = gymnasium.make_vec(spec, 3)
    env.reset(seed=1)
    assert [env.step(env.action_masks().argmax(axis=1))[3].all() for _ in range(3)] == [False, True, False]


def test_gymnasium_makes_and_wraps_it_and_a_copy_goes_on_alike():
    spec = gymnasium.envs.registration.EnvSpec("Ur-v0", vector_entry_point="ur.learning:gym_vector_env")
    env = gymnasium.wrappers.vector.RecordEpisodeStatistics(gymnasium.make_vec(spec, 4, variant="quick"))
    env.reset(seed=1)
    twin, returns = copy.deepcopy(env.unwrapped), []
    for _ in range(80):
        actions = env.unwrapped.action_masks().argmax(axis=1)
        *step, infos = env.step(actions)
        assert_same(twin.step(actions)[:4], step)
        returns += list(infos["episode"]["r"][infos["_episode"]]) if "episode" in infos else []
    assert set(returns) == {-1, 1}


def test_bad_input_is_refused_and_changes_no_game():
    env = gym_vector_env("quick", 2, render_mode="ansi")
    with pytest.raises(ur.UrError, match=r"call reset\(\) first"):
        env.step([0, 0])
    env.reset(seed=1)
    before = env.render()
    for call, message in [
        (lambda: env.step([0, 16]), r"actions\[1\] must be from 0 to 15"),
        (lambda: env.step([0]), r"shape \(2,\)"),
        (lambda: env.reset(seed=[1]), "one for each"),
        (lambda: env.reset(options={"reset_mask": [0, 1]}), "2 booleans"),
        (lambda: gym_vector_env("quick", 0), "num_envs must be"),
        (lambda: gym_vector_env(autoreset_mode="never"), "choose from NextStep"),
    ]:
        with pytest.raises(ur.UrError, match=message):
            call()
    assert env.render() == before
