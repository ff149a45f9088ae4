"""Each batched function against the one-state API."""

import contextlib
import itertools
import random
import threading

import numpy as np
import pytest
from array_forms import FORMS
from reference import colours_swapped, random_states, random_variant

import ur
from ur.learning import Batch, action_of, move_of

VARIANTS = [*ur.Variant.presets(), *map(ur.Variant.named, ["quick,path=murray", "finkel,path=skiriuk"])]
VARIANTS += [random_variant(random.Random(seed)) for seed in range(6)]
NUMBERS = {ur.LIGHT: 0, ur.DARK: 1, None: -1}


def keys_of(states):
    return np.array([state.key for state in states], np.uint64)


def rolled(variant, count=300):
    states = list(random_states(variant, games=3, seed=1))
    return random.Random(1).sample(states, min(count, len(states)))


def finished(variant):
    pieces = variant.pieces
    return [ur.State(variant, turn=turn, **{f"{side}_home": pieces}) for side in ur.Side for turn in ur.Side]


def mixed(variant, count=300):
    states = rolled(variant, count)
    return states + [state.without_roll() for state in states[::2]] + finished(variant)


def observation(state, side):
    variant, row = state.variant, []
    for each in (side, side.other):
        row += [state.waiting(each) / variant.pieces]
        row += [square in state.squares(each) for square in range(1, variant.length + 1)]
        row += [state.home(each) / variant.pieces]
    return [*row, *(state.roll == roll for roll in range(5)), state.turn is side]


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_masks_and_steps_follow_the_rules(variant):
    batch, states = Batch(variant), rolled(variant) + finished(variant)
    masks = batch.masks(keys_of(states))
    assert (masks.dtype, masks.shape) == (np.bool_, (len(states), variant.length + 2))
    moves = [(row, move) for row, state in enumerate(states) for move in state.legal_moves()]
    rows, actions = masks.nonzero()
    assert list(zip(rows, actions, strict=True)) == [
        (row, variant.length + 1 if move is ur.PASS else move.src) for row, move in moves
    ]
    assert batch.step(keys_of(states)[rows], actions).tolist() == [states[row].play(move).key for row, move in moves]
    for (row, move), action in zip(moves, actions, strict=True):
        assert action_of(move, variant) == action
        assert move_of(states[row], action) is move


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_every_action_outside_the_mask_is_refused(variant):
    batch, keys = Batch(variant), keys_of(rolled(variant, 12))
    for row, action in np.argwhere(~batch.masks(keys)):
        with pytest.raises(ur.IllegalMoveError):
            batch.step(keys[row : row + 1], [action])


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_observations_and_fields(variant):
    batch, states = Batch(variant), mixed(variant, 100)
    keys = keys_of(states)
    for side in (None, ur.LIGHT, ur.DARK):
        seen = batch.observe(keys, side)
        assert (seen.dtype, seen.shape) == (np.float32, (len(keys), batch.observation_size))
        assert np.array_equal(seen, np.float32([observation(state, side or state.turn) for state in states]))
    assert np.array_equal(batch.observe(keys), batch.observe(keys_of(map(colours_swapped, states))))
    assert batch.turns(keys).tolist() == [NUMBERS[state.turn] for state in states]
    assert batch.winners(keys).tolist() == [NUMBERS[state.winner] for state in states]
    assert batch.rolls(keys).tolist() == [-1 if state.roll is None else state.roll for state in states]
    bare = batch.with_rolls(keys, -1)
    assert bare.tolist() == [state.without_roll().key for state in states]
    assert np.array_equal(batch.with_rolls(bare, batch.rolls(keys)), keys)


def test_the_layout_that_trained_policies_depend_on():
    keys = keys_of([ur.State("finkel,pieces=4", light=[3, 14], dark=[5], dark_home=2, turn=ur.DARK, roll=2)])
    batch = Batch("finkel,pieces=4")
    (row,) = batch.observe(keys)
    assert len(row) == 38
    assert {index: row[index] for index in np.flatnonzero(row)} == {
        **{0: 0.25, 5: 1, 15: 0.5},
        **{16: 0.5, 19: 1, 30: 1},
        **{34: 1, 37: 1},
    }
    assert np.flatnonzero(batch.masks(keys)).tolist() == [0, 5]
    assert np.flatnonzero(batch.masks(batch.with_rolls(keys, 0))).tolist() == [15]


