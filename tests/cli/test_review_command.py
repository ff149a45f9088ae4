import json

import pytest
from click.testing import CliRunner
from played import random_game

import ur
from ur.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random_game("quick", light="Ann").save("a.ur")
    random_game("quick", seed=2, dark="Bo").save("b.json")
    (tmp_path / "bad.ur").write_text("ur record 1\nvariant: quick\n2 0-3\n")
    return lambda *words, **options: CliRunner().invoke(main, ["review", *words], catch_exceptions=False, **options)


def test_the_table_has_every_ply_unless_it_is_brief(run):
    found = ur.review(ur.Game.load("a.ur"))
    assert run("a.ur").stdout == f"{found}\n"
    assert "perfect play (exact)" in str(found)
    assert str(found).count("\n") - run("a.ur", "--brief").stdout.count("\n") == len(found.plies) + 1


def test_a_bad_file_is_reported_and_the_rest_go_on(run):
    result = run("a.ur", "bad.ur", "missing.ur", ".", "b.json", "--json")
    games = [json.loads(line) for line in result.stdout.splitlines()]
    assert games == [{"file": name, **ur.review(ur.Game.load(name)).as_dict()} for name in ("a.ur", "b.json")]
    assert "Error: bad.ur: line 3: 0-3 is illegal" in result.stderr
    assert "Error: missing.ur: No such file" in result.stderr
    assert (result.exit_code, result.stderr.count("Error")) == (1, 3)


def test_the_first_review_shows_its_solve_and_keeps_the_json_clean(run, tmp_path):
    result = run("a.ur", "--json", env={"UR_CACHE_DIR": str(tmp_path / "cache")})
    assert "Solving quick" in result.stderr
    assert json.loads(result.stdout)["evaluator"] == "perfect"


def test_a_search_is_named_and_standard_input_is_read(run):
    result = run("-", "-e", "classic", "-d", "2", "-v", "blitz", input="1. A@A2 / C@C3".encode("utf-16"))
    assert "2 plies of blitz" in result.stdout
    assert "classic at depth 2" in result.stdout


def test_one_page_holds_every_game(run, tmp_path):
    assert run("a.ur", "b.json", "--html", "out.html").exit_code == 0
    page = (tmp_path / "out.html").read_text("utf-8")
    assert (page.count("<article"), page.count("<html"), page.count('href="#game2"')) == (2, 1, 1)


def test_many_games_lead_to_their_habits(run):
    assert "these 2 games by kind of mistake: ur habits" in run("a.ur", "bad.ur", "b.json").stdout.splitlines()[-1]


def test_the_page_never_replaces_a_record(run):
    result = run("--html", "a.ur", "b.json")
    assert (result.exit_code, ur.Game.load("a.ur").name("light")) == (1, "Ann")
    assert "would overwrite a.ur" in result.stderr


def test_one_ply_is_singular(tmp_path):
    record, page = tmp_path / "one.ur", tmp_path / "one.html"
    record.write_text("ur record 1\nvariant: quick\n2 0-2\n")
    assert "after 1 ply of quick" in CliRunner().invoke(main, ["review", str(record)]).output
    CliRunner().invoke(main, ["review", str(record), "--html", str(page)])
    assert "after 1 ply of quick" in page.read_text(encoding="utf-8")
