import numpy as np
import pytest
from match_bots import Spy, rearmost

import ur
from ur.agents.sampling import self_play

QUICK = ur.Variant.named("quick")


@pytest.fixture(scope="module")
def quick():
    return ur.solve("quick")


def rearmost_actions(keys):
    return [rearmost(ur.State.from_key(key, QUICK)).src for key in keys]


def test_regret_is_the_mean_loss_over_the_decisions_of_perfect_play(quick):
    plies = []
    result = ur.regret(Spy("easy", plies), "quick", decisions=1500)
    values = [dict(quick.analyse(state)) for _, state, _ in plies]
    losses = [max(value.values()) - value[move] for value, (_, _, move) in zip(values, plies, strict=True)]
    assert min(map(len, values)) == 2
    assert (result.decisions, result.loss) == (len(plies), pytest.approx(np.mean(losses)))
    assert result.best_rate == losses.count(0) / 1500
    sample = self_play(quick, QUICK, 1500, 0, choices_only=True)
    assert [state.key for _, state, _ in plies] == sample.keys.tolist()
    assert result.games == len(set(sample.games))


def test_self_play_gives_whole_games(quick):
    keys, games = self_play("perfect", QUICK, 1000, 1)
    states = [ur.State.from_key(key, QUICK) for key in keys]
    for state, following, new_game in zip(states, states[1:], np.diff(games), strict=False):
        after = state.play(quick.best_move(state))
        assert (after.winner is not None) == new_game
        assert following.without_roll() == (ur.State(QUICK) if new_game else after)
    assert np.bincount(self_play("random", QUICK, 50, 1, max_plies=10).games).tolist() == [10] * 5


def test_a_name_a_function_and_a_batched_policy_agree(quick):
    by_name = ur.regret("first", "quick", decisions=5000)
    assert by_name == ur.regret(rearmost, "quick", decisions=5000)
    assert by_name == ur.regret(rearmost_actions, "quick", decisions=5000, batched=True)


def test_perfect_play_has_none(quick):
    result = ur.regret("perfect", "quick", decisions=2000)
    assert (result.loss, result.interval.low, result.best_rate) == (0, 0, 1)


def test_the_seed_and_the_positions_decide_and_the_workers_do_not(quick):
    def measure(**options):
        return ur.regret("random", "quick", decisions=20_000, **options)

    assert measure(workers=1) == measure(workers=3) == measure(solution=quick)
    assert len({measure().loss, measure(seed=1).loss, measure(positions="random").loss}) == 3


def test_the_interval_covers(quick):
    truth = ur.regret("greedy", "quick", decisions=600_000, seed=-1).loss
    intervals = [ur.regret("greedy", "quick", decisions=1500, seed=seed, workers=1).interval for seed in range(400)]
    assert 0.92 < np.mean([low <= truth <= high for low, high in intervals]) < 0.99


def test_rare_mistakes_only_raise_the_upper_end(quick):
    flawless = ur.regret("perfect", "quick", decisions=1000).interval.high
    results = [ur.regret("net:1", "quick", decisions=1000, seed=seed, workers=1) for seed in range(60)]
    assert any(result.loss for result in results)
    assert all(result.interval.high >= flawless + result.loss / 2 for result in results)


def test_a_small_game_is_solved_and_a_large_one_is_not(tmp_path, monkeypatch):
    monkeypatch.setenv("UR_CACHE_DIR", str(tmp_path))
    assert ur.regret("random", "finkel,pieces=2", decisions=500).loss > 0.005
    with pytest.raises(ur.NotSolvedError, match="ur solve masters"):
        ur.regret("random", "masters")


def test_a_policy_may_scribble_on_its_keys(quick):
    def policy(keys):
        actions = np.array(rearmost_actions(keys), np.uint8).repeat(2)[::2]
        keys[:] = 0
        return actions

    assert ur.regret(policy, "quick", decisions=100, batched=True) == ur.regret("first", "quick", decisions=100)


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        (lambda keys: np.full(len(keys), 15), "action 15 at index 0 is illegal in 'quick .*the legal ones are"),
        (lambda keys: np.full(len(keys), -1), "action -1 at index 0"),
        (lambda keys: np.full(len(keys), 2**32), "action 4294967296 at index 0"),
        (lambda keys: np.zeros(len(keys)), "not float64"),
        (lambda keys: np.zeros((len(keys), 1), int), r"shape \(100, 1\)"),
        (lambda keys: None, "one integer action"),
        (lambda keys: [[0], [0, 1]], "an array with one integer action"),
        ("easy", "a batched policy is a function"),
    ],
)
def test_bad_batched_answers_are_refused(quick, policy, message):
    with pytest.raises(ur.UrError, match=message):
        ur.regret(policy, "quick", decisions=100, batched=True)


def test_an_illegal_move_names_its_position(quick):
    with pytest.raises(ur.IllegalMoveError, match="in 'quick "):
        ur.regret(lambda state: ur.PASS, "quick")


@pytest.mark.parametrize(
    "options", [{"decisions": 0}, {"positions": "uniform"}, {"solution": False}, {"variant": "finkel,pieces=1"}]
)
def test_bad_arguments_are_refused(options):
    with pytest.raises(ur.UrError):
        ur.regret("easy", **{"variant": "quick", **options})
