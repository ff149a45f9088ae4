import itertools
import json
import math
import pickle
import random
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from reference import decisions

import ur
from ur.evaluation.net import MAX_BYTES, shipped, with_margins
from ur.evaluation.windows import layout
from ur.training._windows import HEAD, windows_for

WEIGHTS = Path(ur.__file__).parent / "evaluation" / "weights"
QUICK = (WEIGHTS / "quick.urnet").read_bytes()
STATE = ur.State("quick", light=[2, 6], dark=[7], roll=1)


def row_number(state, window):
    """A window's row and its number of rows, digit by digit as docs/formats.md describes them."""
    variant, sides = state.variant, (state.turn, state.turn.other)
    row, size = 0, 1
    for part in window.split():
        side, count = sides[part.startswith("their_")], part.removeprefix("their_")
        if count == "can_enter":
            digit, values = state.waiting(side) > 0, 2
        elif count in ("waiting", "home"):
            digit, values = getattr(state, count)(side), variant.pieces + 1
        else:
            standing = [
                square in state.squares(owner)
                for owner, colour in zip(sides, ur.Side, strict=True)
                for square in range(1, variant.length + 1)
                if part in (tile := variant.tile(colour, square), ("my_" if owner is sides[0] else "their_") + tile)
            ]
            digit, values = standing.index(True) + 1 if any(standing) else 0, len(standing) + 1
        row, size = row + digit * size, size * values
    return row, size


def plain_reader(data):
    """The documented file and network, in NumPy."""
    first, line, packed = data.split(b"\n", 2)
    header, body, old = json.loads(line), zlib.decompress(packed), first.startswith(b"URNET 1 ")
    units, head = (16, "") if old else (8, header["head"])
    floats = row_number(ur.State(header["variant"]), head)[1] * (units + 3) * units
    heads = np.frombuffer(body, "<f4", floats).astype(float).reshape(-1, units + 3, units)
    weights = 2 * 64 * sum(row_number(ur.State(header["variant"]), window)[1] for window in header["windows"])
    low, high = np.frombuffer(body, np.uint8, weights, 4 * floats).astype(int).reshape(2, -1, 64)
    stored = low + 256 * high
    rows = np.where(stored % 2, -(stored + 1) // 2, stored // 2)

    def chance(state):
        sums, start = 0, 0
        for window in header["windows"]:
            row, size = row_number(state, window)
            sums, start = sums + rows[start + row], start + size
        if not old:
            sums[:16] = np.maximum(sums[:16], 0)
        found = (sums[:32] * sums[32:]).reshape(-1, units, 2).sum((0, 2))
        *hidden, bias, output, direct = heads[row_number(state, head)[0]]
        return 1 / (1 + math.exp(-(np.maximum(found @ hidden + bias, 0) @ output + found @ direct)))

    return chance


def sealed(rest, version=4):
    return b"URNET %d %08x\n" % (version, zlib.crc32(rest)) + rest


def changed(data, body=lambda body: body, **header):
    _, line, packed = data.split(b"\n", 2)
    line = json.dumps(json.loads(line) | header).encode()
    return sealed(line + b"\n" + zlib.compress(body(zlib.decompress(packed)), 1))


@pytest.mark.parametrize("variant", ur.Variant.presets(), ids=str)
def test_the_default_is_the_documented_network(variant):
    chance = plain_reader((WEIGHTS / f"{variant}.urnet").read_bytes())
    for state in decisions(variant, 40, seed=1):
        assert ur.win_chance(state.without_roll(), 0) == pytest.approx(chance(state), abs=5e-6)
        assert ur.analyse(state, 2) == ur.analyse(state, 2, evaluator="net")


@pytest.mark.parametrize("path", ["bell", "masters", "aseb", "skiriuk", "murray"])
def test_every_position_picks_the_documented_rows(path):
    variant = ur.Variant(path=path)
    windows = windows_for(variant)
    starts, heads, shares = layout(variant, windows, HEAD)
    spans = [*itertools.pairwise(starts), (0, heads)]
    for state in decisions(variant, 20, seed=2):
        for (start, end), window, sides in zip(spans, (*windows, HEAD), shares, strict=True):
            total = sum(
                share.tray[state.waiting(side)] + sum(share.squares[square] for square in state.squares(side))
                for share, side in zip(sides, (state.turn, state.turn.other), strict=True)
            )
            assert (total - start, end - start) == row_number(state, window)


def test_the_shipped_weights_fit_in_8_mb():
    bare = sum(len(with_margins(net, {})._data) for net in map(shipped, ur.Variant.presets()))
    margins = sum(path.stat().st_size for path in WEIGHTS.glob("*.urnet")) - bare
    assert bare <= 8_000_000 and 0 < margins <= 700_000


def test_the_shipped_net_plays_quick_nearly_perfectly():
    losses = [ur.regret(name, "quick", decisions=3000).loss for name in ("net:3", "net:1", "classic:3")]
    assert losses[0] <= losses[1] < 0.00002 < losses[2]


def test_custom_rules_default_to_classic_and_have_no_net():
    state = ur.State("finkel,dice=d4", light=[2, 6], dark=[7], roll=1)
    assert ur.analyse(state) == ur.analyse(state, evaluator="classic")
    with pytest.raises(ur.UrError, match="ur train finkel,dice=d4"):
        ur.best_move(state, evaluator="net")
    with pytest.raises(ur.UrError, match="trained for quick, not for finkel,pieces=2"):
        ur.best_move(ur.State("finkel,pieces=2", roll=1), evaluator=shipped(STATE.variant))


def test_a_net_saves_loads_and_pickles(tmp_path):
    ur.Net(QUICK).save(tmp_path / "a.urnet")
    net = pickle.loads(pickle.dumps(ur.Net.load(tmp_path / "a.urnet")))
    assert (net, net.variant) == (ur.Net(QUICK), STATE.variant)
    assert ur.analyse(STATE, evaluator=net) == ur.analyse(STATE)


def test_a_file_of_version_1_keeps_its_meaning():
    windows = ["B2", "B3 can_enter", "their_home", "A3", "waiting", "C4", "home"]
    header = json.dumps({"variant": "quick", "windows": windows}).encode()
    layers = struct.pack("<304f", *((index % 7 - 3) * 1e-4 for index in range(304)))
    low = bytes(index * 7 % 23 for index in range(25 * 64))
    data = sealed(header + b"\n" + zlib.compress(layers + low + bytes(len(low))), version=1)
    chance = ur.win_chance(STATE.without_roll(), 0, evaluator=ur.Net(data))
    assert chance == pytest.approx(plain_reader(data)(STATE), abs=1e-6)
    assert chance == pytest.approx(0.521672, abs=1e-6)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        pytest.param(b"", "not a network", id="empty"),
        pytest.param(QUICK[:6], "damaged or cut short", id="no header"),
        pytest.param(QUICK[:-9], "damaged or cut short", id="short"),
        pytest.param(QUICK + b"x", "damaged or cut short", id="long"),
        pytest.param(QUICK + bytes(MAX_BYTES), "at most", id="huge"),
        pytest.param(b"URNET 5" + QUICK[7:], "version 5.*upgrade", id="newer"),
        pytest.param(b"URNET 1" + QUICK[7:], "do not fit", id="older"),
        pytest.param(b"URNET 0" + QUICK[7:], "damaged", id="never was"),
        pytest.param(changed(QUICK, head=None), "header is damaged", id="no head"),
        pytest.param(changed(QUICK, head="home"), "do not fit", id="other heads"),
        *(
            pytest.param(changed(QUICK, margins={"spans": [span], "arithmetic": 1}), "header is damaged", id=str(span))
            for span in ([0, 2, 9], [5, 6, 9], [1, 2, 10], [3, 3, 9], [1, 2], [1.0, 2, 9], [[1], 2, 9], 7)
        ),
        pytest.param(changed(QUICK, lambda body: body[:-1]), "do not fit", id="a margin short"),
        pytest.param(sealed(b"[" * 3000), "header is damaged", id="nested"),
        pytest.param(changed(QUICK, variant="finkel"), "do not fit", id="other rules"),
        pytest.param(changed(QUICK, variant=3), "variant", id="no rules"),
        pytest.param(changed(QUICK, windows=["Z9"] * 7), "no part", id="no tile"),
        pytest.param(changed(QUICK, windows=["B1 " * 20] * 7), "more than", id="wide"),
        pytest.param(changed(QUICK, lambda body: struct.pack("<f", math.nan) + body[4:]), "range", id="nan"),
        pytest.param("quick.urnet", "Net.load", id="name"),
    ],
)
def test_a_bad_file_is_refused(data, cause):
    with pytest.raises(ur.UrError, match=cause):
        ur.Net(data)