def biased(state):
    """An evaluator that tells the colours apart."""
    lead = sum(state.pieces(state.turn)) - sum(state.pieces(state.turn.other))
    return 0.5 + lead / 500 + 0.05 * (state.turn is ur.DARK)


SEARCHES = [(variant, None, depth) for variant in VARIANTS[:8] for depth in (1, 3)]
SEARCHES += [(VARIANTS[0], "classic", None), (VARIANTS[1], ur.Classic(), 2), (VARIANTS[2], biased, 2)]


def assert_agrees_with_one_state(variant, evaluator, depth):
    batch, states = Batch(variant), rolled(variant, 60)
    keys = keys_of(states)
    expected = np.full((len(keys), batch.num_actions), np.nan)
    for row, state in enumerate(states):
        for choice in ur.analyse(state, depth, evaluator=evaluator):
            expected[row, action_of(choice.move, variant)] = choice.win_chance
    np.testing.assert_allclose(batch.action_values(keys, depth, evaluator=evaluator), expected, atol=1e-6)
    assert batch.best_actions(keys, depth, evaluator=evaluator).tolist() == [
        action_of(ur.best_move(state, depth, evaluator=evaluator), variant) for state in states
    ]
    states = mixed(variant, 60)
    np.testing.assert_allclose(
        batch.evaluate(keys_of(states), depth, evaluator=evaluator),
        [ur.win_chance(state, depth or int(state.roll is not None), evaluator=evaluator) for state in states],
        atol=1e-6,
    )


@pytest.mark.parametrize(("variant", "evaluator", "depth"), SEARCHES, ids=lambda value: str(value)[:16])
def test_searches_agree_with_one_state(variant, evaluator, depth):
    assert_agrees_with_one_state(variant, evaluator, depth)


@pytest.mark.parametrize(
    ("variant", "precision"),
    [
        ("quick", "single"),
        ("aseb,pieces=2", "double"),
        ("masters,pieces=2", "single"),
        ("finkel,path=murray,pieces=1", "single"),
    ],
)
def test_exact_values_agree_with_one_state(variant, precision):
    solution = ur.solve(variant, precision=precision, cache=False)
    assert_agrees_with_one_state(solution.variant, solution, None)
    keys = Batch(variant).with_rolls(Batch(variant).sample(200, seed=1), -1)
    exact = [solution.win_chance(ur.State.from_key(key, variant)) for key in keys]
    assert Batch(variant).evaluate(keys, evaluator=solution).tolist() == exact


def test_a_solution_that_cannot_answer_is_refused(tmp_path):
    batch, solution = Batch("quick"), ur.solve("quick", cache=False)
    keys = batch.sample(500, seed=1)
    assert batch.action_values(keys[:0], evaluator=solution).shape == (0, 16)
    with pytest.raises(ur.UrError, match="solution of quick"):
        Batch("finkel").evaluate(keys, evaluator=solution)
    with pytest.raises(ur.NotSolvedError):
        Batch("finkel").evaluate(keys, evaluator="perfect")
    solution.save(path := tmp_path / "quick.table")
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)
    with pytest.raises(ur.UrError, match="damaged"):
        batch.evaluate(keys, evaluator=ur.Solution.load(path))
    solution.close()
    with pytest.raises(ur.UrError, match="closed"):
        batch.best_actions(keys, evaluator=solution)


