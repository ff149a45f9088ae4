import pickle
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from reference import decisions

import ur
from ur.cli import main
from ur.evaluation import corrections
from ur.evaluation import net as nets
from ur.exact import corrections as proofs
from ur.exact._ribbon import ribbon_for
from ur.learning import Batch
from ur.search import evaluators

QUICK = ur.Variant("quick")
QUICK_FILE = Path(corrections.shipped_path(QUICK))


def solved(variant):
    return ur.solve(variant, precision="double", cache=False)


def losses(solution, keys, actions):
    values = Batch(solution.variant).action_values(keys, evaluator=solution)
    return np.nanmax(values, axis=1) - values[np.arange(len(keys)), actions]


def sealed(rest):
    return b"URFIX 1 %08x\n" % zlib.crc32(rest) + rest


@pytest.fixture(scope="module")
def quick():
    return solved(QUICK)


@pytest.fixture
def shipped_instead(tmp_path, monkeypatch):
    """Puts these bytes in the place of the package's files."""

    def put(data):
        (tmp_path / "other.urfix").write_bytes(data)
        evaluators.perfect_mover.cache_clear(), corrections.shipped.cache_clear()

    monkeypatch.setattr(corrections, "shipped_path", lambda preset: str(tmp_path / "other.urfix"))
    yield put
    put(b"")


def test_every_decision_of_quick_in_both_colours(quick):
    batch = Batch(QUICK)
    light = np.concatenate(list(batch.every_position()))
    half = np.uint64(30)
    dark = light >> half | (light & np.uint64(2**30 - 1)) << half | np.uint64(1 << 60)
    for roll in range(1, 5):
        keys = [batch.with_rolls(side, np.full(len(side), roll)) for side in (light, dark)]
        actions, mirrored = (batch.best_actions(side, evaluator="perfect") for side in keys)
        assert (actions == mirrored).all() and losses(quick, keys[1], mirrored).max() <= 1e-9
    assert losses(quick, keys[0], batch.best_actions(keys[0], 3)).max() > 1e-6  # The net alone errs.


@pytest.mark.parametrize(
    ("variant", "count"),
    [
        ("finkel", 500_000),
        *((f"{name},pieces=3", 30_000) for name in ("blitz", "royalur-blitz", "masters", "aseb")),
    ],
)
def test_a_sample_of_each_presets_file(variant, count):
    solution = solved(variant)
    assert proofs.check_sample(solution, count, float)[:2] == (count, 0)
    keys = Batch(variant).sample(20_000, seed=1)
    assert losses(solution, keys, Batch(variant).best_actions(keys, 1)).max() > 1e-6


def test_every_way_of_asking_gives_the_same_move_and_needs_no_table(cache):
    states = decisions(ur.Variant(), 200, seed=1)
    moves = [ur.perfect_move(state) for state in states]
    agent, engine = pickle.loads(pickle.dumps(ur.agent("perfect"))), ur.Engine("Perfect", selective=True)
    assert [ur.best_move(state, 1, evaluator="perfect") for state in states] == moves
    assert [engine.best_move(state, seconds=1e-9) for state in states] == list(map(agent, states)) == moves
    assert [agent.player(state.variant).move(state) for state in states] == moves
    assert [ur.perfect_move(state.without_roll(), state.roll) for state in states] == moves
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ur.perfect_move, states * 10)) == moves * 10
    assert ur.perfect_move(ur.State(roll=0)) is ur.PASS and not cache.exists()


def test_it_loads_neither_numpy_nor_the_solver():
    script = (
        "import sys, ur; ur.perfect_move(ur.State(light=[2], roll=1)); print({'numpy', 'ur.solver'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_other_rules_need_their_table(cache):
    state = ur.State("finkel,pieces=2,dice=d4", light=[3], dark=[5], roll=2)
    with pytest.raises(ur.NotSolvedError, match="ur solve"):
        ur.perfect_move(state)
    assert ur.solve(state.variant).best_move(state) is ur.perfect_move(state)


@pytest.mark.parametrize("given", [ur.State(), "finkel 2/5 light 1", None])
def test_it_needs_a_state_with_its_roll(given):
    with pytest.raises(ur.UrError):
        ur.perfect_move(given)


def test_the_files_are_small():
    sizes = {preset.name: Path(corrections.shipped_path(preset)).stat().st_size for preset in ur.Variant.presets()}
    assert sizes["finkel"] <= 3_300_000 and sum(sizes.values()) <= 20_000_000


def test_the_command_remakes_the_shipped_file_and_checks_it(tmp_path):
    made = CliRunner().invoke(main, ["prove", "--perfect", "quick", "-o", str(tmp_path / "a.urfix")])
    assert made.exit_code == 0 and (tmp_path / "a.urfix").read_bytes() == QUICK_FILE.read_bytes()
    checked = CliRunner().invoke(main, ["prove", "--perfect", "quick", "--check", "--decisions", "25000"]).stdout
    assert "0 mistakes in 843,810 decisions" in checked and "0 mistakes in 25,000 decisions" in checked


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "give either"),
        ("a.urnet --perfect quick", "give either"),
        ("a.urnet --check", "give either"),
        ("--perfect quick --check -o a.urfix", "takes no --output"),
        ("--perfect finkel,pieces=2", "is no preset"),
    ],
)
def test_the_command_refuses(arguments, message):
    result = CliRunner().invoke(main, ["prove", *arguments.split()])
    assert result.exit_code and message in result.stderr


