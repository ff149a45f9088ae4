import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from played import random_game, scripted

import ur
from ur.cli import main

GAMES = [random_game("quick", 1, light="Ann", dark="Bo"), random_game("quick", 2, light="Cy", dark="Ann")]


@pytest.fixture(autouse=True)
def records(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for game, name in zip(GAMES, ("a.ur", "b.json"), strict=True):
        game.save(name)
    Path("bad.ur").write_text("nonsense")


def run(line, status=0, typed=""):
    result = CliRunner().invoke(main, line.split(), input=typed, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def test_habits_go_on_past_a_bad_file():
    report = ur.habits(GAMES, "Ann")
    assert run("habits a.ur b.json").stdout == f"{report}\n"
    result = run("habits a.ur bad.ur missing.ur b.json --player ann --json --html out.html", 1)
    assert json.loads(result.stdout) == report.as_dict()
    assert Path("out.html").read_text("utf-8") == report.html()
    assert "Error: bad.ur: this is not" in result.stderr and "Error: missing.ur: No such file" in result.stderr
    assert "Left out: 2 files that could not be read." in result.stderr
    for command in ("habits --json", "puzzles --json --from"):
        assert "Left out: 1 game that Bo did not play in." in run(f"{command} a.ur b.json -p bo").stderr


def test_any_move_near_the_best_solves_your_own_mistake():
    scripted("finkel 2,3,8/2,4,7,9 light", (1, "8-9")).save("c.ur")
    for move, score in ("0-1", 1), ("3-4", 1), ("8-9", 0):
        assert f"You solved {score} of 1." in run("puzzles --from c.ur -p light", typed=move).stdout


def test_puzzles_are_asked_graded_and_explained():
    first, second, third, _ = ur.puzzles("quick", 4, seed=3)
    wrong = ur.analyse(second.state)[-1].move
    typed = f"99\nhint\n\n {first.best} \r\n{wrong.src}\nSHOW\n"
    said = " ".join(run("puzzles -v quick -n 4 --seed 3", typed=typed).stdout.split())
    assert "no square 99" in said and f"The theme is: {first.theme}." in said
    assert f"Right! The best move is {first.best}" in said and f"No. The best move is {second.best}" in said
    assert second.grade(wrong).text in said and third.grade(third.best).text in said
    assert said.endswith("You solved 1 of 3.")


def test_puzzles_as_json_are_new_or_your_own():
    def printed(line, status=0):
        return list(map(json.loads, run(f"puzzles --json -n 2 {line}", status).stdout.splitlines()))

    new = ur.puzzles(count=2, seed=5, theme="extra roll", difficulty=2)
    assert printed("--seed 5 --theme extra-roll --difficulty 2") == [puzzle.as_dict() for puzzle in new]
    own = ur.habits(GAMES, "Ann").puzzles[:2]
    assert printed("--from a.ur bad.ur b.json --player Ann", 1) == [puzzle.as_dict() for puzzle in own]


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("habits a.ur b.json --player Di", 1, "Ann (2), Bo (1), Cy (1)"),
        ("habits bad.ur", 1, "bad.ur: this is not a game record"),
        ("habits b.json --html a.ur", 1, "would overwrite a.ur"),
        ("puzzles a.ur", 2, "after --from"),
        ("puzzles --theme fork", 1, "choose from capture"),
        ("puzzles --from a.ur --seed 1", 2, "--seed is for new puzzles"),
        ("puzzles --from a.ur -p Ann --theme deeper --difficulty 1", 1, "no mistake of that kind"),
        ("openings --plies 9", 2, "--plies"),
        ("strategy --games 1", 1, "games must be from 20"),
    ],
)
def test_bad_input_is_a_message_and_a_failure(line, status, cause):
    assert cause in run(line, status).stderr