@pytest.mark.parametrize("variant", ["finkel,pieces=2", "masters,pieces=1", "finkel,path=murray,pieces=1"])
def test_uniform_samples_are_uniform(variant):
    batch, variant = Batch(variant), ur.Variant.named(variant)
    sides = list(itertools.combinations_with_replacement(range(variant.length + 2), variant.pieces))[:-1]
    positions = set()
    for light, dark, turn in itertools.product(sides, sides, ur.Side):
        with contextlib.suppress(ur.UrError):  # Two pieces on one tile.
            positions.add(ur.State(variant, light=light, dark=dark, turn=turn).key)
    keys = batch.sample(30 * len(positions), seed=1)
    found, counts = np.unique(batch.with_rolls(keys, -1), return_counts=True)
    assert set(found.tolist()) == positions
    assert counts.var() == pytest.approx(30, rel=0.2)  # As for Poisson counts.
    np.testing.assert_allclose(np.bincount(batch.rolls(keys)) / len(keys), variant.roll_chances, atol=0.015)


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
@pytest.mark.parametrize("agent", [None, "random"])
def test_samples_are_seeded_decisions(variant, agent):
    batch = Batch(variant)
    keys = batch.sample(200, agent=agent, seed=1)
    assert (keys.dtype, keys.shape) == (np.uint64, (200,))
    assert batch.masks(keys).any(axis=1).all()
    assert np.array_equal(keys, batch.sample(200, agent=agent, seed=1))
    assert not np.array_equal(keys, batch.sample(200, agent=agent, seed=2))
    assert batch.sample(0, agent=agent).shape == (0,)
    with pytest.raises(ur.UrError, match="count"):
        batch.sample(10**12, agent=agent)


def test_self_play_samples_are_the_agents_games():
    batch = Batch("quick")
    keys = batch.sample(600, agent="classic:2", seed=1)
    after = batch.step(keys, batch.best_actions(keys, 2, evaluator="classic"))
    over = batch.winners(after) >= 0
    assert over.sum() > 3
    after[over] = ur.State("quick").key
    assert np.array_equal(after[:-1], batch.with_rolls(keys[1:], -1))
    restarts = batch.with_rolls(batch.sample(50, agent="easy", seed=1, max_plies=10)[::10], -1)
    assert restarts.tolist() == [ur.State("quick").key] * 5


def test_an_evaluators_error_comes_through():
    with pytest.raises(ZeroDivisionError):
        Batch().best_actions(keys_of(rolled(VARIANTS[0])), 2, evaluator=lambda state: 1 / 0)


def calls(batch):
    """Every method, as a function of keys with rolls."""
    return [
        batch.turns,
        batch.rolls,
        batch.winners,
        batch.masks,
        batch.observe,
        batch.evaluate,
        lambda keys: batch.with_rolls(keys, 2),
        lambda keys: batch.step(keys, batch.masks(keys).argmax(axis=1)),
        lambda keys: batch.action_values(keys, 1),
        lambda keys: batch.best_actions(keys, 1),
    ]


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_of_array_works(form):
    batch, keys = Batch(), keys_of(rolled(VARIANTS[0], 50))
    assert keys.min() < 2**63 < keys.max()
    for call in calls(batch):
        given, expected = form(keys), call(keys.copy())
        np.testing.assert_array_equal(call(given), expected)
        assert list(given) == list(keys)
        empty = call(form(keys[:0]))
        assert (empty.shape, empty.dtype) == ((0, *expected.shape[1:]), expected.dtype)
    actions = batch.best_actions(keys, 1)
    for dtype in (np.int8, np.uint8, np.int32, np.int64, np.uint64):
        assert np.array_equal(batch.step(keys, form(actions.astype(dtype))), batch.step(keys, actions))


START = ur.State().with_roll(2).key
WON = ur.State(light_home=7).key


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (np.array([START], np.int64), "dtype uint64, not int64"),
        (np.array([START], np.float64), "dtype uint64, not float64"),
        (np.zeros(1, np.uint32), "dtype uint64, not uint32"),
        (np.array([[START]], np.uint64), r"one dimension, not the shape \(1, 1\)"),
        (np.uint64(START), r"one dimension, not the shape \(\)"),
        (START, "an array or a list"),
        (None, "an array or a list"),
        ("finkel", "an array or a list"),
        ([START, 1.0], r"keys\[1\].*whole number"),
        ([START, ur.State()], r"keys\[1\].*whole number"),
        ([START, START, -1], r"keys\[2\].*not -1"),
        (np.array([START, START, 0], np.uint64), r"keys\[2\].*no position of finkel"),
        (np.array([START, 2**64 - 1, 0], np.uint64), r"keys\[1\].*no position of finkel"),
        ([START, ur.State("masters", light=[16], roll=1).key], r"keys\[1\].*no position of finkel"),
    ],
)
def test_bad_keys_are_refused(keys, message):
    for call in calls(Batch()):
        with pytest.raises(ur.UrError, match=message):
            call(keys)


