import json
import shutil
import zlib
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from reference import decisions

import ur
from ur.cli import main
from ur.evaluation import net as nets
from ur.learning import Batch

QUICK = nets.shipped(ur.Variant("quick"))
# Where the move of depth 5 trails most in all Finkel: by 6.15 points at depth 1, and by 0.90 at depth 3.
WORST = {
    1: ["1,2,3,7,9+1/6,11,12,13,14 light 3", "1,2,5,6,9+1/7,11,12,13,14 light 2", "1,2,5,6,7+1/9,11,12,13,14 light 4"],
    3: ["1,4,6,7,9+1/4,11,12,13,14 light 3", "1,2,4,6,7,8+1/4,11,12,13,14 light 1"],
}


def tables_of(net):
    _, header, _, parts = nets._parsed(net._data)
    return dict(zip(nets._spans(header), parts[3:], strict=True))


def halved(net, screens=range(5)):
    tables = tables_of(net)
    for span in tables:
        if span.screen in screens:
            tables[span] = bytes(max(code - 8, 0) for code in tables[span])
    return nets.with_margins(net, tables)


def without_margins(net):
    return nets.with_margins(net, {})


def every_decision(variant):
    batch = Batch(variant)
    keys = np.concatenate(list(batch.every_position()))
    keys = np.concatenate([keys | np.uint64(roll + 1 << 61) for roll in range(1, len(batch.variant.roll_chances))])
    return keys[batch.masks(keys).sum(axis=1) > 1]


def test_the_command_remakes_the_shipped_margins(tmp_path):
    without_margins(QUICK).save(tmp_path / "a.urnet")
    assert "depths up to 9" in CliRunner().invoke(main, ["prove", str(tmp_path / "a.urnet")]).stdout
    remade = ur.Net.load(tmp_path / "a.urnet")
    assert nets._parsed(remade._data) == nets._parsed(QUICK._data) and all(map(any, tables_of(remade).values()))


@pytest.mark.parametrize(("variant", "depths"), [("finkel,pieces=2", range(2, 7)), ("aseb,pieces=2,dice=d6", [2, 4])])
def test_every_decision_of_a_small_game_is_that_of_the_full_search(variant, depths):
    net, keys, batch = ur.train(variant, decisions=200_000), every_decision(variant), Batch(variant)
    for depth in depths:
        expected = batch.best_actions(keys, depth, evaluator=without_margins(net))
        assert (batch.best_actions(keys, depth, evaluator=net) == expected).all()
    assert (batch.best_actions(keys, depth, evaluator=halved(net)) != expected).any()


@pytest.mark.parametrize("variant", [*ur.Variant.presets(), "finkel,pieces=5", "masters,pieces=2"], ids=str)
def test_moves_and_values_keep_every_bit_for_a_fraction_of_the_nodes(variant):
    full, engine, nodes = ur.Engine(prune=False), ur.Engine(), np.zeros(2)
    for index, state in enumerate(decisions(ur.Variant.named(variant), 40, seed=1)):
        depth = 7 if index == 0 else 2 + index % 4
        choices = full.analyse(state, depth)
        assert engine.best_move(state, depth) is choices[0].move and engine.stats.depth in (depth, 1)
        nodes += engine.stats.nodes, full.stats.nodes
        assert engine.analyse(state, depth) == choices and engine.win_chance(state, depth) == choices[0].win_chance
    assert nodes[0] < nodes[1] / 5


@pytest.mark.parametrize("depth", [9, 10, 11])
def test_at_and_past_the_proven_depth(depth):
    for state in decisions(ur.Variant("finkel", pieces=2), 8, seed=2):
        choices = ur.Engine(prune=False).analyse(state, depth)
        assert (ur.best_move(state, depth), ur.analyse(state, depth)) == (choices[0].move, choices)


@pytest.mark.parametrize(("screen", "position"), [(screen, text) for screen in WORST for text in WORST[screen]])
def test_the_positions_that_set_finkels_margins(screen, position):
    state, full = ur.State.parse(f"finkel {position}"), ur.Engine(prune=False)
    move, shallow = full.best_move(state, 5), dict(full.analyse(state, screen))
    assert max(shallow.values()) - shallow[move] > {1: 0.06, 3: 0.008}[screen]
    assert [ur.best_move(state, depth) for depth in range(2, 8)] == [
        full.best_move(state, depth) for depth in range(2, 8)
    ]
    assert ur.best_move(state, 5, evaluator=halved(nets.shipped(state.variant), [screen])) is not move


def test_margins_of_another_arithmetic_are_ignored():
    net = nets.with_margins(QUICK, {nets.Span(1, 2, 9): bytes(nets.row_count(QUICK))})
    states = decisions(QUICK.variant, 30, seed=3)
    _, line, body = net._data.split(b"\n", 2)
    rest = json.dumps(json.loads(line) | {"margins": {"spans": [[1, 2, 9]], "arithmetic": 2}}).encode() + b"\n" + body
    other = ur.Net(b"URNET 4 %08x\n" % zlib.crc32(rest) + rest)
    right, wrong, ignored = ([ur.analyse(state, evaluator=given) for state in states] for given in (QUICK, net, other))
    assert ignored == right != wrong


def test_a_timed_search_goes_on_although_one_move_is_left():
    engine = ur.Engine()
    assert engine.best_move(ur.State(light=[2, 6], dark=[7], roll=1), 8, seconds=1000).capture
    assert engine.stats.depth == 8 and engine.stats.nodes < 100


def test_a_version_2_file_gains_margins_and_version_1_is_refused_before_any_work(tmp_path):
    released = Path(__file__).parents[1] / "released"
    v1, v2 = (str(shutil.copyfile(released / v / "bell.urnet", tmp_path / f"{v}.urnet")) for v in ("v1", "v2"))
    oldest, old = ur.Net.load(v1), ur.Net.load(v2)
    assert "version 1 cannot hold margins" in CliRunner().invoke(main, ["prove", v2, v1]).stderr
    assert (ur.Net.load(v1), ur.Net.load(v2)) == (oldest, old)
    assert "Saved" in CliRunner().invoke(main, ["prove", v2]).stdout and ur.Net.load(v2) != old
    state = ur.State(old.variant, light=[3, 6], dark=[5], roll=1)
    assert ur.analyse(state, evaluator=ur.Net.load(v2)) == ur.analyse(state, evaluator=old)