def test_any_flipped_bit_fails_the_checksum(shipped_instead):
    data = QUICK_FILE.read_bytes()
    for at in [*range(100), *range(100, len(data), 37)]:
        shipped_instead(data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :])
        with pytest.raises(ur.UrError, match="damaged|not a file of corrections|format version"):
            ur.perfect_move(ur.State(QUICK, roll=1))


@pytest.mark.parametrize("at", [-500, -1800], ids=["verdicts", "filter"])
def test_a_flipped_bit_under_a_good_checksum_fails_the_check(shipped_instead, at):
    rest = bytearray(QUICK_FILE.read_bytes().partition(b"\n")[2])
    rest[at] ^= 1
    shipped_instead(sealed(rest))
    result = CliRunner().invoke(main, ["prove", "--perfect", "quick", "--check", "--decisions", "100000"])
    assert result.exit_code and "not perfect" in result.stderr and " 0 mistakes" not in result.stdout


def test_a_body_that_compiled_code_could_not_trust_is_refused(shipped_instead):
    _, owner, _ = QUICK_FILE.read_bytes().split(b"\n", 2)
    ribbon, plan = bytes(32), [(0.1, 3)]
    bodies = [corrections.body_of(bad, b"", ribbon, ribbon) for bad in ([(0.1, 1)], [(0.1, 99)], [(0.1, 3)] * 4)]
    bodies += [corrections.body_of(plan, b"", ribbon, b"x"), corrections.body_of(plan, b"", ribbon, ribbon)[:-1]]
    for body in bodies:
        shipped_instead(sealed(owner + b"\n" + body))
        with pytest.raises(ur.UrError, match="damaged"):
            ur.perfect_move(ur.State(QUICK, roll=1))


def test_a_file_belongs_to_the_weights_and_not_to_their_margins(monkeypatch):
    bare = nets.with_margins(nets.shipped(QUICK), {})
    monkeypatch.setattr(nets, "shipped", lambda preset: bare)
    assert corrections.load(QUICK_FILE, QUICK)
    _, header, _, (heads, low, high) = nets._parsed(bare._data)
    bare = nets.assembled(header, heads, bytes([low[0] ^ 2]) + low[1:], high)
    with pytest.raises(ur.UrError, match="corrects another net"):
        corrections.load(QUICK_FILE, QUICK)


def test_a_ribbon_takes_little_more_than_a_bit_an_equation():
    equations = np.random.default_rng(1).integers(0, 2**64, 100_000, np.uint64)
    assert 100_000 < 8 * len(ribbon_for(equations)) < 104_000
    with pytest.raises(ArithmeticError):
        ribbon_for(np.array([2**40, 2**40 + 1], np.uint64))


def test_nothing_calls_its_move_a_mistake(cache):
    table, batch = ur.solve(QUICK), Batch(QUICK)
    keys = batch.sample(200_000, seed=1)
    rounded_wrongly = keys[losses(table, keys, batch.best_actions(keys, evaluator="perfect")) > 0]
    states = [ur.State.from_key(key, QUICK) for key in rounded_wrongly]
    assert len(states) >= 3
    assert ur.match("perfect", "perfect", QUICK, games=10, start=states, solution=table).loss == (0, 0)
    assert ur.regret("perfect", QUICK, decisions=200_000, positions="random").best_rate == 1
    for state in states:
        game = ur.Game(start=state)
        move = game.play(ur.perfect_move(state)).move
        assert ur.review(game).plies[0].best == ur.explain(state).best == move and ur.explain(state, move).loss == 0
        assert ur.review(game, evaluator=table).plies[0].loss > 0