def test_arbitrary_bits_are_keys_just_when_one_state_says_so():
    batch, rng, accepted = Batch(), random.Random(1), 0
    for state in rolled(batch.variant):
        key = state.key ^ 1 << rng.randrange(64)
        try:
            expected = ur.State.from_key(key)
        except ur.UrError:
            with pytest.raises(ur.UrError, match=r"keys\[1\]"):
                batch.observe([state.key, key])
        else:
            accepted += 1
            assert np.array_equal(batch.observe([key])[0], np.float32(observation(expected, expected.turn)))
    assert 30 < accepted < 270


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ([0, 3], r"actions\[1\]: action 3 is illegal in 'finkel .* 2': choose from 0 \(0-2\)"),
        ([0, 15], r"actions\[1\]: action 15 is illegal"),
        ([0, 32], r"actions\[1\]: action 32 is illegal"),
        ([0, 2**32], r"actions\[1\]"),
        ([0, 2**70], r"actions\[1\]"),
        ([-1, 0], r"actions\[0\]: action -1 is illegal"),
        (np.array([0, 2**64 - 1], np.uint64), r"actions\[1\]"),
        (np.zeros(2), "integer dtype, not float64"),
        (np.zeros(2, bool), "integer dtype, not bool"),
        (np.zeros((2, 1), int), "one dimension"),
        ([0], r"the shape \(2,\), one for each position, not \(1,\)"),
    ],
)
def test_bad_actions_are_refused_and_change_nothing(actions, message):
    keys = np.array([START, START], np.uint64)
    with pytest.raises(ur.UrError, match=message):
        Batch().step(keys, actions)
    assert keys.tolist() == [START, START]


def test_keys_in_the_wrong_phase_are_refused():
    batch = Batch()
    for call in (batch.masks, batch.action_values, batch.best_actions, lambda keys: batch.step(keys, [0, 0])):
        with pytest.raises(ur.IllegalMoveError, match=r"keys\[1\]: light must roll"):
            call([START, ur.State().key])
    for call in (batch.action_values, batch.best_actions, lambda keys: batch.step(keys, [0, 0])):
        with pytest.raises(ur.IllegalMoveError, match=r"keys\[1\]: the game is over"):
            call([START, WON])
    with pytest.raises(ur.UrError, match=r"keys\[1\] has its roll"):
        batch.evaluate([WON, START], 0)
    with pytest.raises(ur.UrError, match=r"rolls\[1\]: the game is over"):
        batch.with_rolls([START, WON], 1)
    with pytest.raises(ur.UrError, match=r"rolls\[1\]: a roll of 8 is impossible"):
        batch.with_rolls([START, START], [1, 8])
    with pytest.raises(ur.UrError, match=r"rolls\[0\]: a roll of 0 is impossible"):
        Batch("masters").with_rolls([START], [0])
    with pytest.raises(ur.UrError, match="depth must be from 1"):
        batch.best_actions([START], 0)


