import json
import re

import pytest
from click.testing import CliRunner

import ur
from ur.cli import main

STATE = ur.State(light=[2, 8], dark=[5], light_home=1, roll=3)


def run(line):
    return CliRunner().invoke(main, line.split())


@pytest.mark.parametrize(
    "position",
    [
        STATE.notation(),
        "--me 2,8 --them 5 --my-home 1 --roll 3",
        "--me 2 --me 8 --them 5 --my-home 1 --roll 3",
        "2,8+1/5 light3",
        "--me a3,B4 --them B1 --my-home 1 -r 3",
        f"{STATE.without_roll().notation()} --roll 3",
    ],
)
@pytest.mark.parametrize("command", ["best", "analyse"])
def test_every_way_of_giving_a_position_gets_the_engines_answer(command, position):
    answer = json.loads(run(f"{command} {position} --depth 3 --json").output)
    assert (answer["position"], answer["best"]) == (STATE.notation(), str(ur.best_move(STATE, 3)))
    assert [(move["move"], move["win_chance"]) for move in answer["moves"]] == [
        (str(move), chance) for move, chance in ur.analyse(STATE, 3)
    ]


def test_without_a_roll_every_roll_is_answered():
    answer = json.loads(run("best --me 2,8 --them 5 --my-home 1 --json").output)
    assert [roll["roll"] for roll in answer["rolls"]] == [0, 1, 2, 3, 4]
    assert answer["win_chance"] == pytest.approx(ur.win_chance(STATE.without_roll()), abs=1e-6)
    assert [roll["roll"] for roll in json.loads(run("best -v masters --json").output)["rolls"]] == [1, 2, 3, 4]


def test_moves_are_ranked_in_words_under_the_board():
    output = run(f"best {STATE.notation()}").output
    ranked = [line for line in output.splitlines() if " wins " in line]
    assert ["captures" in line for line in ranked] == [move.capture for move, _ in ur.analyse(STATE)]
    assert ranked[0].endswith("best") and ranked[1].endswith("points worse")
    assert f"{ur.win_chance(STATE):.2%}" in output
    assert "7 (38%)" in run("analyse --me 6 --them 5 --roll 1").output


def test_why_gives_the_reason_by_the_same_method_as_the_ranking(cache):
    state = ur.State.parse("finkel,pieces=2 3/5 light 2")
    why = ur.explain(state, evaluator="net")
    assert why.text in " ".join(run(f"best --why {state.notation()}").output.split())
    for _ in range(2):  # A cached table changes nothing.
        answer = json.loads(run(f"best --why --json {state.notation()}").output)
        assert answer.pop("why") == why.as_dict()
        assert answer == json.loads(run(f"best --json {state.notation()}").output)
        ur.solve(state.variant)


def test_a_users_evaluator_by_its_import_path(tmp_path, monkeypatch):
    (tmp_path / "shrug.py").write_text("def judge(state):\n    return 0.5\ndef fail(state):\n    return {}[1]\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert json.loads(run("best -r 1 -d 2 -e shrug:judge --json").output)["win_chance"] == 0.5
    assert re.search(r"shrug:fail failed on 'finkel .*shrug.py, line 4\): KeyError", run("best -e shrug:fail").output)


@pytest.mark.parametrize("name", ["two.urt", "two.rgu"])
def test_a_tables_file_is_an_evaluator(name, tmp_path):
    solution = ur.solve("finkel,pieces=2")
    solution.save(tmp_path / name)
    answer = json.loads(run(f"best -v finkel,pieces=2 -r 2 --json -e {tmp_path / name}").output)
    assert answer["win_chance"] == pytest.approx(solution.win_chance(ur.State(solution.variant, roll=2)), abs=2e-5)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("best --me 2,2", "two"),
        ("best --me 6 --them 6", "two pieces are on tile B2"),
        ("best --me 40", "40"),
        ("best --roll 5", "impossible"),
        ("best -v masters --roll 0", "impossible"),
        ("best -v murray", "finkel,path=murray"),
        ("best --me 2 8", "commas"),
        ("best -v chess", "finkel, quick"),
        ("best --my-home 7", "game is over"),
        ("best --depth 0", "depth"),
        ("best --why --selective", "win chances"),
        ("best nonsense here", "nonsense"),
        ("best 2/5 light 3 --me 4", "not both"),
        ("best 2/5 light 3 --roll 2", "--roll is 2"),
        ("analyse -e nowhere:judge", "cannot import"),
    ],
)
def test_bad_input_is_a_message_and_a_failure(line, cause):
    result = run(line)
    assert result.exit_code != 0
    assert isinstance(result.exception, SystemExit)
    assert cause in result.output


@pytest.mark.parametrize("name", ["perfect", "Perfect"])
def test_the_perfect_move_needs_no_table_but_its_chances_do(cache, name):
    state = ur.State.parse("masters 2,6,9/3,7 light")
    answers = json.loads(run(f"best -e {name} --json {state.notation()}").output)["rolls"]
    assert answers == [{"roll": roll, "best": str(ur.perfect_move(state, roll))} for roll in (1, 2, 3, 4)]
    assert "chances need the solution: run `ur solve masters`" in run(f"best -e {name} {state.notation()} 2").output
    for command in "best --why", "analyse":
        assert "not solved yet" in run(f"{command} -e {name} {state.notation()} 2").output
    assert not list(cache.glob("*.urt"))


def test_a_cached_table_does_not_displace_the_perfect_move(cache):
    state, solution = ur.State.parse("quick 2,5,6/8,11,13 light 2"), ur.solve("quick")
    best = str(ur.perfect_move(state))
    assert str(ur.analyse(state, evaluator=solution)[0].move) != best
    for command in "best -e perfect", "best --why -e perfect", "analyse -e perfect":
        assert json.loads(run(f"{command} --json {state.notation()}").output)["best"] == best
    assert json.loads(run(f"analyse --depths 5 --json {state.notation()}").output)["depths"][-1]["best"] == best
    assert str(ur.explain(state, evaluator="Perfect").best) == best
