import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from interrupts import ctrl_c_once_busy
from reference import decisions

import ur

STATE = ur.State(light=[2, 6, 9], dark=[3, 7], roll=2)
WON = ur.State(light_home=7, turn=ur.DARK)


def test_roll_side_and_numpy_arguments():
    assert ur.best_move(STATE.without_roll(), np.int32(3), roll=np.int64(2)) is ur.best_move(STATE, 3)
    assert ur.analyse(STATE) == ur.analyse(STATE, depth=5)
    assert ur.win_chance(STATE, side=ur.DARK) == 1 - ur.win_chance(STATE)
    assert (ur.win_chance(WON), ur.win_chance(WON, side=ur.LIGHT)) == (0, 1)


def test_a_pass_is_a_move():
    state = STATE.with_roll(0)
    assert ur.best_move(state) is ur.PASS
    assert ur.analyse(state, 3) == [(ur.PASS, pytest.approx(1 - ur.win_chance(state.play(ur.PASS), 2)))]


def test_a_time_limit_gives_the_deepest_search_that_finished():
    engine = ur.Engine()
    choices = engine.analyse(STATE, seconds=0.02)
    assert choices == ur.analyse(STATE, engine.stats.depth)
    assert engine.analyse(STATE, 3, seconds=1000) == ur.analyse(STATE, 3)
    assert engine.analyse(STATE, seconds=1e-9, evaluator=lambda state: 0.5)[0].win_chance == 0.5
    assert engine.stats.depth == 1


@pytest.mark.parametrize(
    "call",
    [lambda: ur.best_move(STATE, 30), lambda: ur.win_chance(STATE, seconds=1000), lambda: ur.perft(STATE, 13)],
)
def test_ctrl_c_stops_a_search_and_spoils_nothing(call):
    ur.best_move(STATE, 1)  # Loads the net.
    with pytest.raises(KeyboardInterrupt), ctrl_c_once_busy():
        call()
    assert ur.analyse(STATE, 5) == ur.Engine(table_mb=0).analyse(STATE, 5)


@pytest.mark.parametrize("analyse", [ur.analyse, ur.Engine().analyse])
def test_many_threads_at_once(analyse):
    states = [state for variant in ur.Variant.presets() for state in decisions(variant, 15, seed=5)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(analyse, states)) == list(map(ur.analyse, states))


def test_an_evaluators_exception_reaches_the_caller():
    def broken(state):
        raise KeyError("mine")

    engine = ur.Engine()
    with pytest.raises(KeyError, match="mine"):
        engine.best_move(STATE, 4, evaluator=broken)
    assert engine.analyse(STATE, 4) == ur.analyse(STATE, 4)


@pytest.mark.parametrize("answer", [float("nan"), -0.01, 1.01, None, "0.5", 10**400])
def test_an_evaluator_must_give_a_chance(answer):
    with pytest.raises(ur.UrError, match="chance from 0 to 1"):
        ur.best_move(STATE, 2, evaluator=lambda state: answer)


def test_an_evaluator_may_change_between_calls_and_search_itself():
    opinion = [0.25]
    engine = ur.Engine(lambda state: opinion[0])
    first = engine.analyse(STATE, 3)
    opinion[0] = 0.6
    assert engine.analyse(STATE, 3) == ur.Engine(lambda state: 0.6).analyse(STATE, 3) != first
    nested = ur.win_chance(STATE, 2, evaluator=lambda state: ur.win_chance(state, 1))
    assert nested == pytest.approx(ur.win_chance(STATE, 3), abs=1e-6)
    with pytest.raises(ur.UrError, match="already searching"):
        engine.best_move(STATE, 2, evaluator=lambda state: engine.win_chance(state, 1))


def test_engines_and_weights_pickle():
    classic = ur.Classic(middle=0.5)
    assert eval(repr(classic)) == classic != ur.Classic()
    engine = ur.Engine(classic, table_mb=1)
    assert pickle.loads(pickle.dumps(engine)).analyse(STATE) == engine.analyse(STATE) != ur.analyse(STATE)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ur.best_move(ur.State()), "must roll"),
        (lambda: ur.best_move(WON), "game is over"),
        (lambda: ur.analyse(WON, roll=1), "game is over"),
        (lambda: ur.best_move("0/0 l 2"), "expected a State"),
        (lambda: ur.best_move(STATE, 0), "from 1 to 32"),
        (lambda: ur.win_chance(STATE, 0), "from 1 to 32"),
        (lambda: ur.win_chance(ur.State(), -1), "from 0 to 32"),
        (lambda: ur.analyse(STATE, 33), "from 1 to 32"),
        (lambda: ur.analyse(STATE, 2.0), "whole number"),
        (lambda: ur.best_move(STATE, roll=7), "impossible"),
        (lambda: ur.best_move(STATE, seconds=0), "above 0"),
        (lambda: ur.best_move(STATE, seconds=float("nan")), "finite"),
        (lambda: ur.best_move(STATE, evaluator="magic"), "classic, net, perfect"),
        (lambda: ur.Engine(ur.Classic), "call it"),
        (lambda: ur.Engine(table_mb=-1), "table_mb"),
        (lambda: ur.Engine(table_mb=1e12), "table_mb"),
        (lambda: ur.Classic(luck=1), "unknown weight"),
        (lambda: ur.Classic(middle=float("inf")), "finite"),
        (lambda: ur.Classic(middle=1e30), "from -100 to 100"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ur.UrError, match=cause):
        call()


def test_few_searchers_are_kept_after_deeply_nested_searches():
    def nested(left):
        return ur.win_chance(ur.State(), 0, evaluator=(lambda state: nested(left - 1)) if left else "classic")

    assert nested(40) == nested(0)
    assert len(ur.search.engine._idle) == 8