def test_threads_share_a_batch():
    batch, keys = Batch(), keys_of(rolled(VARIANTS[0]))
    results = []
    threads = [threading.Thread(target=lambda: results.append(batch.best_actions(keys, 4).tolist())) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == [batch.best_actions(keys, 4).tolist()] * 3


def test_observe_takes_sides_as_numbers():
    batch = Batch("quick")
    keys = keys_of(map(ur.State.parse, ["quick 2/5 light 1", "quick 3/6,7 dark", "quick 1/0 dark 2"]))
    light, dark = batch.observe(keys, "light"), batch.observe(keys, ur.DARK)
    assert np.array_equal(batch.observe(keys, 0), light)
    assert np.array_equal(batch.observe(keys, np.int8(1)), dark)
    assert np.array_equal(batch.observe(keys, [1, 0, 1]), [dark[0], light[1], dark[2]])
    assert np.array_equal(batch.observe(keys, batch.turns(keys)), batch.observe(keys))
    for bad in (2, -1, True, 1.0, [0, 1], [0, 1, 2], batch.winners(keys), np.zeros(3)):
        with pytest.raises(ur.UrError, match="side"):
            batch.observe(keys, bad)


@pytest.mark.parametrize("variant", ["finkel,pieces=2", "masters,path=murray,pieces=2"])
def test_every_position_comes_once(variant):
    batch, expected = Batch(variant), set()
    sides = list(itertools.combinations_with_replacement(range(batch.variant.length + 2), 2))[:-1]
    for light, dark in itertools.product(sides, repeat=2):
        with contextlib.suppress(ur.UrError):
            expected.add(ur.State(variant, light=light, dark=dark).key)
    parts = list(batch.every_position(size=1000))
    assert {len(keys) for keys in parts[:-1]} == {1000}
    assert sorted(np.concatenate(parts).tolist()) == sorted(expected)
    with pytest.raises(ur.UrError, match="size must be"):
        batch.every_position(0)


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_captures_extra_rolls_and_squares(variant):
    batch, states = Batch(variant), rolled(variant, 100)
    keys = keys_of(states)
    for found, effect in (batch.captures(keys), "capture"), (batch.extra_rolls(keys), "extra_roll"):
        expected = [[move.src for move in state.legal_moves() if getattr(move, effect)] for state in states]
        assert [np.flatnonzero(row).tolist() for row in found] == expected and found.shape == batch.masks(keys).shape
    for side in None, ur.LIGHT, ur.DARK:
        pieces = [state.pieces(state.turn if side is None else side) for state in states]
        found = batch.squares(keys, side)
        assert (
            found.dtype == np.int8
            and (found == [np.bincount(row, minlength=variant.length + 2) for row in pieces]).all()
        )


@pytest.mark.parametrize("variant", ["finkel,pieces=2", "finkel,path=skiriuk,pieces=1", "aseb,pieces=2,repeat_rolls=4"])
def test_visits_are_those_that_perfect_play_sends_to_each_position(variant):
    batch, solution = Batch(variant), ur.solve(variant)
    keys, visits = map(np.concatenate, zip(*batch.every_position(5000, visits=True), strict=True))
    assert (keys == np.concatenate(list(batch.every_position()))).all()
    forecast, captures = ur.forecast(variant=variant), 0
    for roll, chance in enumerate(batch.variant.roll_chances):
        after = batch.with_rolls(keys, np.full(len(keys), roll))
        captures += (
            chance * visits @ batch.captures(after)[range(len(keys)), batch.best_actions(after, evaluator=solution)]
        )
    assert (visits.sum(), captures) == pytest.approx((forecast.plies, forecast.captures), rel=1e-3)


@pytest.mark.parametrize("method", ["evaluate", "action_values", "best_actions"])
def test_threads_change_no_answer_and_leave_a_function_on_the_callers(method):
    ask, keys, threads = getattr(Batch("quick"), method), Batch("quick").sample(3000, seed=1), set()
    for evaluator in "net", "classic":
        alone = np.concatenate([ask(part, 4, evaluator=evaluator) for part in np.split(keys, 10)])
        for workers in 1, 3, None:
            assert np.array_equal(ask(keys, 4, evaluator=evaluator, workers=workers), alone, equal_nan=True)
    even = ur.batched_evaluator(lambda keys: threads.add(threading.current_thread()) or np.full(len(keys), 0.5))
    ask(keys[:600], 4, evaluator=even, workers=2)
    assert threads == {threading.current_thread()}
    with pytest.raises(ur.UrError, match="workers"):
        ask(keys[:1], workers=0)
