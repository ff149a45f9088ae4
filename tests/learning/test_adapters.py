"""The three standard environments, under their libraries' own checks and against the rules."""

import copy
import importlib
import pickle
import subprocess
import sys

import numpy as np
import pytest
from reference import decisions

import ur
from ur.agents import NAMES
from ur.learning import Batch, action_of, aec_env, gym_env, move_of, openspiel_game

VARIANTS = [*map(str, ur.Variant.presets()), "finkel,path=murray", "quick,path=skiriuk"]
SIDES = {"player_0": ur.LIGHT, "player_1": ur.DARK}


@pytest.fixture
def pettingzoo_tests():
    pytest.importorskip("pettingzoo")
    return importlib.import_module("pettingzoo.test")


@pytest.fixture
def gymnasium():
    pytest.importorskip("gymnasium.utils.env_checker")
    return importlib.import_module("gymnasium")


@pytest.fixture
def pyspiel():
    return pytest.importorskip("pyspiel")


def run(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout


def test_importing_needs_no_extra_and_a_missing_one_is_named():
    code = """
import sys
sys.modules.update(dict.fromkeys(["gymnasium", "pettingzoo", "pyspiel"]))
from ur import UrError
from ur.learning import aec_env, gym_env, openspiel_game
for make in (aec_env, gym_env, openspiel_game):
    try:
        make()
    except UrError as error:
        print(error)
"""
    advice = [line.partition("pip install ")[2] for line in run(code).splitlines()]
    assert advice == [f'"royal-game-of-ur[{extra}]"' for extra in ("rl", "rl", "openspiel")]


# PettingZoo exempts its own board games from the first two warnings by name, and resets with a made-up option.
@pytest.mark.filterwarnings(
    "error", "ignore:Observation is not a NumPy array", "ignore:Observation space for each", "ignore:.*option 'options'"
)
@pytest.mark.parametrize("variant", VARIANTS)
def test_pettingzoo_passes_its_own_tests(pettingzoo_tests, variant):
    pettingzoo_tests.api_test(aec_env(variant, max_plies=300), num_cycles=200)
    pettingzoo_tests.seed_test(lambda: aec_env(variant), num_cycles=30)


@pytest.mark.usefixtures("pettingzoo_tests")
@pytest.mark.parametrize("seed", range(4))
def test_pettingzoo_plays_by_the_rules(seed):
    env, batch = aec_env("quick"), Batch("quick")
    env.reset(seed=seed)
    expected, extra_turns, finals = ur.State("quick"), 0, {}
    for agent in env.agent_iter(20_000):
        seen, reward, terminated, truncated, info = env.last()
        state = env.game_state
        assert (state.without_roll(), info["key"], truncated) == (expected, state.key, False)
        if terminated:
            finals[SIDES[agent]] = reward
            env.step(None)
            continue
        assert (SIDES[agent], reward) == (state.turn, 0)
        assert np.array_equal(seen["action_mask"], batch.masks([state.key])[0])
        for each, side in SIDES.items():
            assert np.array_equal(env.observe(each)["observation"], batch.observe([state.key], side)[0])
            assert env.observe(each)["action_mask"].any() == (each == agent)
        move = ur.best_move(state, 1)
        env.step(action_of(move, "quick"))
        assert (env.agent_selection == agent) == move.extra_roll
        expected, extra_turns = state.play(move), extra_turns + move.extra_roll
    assert extra_turns
    assert finals == {expected.winner: 1, expected.winner.other: -1}
    with pytest.raises(ur.UrError, match="call reset"):
        env.step(None)


@pytest.mark.usefixtures("pettingzoo_tests")
def test_pettingzoo_cuts_a_game_short_and_refuses_bad_actions():
    env = aec_env(max_plies=3)
    for call in (env.last, env.agent_iter, env.render, lambda: env.step(0)):
        with pytest.raises(ur.UrError, match="call reset"):
            call()
    env.reset(seed=1)
    for _ in range(3):
        before = env.game_state
        for action in (14, 99, None, 0.0):
            with pytest.raises(ur.UrError, match="action"):
                env.step(action)
        assert env.game_state == before and not any(env.truncations.values())
        env.step(env.last()[0]["action_mask"].argmax())
    env = pickle.loads(pickle.dumps(env))
    for _ in range(2):
        assert env.last()[1:4] == (0, False, True)
        env.step(None)
    assert env.agents == []


@pytest.mark.usefixtures("pettingzoo_tests")
@pytest.mark.parametrize("make", [aec_env, gym_env])
def test_rendering(make, capsys):
    for mode in ("ansi", "human"):
        env = make(render_mode=mode)
        env.reset(seed=1)
        assert (env.render() if mode == "ansi" else capsys.readouterr().out.rstrip()) == str(env.game_state)
    with pytest.raises(ur.UrError, match="render_mode"):
        make(render_mode="svg")
    env = make()
    env.reset()
    with pytest.warns(UserWarning, match="render_mode"):
        assert env.render() is None


@pytest.mark.usefixtures("pettingzoo_tests")
@pytest.mark.parametrize("variant", ["finkel", "aseb", "quick,path=murray"])
def test_each_position_has_its_own_picture(variant):
    env = aec_env(variant, render_mode="rgb_array")
    env.reset(seed=1)
    pictures = {}
    while env.game_state.winner is None and len(pictures) < 150:
        image = env.render()
        assert (image.dtype, image.shape) == (np.uint8, (224, 608 if variant == "aseb" else 416, 3))
        assert pictures.setdefault(hash(image.tobytes()), env.game_state) == env.game_state
        env.step(action_of(env.game_state.legal_moves()[-1], variant))
    assert len(pictures) > 50


GYM_CASES = [(variant, "easy", "random") for variant in VARIANTS]
GYM_CASES += [("quick", name, "dark") for name in NAMES if name != "perfect"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("variant", "opponent", "side"), GYM_CASES)
def test_gymnasium_passes_its_own_check(gymnasium, variant, opponent, side):
    gymnasium.utils.env_checker.check_env(gym_env(variant, opponent=opponent, side=side))


def test_gymnasium_against_perfect_play(gymnasium):
    with pytest.raises(ur.NotSolvedError):
        gym_env("masters,dice=d4", opponent="perfect")
    solution = ur.solve("finkel,pieces=2")
    gymnasium.utils.env_checker.check_env(gym_env(solution.variant, opponent="perfect"))
    games = [
        gym_game(gym_env(solution.variant, opponent), 1, ur.agent("last")) for opponent in ("perfect", ur.perfect_move)
    ]
    assert games[0] == games[1]


def gym_game(env, seed, policy):
    """The states in which the learner acted, and what its last step gave."""
    (seen, info), states, batch = env.reset(seed=seed), [], Batch(env.variant)
    for _ in range(10_000):
        state = env.game_state
        states.append(state)
        assert state.turn is env.side and info["key"] == state.key
        assert np.array_equal(seen, batch.observe([state.key])[0])
        assert np.array_equal(env.action_masks(), batch.masks([state.key])[0])
        assert np.array_equal(env.action_masks(), info["action_mask"])
        seen, reward, terminated, truncated, info = env.step(action_of(policy(state), env.variant))
        assert not info["illegal"]
        if terminated or truncated:
            return states, (reward, terminated, truncated)
        assert reward == 0
    pytest.fail("the game did not end")


@pytest.mark.usefixtures("gymnasium")
def test_gymnasium_rewards_the_learners_side():
    env, outcomes = gym_env("finkel,pieces=2", opponent="random", side="random"), set()
    for seed in range(30):
        _, (reward, terminated, truncated) = gym_game(env, seed, ur.agent("first"))
        assert (reward, terminated, truncated) == (1 if env.game_state.winner is env.side else -1, True, False)
        outcomes.add((env.side, reward))
    assert len(outcomes) == 4


@pytest.mark.usefixtures("gymnasium")
def test_gymnasium_seeds_the_dice_and_the_opponent():
    env, policy = gym_env("quick", opponent="random"), ur.agent("last")
    first, second = gym_game(env, 1, policy), gym_game(env, None, policy)
    assert first != second
    assert gym_game(env, np.int64(1), policy) == first
    for each in (copy.deepcopy(env), pickle.loads(pickle.dumps(env)), env):
        assert gym_game(each, None, policy) == second


@pytest.mark.usefixtures("gymnasium")
def test_gymnasium_asks_the_opponent_for_each_of_its_plies_until_the_limit():
    asked = []

    def opponent(state):
        asked.append(state.turn)
        return state.legal_moves()[0]

    states, outcome = gym_game(gym_env(opponent=opponent, side=ur.DARK, max_plies=21), 1, ur.agent("last"))
    assert outcome == (0, False, True)
    assert asked == [ur.LIGHT] * (21 - len(states))


@pytest.mark.usefixtures("gymnasium")
def test_gymnasium_reports_a_game_that_ends_before_the_learners_first_turn():
    env = gym_env(side="dark", max_plies=1)
    _, info = env.reset(seed=1)
    assert env.step(info["action_mask"].argmax())[1:4] == (0, False, True)


@pytest.mark.usefixtures("gymnasium")
def test_in_gymnasium_an_illegal_action_loses():
    env = gym_env()
    with pytest.raises(ur.UrError, match="call reset"):
        env.step(0)
    env.reset(seed=1)
    for action in (16, -1, 0.0, None):
        with pytest.raises(ur.UrError, match="an action must be"):
            env.step(action)
    _, reward, terminated, truncated, info = env.step(np.array(7))
    assert (reward, terminated, truncated, info["illegal"]) == (-1, True, False, True)
    with pytest.raises(ur.UrError, match="call reset"):
        env.step(0)
    assert env.reset()[1]["illegal"] is False
    for setting in ({"side": "left"}, {"opponent": "nobody"}, {"max_plies": 0}):
        with pytest.raises(ur.UrError):
            gym_env(**setting)


def test_gymnasium_makes_it_once_the_user_registers_it(gymnasium, monkeypatch):
    gym_env()
    assert not [spec for spec in gymnasium.registry.values() if "ur.learning" in str(spec.entry_point)]
    spec = gymnasium.envs.registration.EnvSpec("Ur-v0", "ur.learning:gym_env")
    monkeypatch.setitem(gymnasium.registry, spec.id, spec)
    env = gymnasium.make("Ur-v0", variant="aseb", opponent="hard", render_mode="ansi_list")
    env.reset(seed=1)
    assert env.render() == [str(env.unwrapped.game_state)]
    assert env.get_wrapper_attr("action_masks")().shape == (18,)


def test_gymnasium_vectors_keep_masks_and_keys(gymnasium):
    envs = gymnasium.vector.SyncVectorEnv([lambda: gym_env("quick", opponent="greedy")] * 4)
    (seen, info), ended = envs.reset(seed=1), 0
    for _ in range(100):
        seen, _, terminated, _, info = envs.step(np.stack(envs.call("action_masks")).argmax(axis=1))
        assert np.array_equal(seen, Batch("quick").observe(info["key"], ur.LIGHT))
        assert not info["illegal"].any()
        ended += terminated.sum()
    assert ended


@pytest.mark.parametrize("variant", VARIANTS)
def test_openspiel_passes_its_own_test(pyspiel, variant):
    pyspiel.random_sim_test(openspiel_game(variant, max_plies=150), num_sims=1, serialize=True, verbose=False)


def test_openspiel_plays_by_the_rules(pyspiel):
    game, rng = openspiel_game("masters,pieces=2"), np.random.default_rng(1)
    pyspiel.random_sim_test(game, num_sims=3, serialize=True, verbose=False)
    node, state, batch = game.new_initial_state(), ur.State(game.variant), Batch(game.variant)
    while state.winner is None:
        assert len(node.history()) < 10_000
        assert node.is_chance_node() and node.returns() == [0, 0]
        assert node.chance_outcomes() == [(1, 3 / 8), (2, 3 / 8), (3, 1 / 8), (4, 1 / 8)]
        state = state.with_roll(rng.integers(1, 5))
        node.apply_action(state.roll)
        assert node.current_player() == (state.turn is ur.DARK)
        assert node.legal_actions_mask() == batch.masks([state.key])[0].tolist()
        for player, side in enumerate(ur.Side):
            assert node.observation_tensor(player) == batch.observe([state.key], side)[0].tolist()
        action = rng.choice(node.legal_actions())
        node.apply_action(action)
        state = state.play(move_of(state, action))
        assert node.game_state == state
    assert node.is_terminal() and not node.truncated
    assert node.returns() == ([1, -1] if state.winner is ur.LIGHT else [-1, 1])


def test_openspiel_cuts_a_game_short_and_refuses_bad_actions(pyspiel):
    game = openspiel_game(max_plies=1)
    node = game.new_initial_state()
    with pytest.raises(ur.UrError, match="roll of 5"):
        node.apply_action(5)
    node.apply_action(2)
    with pytest.raises(ur.IllegalMoveError):
        node.apply_action(15)
    node.apply_action(0)
    assert (node.history(), node.is_terminal(), node.truncated, node.returns()) == ([2, 0], True, True, [0, 0])
    with pytest.raises(ur.UrError, match="over"):
        node.apply_action(0)
    with pytest.raises(ur.UrError, match="position is for quick"):
        game.new_initial_state(ur.State("quick"))


def test_openspiel_knows_the_game_by_name_only_once_it_is_asked_for(pyspiel):
    node = openspiel_game("aseb,pieces=2", max_plies=9).new_initial_state().child(3).child(0)
    code = f"""
import pickle, pyspiel, ur.learning
print("royal_game_of_ur" in pyspiel.registered_names())
node = pickle.loads({pickle.dumps(node)!r})
print(node, node.history(), node.get_game().max_game_length(), sep="\\n")
print(pyspiel.load_game("royal_game_of_ur(pieces=3)").variant)
"""
    assert run(code).splitlines() == ["False", node.game_state.notation(), "[3, 0]", "9", "quick"]


def test_openspiel_restores_a_stored_state(pyspiel):
    stored = (
        "history=0:2\nmove_number=1\n__dict__=gASVTQAAAAAAAAB9lCiMBl9zdGF0ZZSMCHVyLnN0YXRllIwIX3Jlc3RvcmWUk5SKCAgAABAB"
        "AAAEjAVxdWlja5SGlFKUjAtfcGxpZXNfbGVmdJRNDyd1Lg=="
    )
    node = openspiel_game("quick").deserialize_state(stored)
    assert (node.game_state, node.history()) == (ur.State("quick", light=[4], dark=[3]), [2])
    assert node.is_chance_node()


@pytest.mark.parametrize("depth", [1, 2, 3])
@pytest.mark.parametrize("variant", ["finkel,pieces=2", "masters,pieces=2,capture_rolls=yes"])
def test_openspiels_expectiminimax_agrees_with_ours(pyspiel, variant, depth):
    # It counts decisions and not chance nodes, as we do, given that a pass is a decision. Its values are 2v - 1.
    from open_spiel.python.algorithms.minimax import expectiminimax

    game = openspiel_game(variant)
    ending = ur.State(variant, light=[game.variant.length - 1], light_home=1, dark=[9, 12], turn=ur.DARK, roll=2)
    for state in [*decisions(variant, 5, seed=depth), ending, ur.State(variant)]:

        def leaf(node, side=state.turn):
            return 2 * ur.win_chance(node.game_state, 0, side=side) - 1

        value, action = expectiminimax(game.new_initial_state(state.notation()), depth, leaf, state.turn is ur.DARK)
        assert (value + 1) / 2 == pytest.approx(ur.win_chance(state, depth), abs=1e-6)
        if state.roll is not None:
            chances = {action_of(choice.move, variant): choice.win_chance for choice in ur.analyse(state, depth)}
            assert chances[action] == pytest.approx(max(chances.values()), abs=1e-6)


@pytest.mark.usefixtures("gymnasium", "pettingzoo_tests")
@pytest.mark.parametrize("make", [aec_env, gym_env])
def test_a_reset_can_start_from_a_position(make):
    env, start = make("quick"), ur.State("quick", light=[2, 8], dark=[5])
    env.reset(options={"start": start})
    assert env.game_state.without_roll() == start and env.game_state.roll is not None
    env.reset(seed=1, options={"start": "2,8/5 light 4"})
    assert env.game_state == start.with_roll(4)
    for options, cause in [({"start": ur.State()}, "is quick"), ({"start": "+3/0 dark"}, "has won"), (3, "a dict")]:
        with pytest.raises(ur.UrError, match=cause):
            env.reset(options=options)
    assert env.game_state == start.with_roll(4)
    with pytest.warns(UserWarning, match="ignores the option 'strat'"):
        env.reset(options={"strat": start})
    assert env.game_state.without_roll() == ur.State("quick")


@pytest.mark.usefixtures("gymnasium")
def test_the_opponent_moves_first_from_a_start_on_its_turn():
    env = gym_env("quick", "last")
    env.reset(options={"start": "5/3 dark 2"})
    assert env.game_state.without_roll() == ur.State("quick", dark=[5])
    env.reset(options={"start": "5/14+2 dark 1"})
    assert env.step(15)[1:3] == (-1, True)


@pytest.mark.usefixtures("pyspiel")
def test_information_states_tell_starts_apart():
    game, strings = openspiel_game("quick"), []
    for start in (None, "2/0 light", "3/0 light"):
        node = game.new_initial_state(start)
        node.apply_action(1)
        node.apply_action(0)
        copies = node, node.clone(), pickle.loads(pickle.dumps(node))
        strings += {copy.information_state_string(0) for copy in copies}
    assert strings == ["1, 0", "quick 2/0 light: 1, 0", "quick 3/0 light: 1, 0"]
