import json
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from exact_reference import chain_from
from match_bots import race

import ur
from ur.cli import main
from ur.exact.layers import Layers
from ur.exact.visits import perfect_visits
from ur.measure import _depth_sample, depths
from ur.support import cpu, memory

TWO = "finkel,pieces=2"


@pytest.fixture(autouse=True)
def few_searches_to_time(monkeypatch):
    monkeypatch.setattr(_depth_sample, "POOL", 300)


@pytest.mark.parametrize("agent", ["classic:1", "classic:4", "random", "greedy"])
def test_exact_losses_agree_with_plain_iteration(agent):
    chain, solution = chain_from(ur.State(TWO)), ur.solve(TWO, precision="double")
    perfect = chain.shares(solution.best_move, solution.best_move)
    judged = chain.shares(*[agent if agent == "random" else ur.agent(agent)] * 2)
    by_row = (
        np.add.reduceat(judged * amounts, chain.firsts)[chain.row] for amounts in (chain.losses, chain.losses > 1e-9)
    )
    loss, mistakes = (chain.mean(perfect, amounts)[0] / chain.mean(perfect, chain.choice)[0] for amounts in by_row)
    found = [ur.regret(agent, TWO, exact=True, solution=solution)]
    assert found[0].interval == (found[0].loss, found[0].loss)
    if ":" in agent:
        found += ur.compare_depths(TWO, [int(agent[-1])], evaluators=["classic"], games=0, solution=solution)
    for one in found:
        assert (one.method, one.loss) == ("exact", pytest.approx(loss, rel=1e-4))
        assert one.best_rate == pytest.approx(1 - mistakes, abs=1e-4)


@pytest.mark.parametrize("kernel", cpu.available())
@pytest.mark.parametrize(
    ("variant", "evaluator"),
    [
        ("quick", "net"),
        ("blitz,pieces=2", "classic"),
        ("masters,pieces=2", "classic"),
        (f"{TWO},path=skiriuk", "classic"),
    ],
)
def test_a_row_describes_the_moves_that_real_searches_make(variant, evaluator, kernel, monkeypatch):
    monkeypatch.setenv("UR_KERNEL", kernel)
    solution = ur.solve(variant)
    for row in ur.compare_depths(variant, [1, 2, 3], evaluators=[evaluator], games=100, seed=1):
        name, state = f"{evaluator}:{row.depth}", ur.State.parse(row.worst_position)
        values = dict(solution.analyse(state))
        assert max(values.values()) - values[ur.agent(name)(state)] == pytest.approx(row.worst_loss, rel=1e-6)
        assert row.loss_interval == (row.loss, row.loss)
        assert row.loss == pytest.approx(ur.regret(name, variant, exact=True).loss, rel=1e-5)
        if row.depth > 1:
            match = ur.match(name, f"{evaluator}:1", variant, games=100, seed=1)
            assert (row.games, row.win_rate, row.adjusted_win_rate) == (100, match.win_rate, match.adjusted_win_rate)


@pytest.mark.parametrize("scale", [1e-6, 5], ids=["tiny logits", "huge logits"])
def test_depth_1_ties_the_moves_whose_logits_round_to_one_chance(scale):
    evaluator = ur.Classic(progress=scale / 5, middle=scale, entered=0, home=0, tempo=0, attack=scale / 9, danger=0)
    (row,) = ur.compare_depths("quick", [1], evaluators=[evaluator])
    assert row.loss == pytest.approx(ur.regret(ur.agent(evaluator=evaluator, depth=1), "quick", exact=True).loss, 1e-5)


def test_exact_regret_takes_functions_and_random_positions():
    def first(state):
        return state.legal_moves()[0]

    exact, sampled = (ur.regret(first, TWO, positions="random", exact=exact) for exact in (True, False))
    assert sampled.interval.low < exact.loss < sampled.interval.high
    assert exact.loss == pytest.approx(ur.regret("first", TWO, positions="random", exact=True).loss, rel=1e-5)
    assert (
        ur.regret("perfect", TWO, positions="random", exact=True).loss
        == ur.regret("perfect", TWO, exact=True).loss
        == 0
    )


