import statistics

import numpy as np
import pytest
from click.testing import CliRunner
from reference import exact_chances

import ur
from ur.cli import main
from ur.learning import Batch
from ur.support import cpu
from ur.training import fit_classic
from ur.training._examples import Examples

SMALL = "finkel,pieces=2"
EXAMPLE = np.dtype([("position", "u8"), ("chance", "f4"), ("sign", "i2"), ("moves", "i2")])


def loss(evaluator, variant):
    return ur.regret(ur.agent(evaluator=evaluator, depth=1), variant, decisions=3000).loss


def test_examples_are_decisions_with_their_exact_values():
    solution, truth = ur.solve(SMALL), exact_chances(SMALL)
    for decision in Examples(solution.compiled_for(solution.variant), 1, for_net=False).take():
        assert [chance for _, chance, _ in decision] == pytest.approx([truth[s] for s, _, _ in decision], abs=2e-5)
        leads = [sign * (chance - 0.5) for _, chance, sign in decision]
        assert len(leads) > 1 and leads[0] == max(leads)


@pytest.mark.parametrize("variant", ["quick", "masters,pieces=2", "finkel,path=murray,pieces=2"])
def test_a_batch_holds_whole_runs_of_real_positions(variant):
    solution = ur.solve(variant)
    examples = Examples(solution.compiled_for(solution.variant), 1, for_net=True)
    examples.revisit(np.frombuffer(examples.batch(500), EXAMPLE)["position"].tolist())
    batch = np.frombuffer(examples.batch(50_000), EXAMPLE)
    keys = (batch["position"] & 0xFFFFFFFF) >> 1 | batch["position"] >> 33 << 30
    assert Batch(variant).evaluate(keys, evaluator=solution).astype(np.float32).tolist() == batch["chance"].tolist()
    assert (Batch(variant).winners(keys) < 0).all()
    leads, moves, at = (batch["sign"] * (batch["chance"] - 0.5)).tolist(), batch["moves"].tolist(), 0
    while at < len(moves):
        run = slice(at, at := at + moves[at])
        assert moves[run] == [run.stop - run.start] * len(leads[run]) and leads[run][0] > max(leads[run]) - 1e-7
    assert at == len(moves) and max(moves) > 1


def test_a_misjudged_position_comes_back():
    solution, rare = ur.solve("quick"), 0b101010 | 0b110 << 44  # 1,3,5 against 13,14
    examples = Examples(solution.compiled_for(solution.variant), 1, for_net=True)
    before = np.frombuffer(examples.batch(20_000), EXAMPLE)["position"] == rare
    examples.revisit([rare])
    after = np.frombuffer(examples.batch(20_000), EXAMPLE)["position"] == rare
    assert before.sum() < 5 and after.sum() > 100


@pytest.mark.parametrize("variant", [SMALL, "masters,pieces=2", "finkel,path=murray,pieces=2"])
def test_a_short_training_beats_classic(variant):
    done = []
    net = ur.train(variant, decisions=400_000, progress=done.append)
    assert loss(net, variant) < loss("classic", variant) / 4
    assert done == sorted(done) and done[-1] == 1


def test_a_seed_fixes_the_weights_and_every_kernel_learns_the_true_values(monkeypatch):
    truth, first = exact_chances(SMALL), ur.train(SMALL, seed=3, decisions=400_000)
    for kernel in cpu.available():
        monkeypatch.setenv("UR_KERNEL", kernel)
        net = ur.train(SMALL, seed=3, decisions=400_000)
        errors = [abs(ur.win_chance(state, 0, evaluator=net) - chance) for state, chance in truth.items()]
        assert statistics.mean(errors) < 0.01
        assert net == first
    state = ur.State(SMALL, light=[3, 6], roll=1)
    assert ur.analyse(state, evaluator=first) != ur.analyse(state, evaluator=ur.train(SMALL, decisions=400_000))


def test_fitting_classic_to_other_rules_improves_it():
    variant = "masters,pieces=3"
    assert loss(fit_classic(variant, decisions=3000), variant) < loss("classic", variant)


def test_the_command_saves_a_net_that_other_commands_use(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "it loses" in CliRunner().invoke(main, ["train", SMALL, "--decisions", "20000"]).output
    (path,) = tmp_path.iterdir()
    chance = ur.win_chance(ur.State(SMALL, roll=2), evaluator=ur.Net.load(path))
    advice = CliRunner().invoke(main, ["best", "-v", SMALL, "-r", "2", "-e", path.name]).output
    assert f"{chance:.2%}" in advice and path.name in advice
    assert CliRunner().invoke(main, ["match", f"{path.name}:1", "random", "-v", SMALL]).exit_code == 0


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train finkel,pieces=1", "nothing to learn"),
        ("train quick --decisions 0", "decisions must be"),
        ("train quick -o nowhere/a.urnet", "no such folder"),
        ("train quick -o a.txt", ".urnet"),
        ("best -e missing.urnet", "missing.urnet"),
    ],
)
def test_bad_input_is_refused_before_the_wait(line, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, line.split())
    assert result.exit_code == 1 and cause in result.output
    assert not list(tmp_path.iterdir())


def test_keeping_a_net_loses_no_earlier_one(monkeypatch, tmp_path):
    monkeypatch.setenv("UR_DATA_DIR", str(tmp_path))
    variant, line = "finkel,pieces=2,dice=d4", "train finkel,pieces=2,dice=d4 --keep --no-margins --decisions"
    nets = [ur.train(variant, decisions=decisions, margins=False) for decisions in (9000, 5000, 1)]
    said = [CliRunner().invoke(main, f"{line} {decisions}").stderr for decisions in (9000, 9000, 5000, 1)]
    assert ["replaces" in text for text in said] == [False, False, True, True] and f"{variant}.2.urnet" in said[3]
    assert [ur.Net.load(tmp_path / "nets" / f"{variant}{number}.urnet") for number in (".1", ".2", "")] == nets


def test_self_play_needs_no_solution_and_beats_classic(cache):
    net = ur.train(SMALL, solution=False, decisions=3_000_000)
    assert not cache.exists()
    assert loss(net, SMALL) < loss("classic", SMALL) / 3


def test_rules_too_large_to_solve_are_learned_by_self_play_and_can_be_kept(cache, monkeypatch, tmp_path):
    monkeypatch.setenv("UR_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    variant = ur.Variant(path="skiriuk", dice="d6")
    result = CliRunner().invoke(main, f"train {variant} --decisions 500000 --keep")
    assert "no proven margins" in result.stderr
    assert "It serves as net" in result.stdout and not cache.exists() and not list(tmp_path.glob("*.urnet"))
    state, again = (
        ur.State(variant, light=[3, 9], dark=[6], roll=3),
        ur.train(variant, decisions=500_000, margins=False),
    )
    assert ur.analyse(state, 2, evaluator="net") == ur.analyse(state, 2, evaluator=again) != ur.analyse(state, 2)