def test_any_changed_bit_is_refused():
    rng = random.Random(1)
    for at in [*range(350), *rng.sample(range(len(QUICK)), 50)]:
        with pytest.raises(ur.UrError):
            ur.Net(QUICK[:at] + bytes([QUICK[at] ^ 1 << rng.randrange(8)]) + QUICK[at + 1 :])


@pytest.mark.parametrize("depth", [1, 2, 3, 5])
def test_the_net_plays_a_won_race_as_the_table_does(depth):
    assert ur.best_move(ur.State.parse("finkel 12,14+5/0 light 1"), depth) == ur.Move(12, 13)


def test_the_net_knows_a_position_that_games_seldom_reach():
    assert ur.win_chance(ur.State.parse("finkel 1,3,5+4/0 light"), 0) == pytest.approx(0.85437, abs=0.02)


@pytest.mark.parametrize("variant", ur.Variant.presets(), ids=str)
def test_the_net_knows_positions_that_no_choice_leads_to(variant):
    """With one piece each, the other pieces do not matter, so the one-piece game gives the exact values."""
    exact, home = ur.solve(variant.replace(pieces=1)), variant.pieces - 1
    for mine, theirs in itertools.product(range(variant.length + 1), repeat=2):
        if not (mine and theirs) or variant.tile(ur.LIGHT, mine) != variant.tile(ur.DARK, theirs):
            chance = ur.win_chance(ur.State(variant, light=[mine], dark=[theirs], light_home=home, dark_home=home), 0)
            assert chance == pytest.approx(
                exact.win_chance(ur.State(exact.variant, light=[mine], dark=[theirs])), abs=0.03
            )


@pytest.mark.parametrize("path", [None, 3, "a\0b"])
def test_a_net_needs_a_path(path):
    for call in (ur.Net.load, ur.evaluation.net.shipped(ur.Variant("quick")).save):
        with pytest.raises(ur.UrError, match="expected the path of a file"):
            call(path)