def test_the_method_is_chosen_row_by_row(monkeypatch):
    def methods(**options):
        rows = ur.compare_depths(TWO, [1], **{"evaluators": ["classic", race], **options})
        return [row.method for row in rows]

    assert methods() == ["exact", "exact"]
    assert (
        methods(decisions=9)
        == methods(seconds=0.01)
        == methods(exact=False)
        == methods(solution=False)
        == ["sampled"] * 2
    )
    assert methods(evaluators=[ur.Classic(middle=1)], decisions=9, exact=True) == ["exact"]
    monkeypatch.setattr(depths, "_PATIENCE", 1e-6)
    assert (methods(), methods(exact=True)) == (["exact", "sampled"], ["exact", "exact"])
    with pytest.raises(ur.UrError, match="without a solution"):
        methods(evaluators=["classic"], exact=True, solution=False)
    monkeypatch.setattr(memory, "available", lambda: 1000)
    assert methods() == ["sampled"] * 2
    with pytest.raises(ur.UrError, match="of memory"):
        methods(evaluators=["classic"], exact=True)


def test_a_depth_too_slow_to_time_says_so_and_still_has_its_loss():
    lines = (
        CliRunner().invoke(main, "depths -v quick -e net -d 32 --games 0 --exact --seconds 0.001").stdout.splitlines()
    )
    assert lines[1].split()[:4] == ["net", "32", "too", "slow"] and "exact" in lines[1]


def test_ctrl_c_prints_and_saves_the_finished_rows(monkeypatch, tmp_path):
    def with_match(self, row, *arguments):
        if row.depth == 3:
            raise KeyboardInterrupt
        return row

    monkeypatch.setattr(_depth_sample.DepthSampler, "with_match", with_match)
    result = CliRunner().invoke(main, ["depths", "-v", TWO, "-o", str(tmp_path / "rows.csv")])
    assert result.exit_code == 130 and "Partial: stopped after 2 of" in result.stdout
    assert [line.split(",")[-1] for line in (tmp_path / "rows.csv").read_text().splitlines()] == [
        "partial",
        "True",
        "True",
    ]


def test_the_file_is_written_although_the_reader_has_gone(tmp_path):
    command = [sys.executable, "-m", "ur", "depths", "-v", TWO, "-d", "1-3", "--games", "0", "-o", tmp_path / "d.json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert b"Traceback" not in process.stderr.read()
    saved = json.loads((tmp_path / "d.json").read_text())
    assert (len(saved["rows"]), saved["partial"]) == (6, False)


def test_a_slow_function_is_sampled_with_a_note_and_its_small_samples_are_marked(monkeypatch):
    monkeypatch.setattr(depths, "_PATIENCE", 1e-6)
    result = CliRunner().invoke(main, f"depths -v {TWO} -d 1 -e match_bots:race")
    assert "to value every position" in result.stderr
    assert "sampled?" in result.stdout and "too few to rank depths" in result.stdout


def test_the_visits_of_perfect_play_add_up_to_its_plies():
    for variant in "quick", "blitz,pieces=2,dice=d6", f"{TWO},path=murray":
        solved, plies = ur.solve(variant).compiled_for(ur.Variant.named(variant)), ur.forecast(variant=variant).plies
        for colours in 1, 2:
            layers = Layers(ur.State(variant), 2)
            tables = perfect_visits(layers, solved, colours, lambda done: None)
            total = sum(table[: layers.ranker.slots].sum(dtype=float) for table in tables)
            assert total == pytest.approx(plies, rel=1e-5)


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_the_time_for_timing_may_be_longer_than_any_clock_holds():
    (row,) = ur.compare_depths(TWO, [1], evaluators=["classic"], exact=True, seconds=1e300)
    assert row.decisions == _depth_sample.POOL
