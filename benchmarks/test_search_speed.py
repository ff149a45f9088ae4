"""The search. Each round starts from an empty table, and has one decision from each of many games."""

import functools
import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from reference import Rules

import ur
from ur.evaluation.net import shipped, with_margins
from ur.rules.variant import presets_holding

EVALUATORS = ["classic", "net"]


@functools.cache
def positions(variant="finkel", count=100):
    rng, dice, chosen = random.Random(1), ur.Dice(variant, seed=1), []
    while len(chosen) < count:
        state, choices = ur.State(variant), []
        while state.winner is None:
            state = state.with_roll(dice.roll())
            choices += [state] * (len(state.legal_moves()) > 1)
            state = state.play(ur.best_move(state, 1, evaluator="classic"))
        chosen += rng.sample(choices, min(1, len(choices)))
    return chosen


def measure(benchmark, record_figures, engine, states, depth):
    def search():
        for state in states:
            engine.best_move(state, depth)

    benchmark.pedantic(search, setup=engine.clear, rounds=3 if depth > 5 else 7)
    engine.clear()
    nodes = sum(engine.best_move(state, depth) and engine.stats.nodes for state in states)
    assert nodes > len(states)
    seconds = benchmark.stats["min"]
    record_figures(us_a_move=1e6 * seconds / len(states), nodes=nodes / len(states), ns_a_node=1e9 * seconds / nodes)


@pytest.mark.parametrize("evaluator", EVALUATORS)
@pytest.mark.parametrize("depth", range(1, 8))
def test_depth(benchmark, record_figures, depth, evaluator):
    benchmark.group = "100 decisions by depth"
    measure(benchmark, record_figures, ur.Engine(evaluator), positions(), depth)


@pytest.mark.parametrize("prune", [True, False], ids=["pruned", "unpruned"])
@pytest.mark.parametrize("table_mb", [16, 0], ids=["table", "no-table"])
@pytest.mark.parametrize("depth", range(1, 8))
def test_table_and_pruning(benchmark, record_figures, depth, table_mb, prune):
    benchmark.group = f"10 decisions at depth {depth}"
    measure(benchmark, record_figures, ur.Engine("classic", table_mb=table_mb, prune=prune), positions()[:10], depth)


@pytest.mark.parametrize("depth", range(1, 4))
def test_plain_python(benchmark, depth):
    benchmark.group = f"10 decisions at depth {depth}"
    rules, leaf = Rules(ur.Variant()), functools.partial(ur.win_chance, depth=0, evaluator="classic")
    states = positions()[:10]
    values = benchmark(lambda: [max(rules.move_values(rules.position(s), s.roll, depth, leaf)) for s in states])
    assert values == pytest.approx([ur.win_chance(state, depth, evaluator="classic") for state in states], abs=1e-6)


@pytest.mark.parametrize("variant", ur.Variant.presets(), ids=str)
@pytest.mark.parametrize("evaluator", EVALUATORS)
def test_variant(benchmark, record_figures, evaluator, variant):
    benchmark.group = f"100 decisions at depth 5, {evaluator}"
    measure(benchmark, record_figures, ur.Engine(evaluator), positions(variant), 5)


@pytest.mark.parametrize("variant", [*ur.Variant.presets(), "finkel,pieces=5"], ids=str)
def test_times_as_fast_with_margins(benchmark, record_figures, variant):
    preset = presets_holding(ur.Variant.named(variant))[0]
    bare = with_margins(shipped(preset), {})
    states = [ur.State.from_key(state.key, preset) for state in positions(variant, 1000)]
    engines, times = (ur.Engine(shipped(preset)), ur.Engine(bare)), ([], [])

    def search():
        for engine, found in zip(engines, times, strict=True):
            engine.clear()
            started = time.process_time()
            yield [engine.best_move(state, 5) for state in states]
            found.append((time.process_time() - started) / len(states))

    moves, expected = benchmark.pedantic(lambda: list(search()), rounds=3)
    assert moves == expected
    record_figures(times_as_fast=min(times[1]) / min(times[0]), us_a_move=1e6 * min(times[0]))


@pytest.mark.benchmark(group="one call")
@pytest.mark.parametrize("evaluator", EVALUATORS)
def test_best_move_at_depth_1(benchmark, evaluator):
    state = ur.State(light=[2, 6, 9], dark=[3, 7], roll=2)
    move = benchmark.pedantic(ur.best_move, (state, 1), {"evaluator": evaluator}, iterations=2000, rounds=50)
    assert move in state.legal_moves()


@pytest.mark.benchmark(group="100 decisions at depth 7, on threads")
@pytest.mark.parametrize("threads", [1, 2])
def test_threads(benchmark, threads):
    search = functools.partial(ur.best_move, depth=7)
    with ThreadPoolExecutor(threads) as pool:
        moves = benchmark.pedantic(lambda: list(pool.map(search, positions())), rounds=3)
    assert moves == list(map(search, positions()))


@pytest.mark.benchmark(group="time limit")
@pytest.mark.parametrize("seconds", [0.001, 0.01, 0.1])
def test_time_limit(benchmark, record_figures, seconds):
    states, late = iter(positions()), []

    def search():
        state, started = next(states), time.perf_counter()
        assert ur.best_move(state, seconds=seconds) in state.legal_moves()
        late.append(time.perf_counter() - started - seconds)

    benchmark.pedantic(search, rounds=20)
    record_figures(ms_late_at_most=1000 * max(late))
