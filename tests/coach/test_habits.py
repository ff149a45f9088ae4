import html
import json
import re
import subprocess
import sys

import pytest
from played import random_game, scripted

import ur

GAMES = [
    random_game("quick", 1, light="Ann", dark="Bo"),
    random_game("quick", 2, light="Cy", dark="Ann"),
    random_game("blitz,pieces=2", 3, plies=30, light="Ann", dark="Bo"),
]
SIDES = [ur.LIGHT, ur.DARK, ur.LIGHT]


def test_the_figures_are_those_of_the_reviews_and_add_up():
    report, reviews = ur.habits([*GAMES, random_game("quick")], "ANN"), list(map(ur.review, GAMES))
    mine, theirs = (
        [review.sides[side] for review, side in zip(reviews, sides, strict=True)]
        for sides in (SIDES, [side.other for side in SIDES])
    )
    assert (report.player, report.games, report.method) == ("Ann", 3, "perfect play (exact)")
    assert report.wins == sum(game.winner is side for game, side in zip(GAMES, SIDES, strict=True))
    assert report.decisions == sum(side.decisions for side in mine)
    assert report.total_loss == pytest.approx(sum(side.total_loss for side in mine))
    assert report.luck == pytest.approx(sum(side.luck for side in mine) - sum(side.luck for side in theirs), abs=1e-5)
    assert report.trend == pytest.approx([side.accuracy for side in mine])
    plies = [ply for review, side in zip(reviews, SIDES, strict=True) for ply in review.plies if ply.side is side]
    for row in report.rows():
        alike = [ply for ply in plies if ply.theme == row["theme"]]
        assert row["loss"] == pytest.approx(sum(ply.loss for ply in alike))
        assert row["mistakes"] == sum(bool(ply.verdict) for ply in alike)
    data = json.loads(json.dumps(report.as_dict(), allow_nan=False))
    for part in ("themes", "phases", "by_game"):
        assert sum(row["loss"] for row in data[part]) == pytest.approx(report.total_loss)
    assert report.examples[0].loss == max(ply.loss for ply in plies)
    assert ur.habits(reviews, SIDES).as_dict() == ur.habits(GAMES).as_dict() == data | {"left_out": {}}


def test_the_puzzles_are_the_players_own_mistakes():
    missed = {ply.state: ply.move for ply in ur.review(GAMES[0]).mistakes if ply.side is ur.DARK}
    puzzles = ur.habits([GAMES[0]] * 2, "Bo").puzzles
    assert 0 < len(puzzles) == len(set(puzzles))
    assert all(puzzle.grade(missed[puzzle.state]).loss for puzzle in puzzles)
    costliest = sorted(ur.review(GAMES[0]).mistakes, key=lambda ply: -ply.loss)
    assert [puzzle.state for puzzle in puzzles] == [ply.state for ply in costliest if ply.side is ur.DARK]


def test_a_blunder_with_two_good_answers_is_a_puzzle():
    (puzzle,) = ur.habits([scripted("finkel 2,3,8/2,4,7,9 light", (1, "8-9"))], ur.LIGHT).puzzles
    assert puzzle.margin < 0.01 and puzzle.grade("8-9").loss > 0.05
    assert set(puzzle.as_dict()["answers"]) == {"0-1", "3-4"}


def test_every_spelling_is_one_name_and_no_game_is_dropped_in_silence():
    spellings = ["Zo\u00eb", "Zo\u00eb", "Zoe\u0308", " ZO\u00cb"]
    games = [random_game("quick", plies=4, light=name, dark=str(at)) for at, name in enumerate(spellings)]
    for player in (None, *spellings):
        assert repr(ur.habits(games, player)) == "<ur.habits of 'Zo\u00eb' in 4 games>"
    games += [random_game("quick", plies=4), *GAMES[:2]]
    assert (ur.habits(games, "light").games, ur.habits(games, "light").left_out) == (7, {})
    report = ur.habits(games, "zo\u00eb")
    assert (report.games, report.as_dict()["left_out"]) == (4, {"no names": 1, "other players": 2})
    for text in " ".join(str(report).split()), html.unescape(report.html()):
        assert "Left out: 1 game with no players' names. Left out: 2 games that Zo\u00eb did not play in." in text


def test_the_first_example_is_of_the_costliest_theme():
    often, once = scripted("quick 8/0 light", (1, "8-9")), scripted("finkel 10/12 light", (2, "0-2"))
    report = ur.habits([often] * 9 + [once], ur.LIGHT)
    assert [why.theme for why in report.examples] == ["capture", "middle rosette"]
    assert "costliest theme is middle rosette" in str(report)
    assert str(report).index("'quick 8/0") < str(report).index("'finkel 10/12")
    assert report.html().index("<b>Middle rosette") < report.html().index("<b>Capture")


@pytest.mark.parametrize(("position", "phase"), [("8/0", 0), ("8/0+1", 1), ("8,13+1/0", 2)])
def test_a_phase_is_a_third_of_the_leaders_race(position, phase):
    start = ur.State.parse(f"quick {position} light")
    phases = ur.habits([scripted(start, (1, "8-9"))], ur.LIGHT).as_dict()["phases"]
    assert [row["decisions"] for row in phases] == [at == phase for at in range(3)]


def test_a_trend_is_called_only_when_it_is_clear():
    bad, good = (scripted("quick 8/0 light", (1, move)) for move in ("8-9", "0-1"))
    runs = {"improving": [bad] * 6 + [good] * 6, "slipping": [good] * 6 + [bad] * 6, "no clear change": [bad, good] * 6}
    assert [ur.habits(games, ur.LIGHT).direction for games in runs.values()] == list(runs)
    assert ur.habits([bad, bad, good, good], ur.LIGHT).direction == "no clear change"


def test_it_fits_a_screen_and_names_stay_text():
    name = '<img src=x onerror="a">\x1b[2J' + "n" * 99
    report = ur.habits([random_game("aseb", seed, light=name, dark=str(seed)) for seed in range(6)], depth=1)
    lines = str(report).splitlines()
    assert len(lines) <= 45 and max(map(len, lines)) <= 79 and "\x1b" not in str(report)
    assert not re.search(r"<img|<script|<link|url\(", report.html() + report._repr_html_())
    assert report.html().count("<svg") == 6


def test_a_game_without_decisions():
    report = ur.habits([ur.Game()], "dark", depth=1)
    assert (report.accuracy, report.trend, report.total_loss, report.luck, report.puzzles) == (None, (), 0, 0, [])
    assert "0 won of 1 game (1 unfinished), " in str(report)
    assert "No move lost" in str(report) and "No move lost" in report.html()


@pytest.mark.parametrize(
    ("games", "player", "cause"),
    [
        (GAMES, "Di", r"no game has a player called 'Di'.* Ann \(3\), Bo \(2\), Cy \(1\)"),
        (GAMES[:1], None, "say which player.* Ann .* Bo "),
        (GAMES, [ur.LIGHT], "each of the 3 games"),
        (GAMES, 3, "unknown side"),
        ([], "Ann", "no games"),
        ("a.ur", "Ann", "Game.load"),
    ],
)
def test_bad_arguments_are_refused(games, player, cause):
    with pytest.raises(ur.UrError, match=cause):
        ur.habits(games, player)


def test_coaching_needs_neither_numpy_nor_scipy_and_starts_no_long_solve(cache):
    code = """
import sys; sys.modules.update(numpy=None, scipy=None)
import ur
(puzzle,) = ur.puzzles(count=1)
game = ur.Game(start=puzzle.state)
game.play(ur.analyse(puzzle.state)[-1].move)
report = ur.habits([game], puzzle.state.turn)
print(report, report.html(), report.puzzles[0], ur.explain(puzzle.state)._repr_html_())
"""
    result = subprocess.run([sys.executable, "-X", "utf8", "-c", code], capture_output=True, check=False)
    assert (result.returncode, result.stderr) == (0, b"")
    assert b"net at depth 3" in result.stdout and not cache.exists()


def test_a_side_may_be_text_unless_a_player_has_that_name():
    games = [random_game("aseb", seed, light="Ann", dark=name) for seed, name in enumerate(["Bo", "Light"])]
    assert ur.habits(games, "dark", depth=1).as_dict() == ur.habits(games, ur.DARK, depth=1).as_dict()
    assert repr(ur.habits(games, "light", depth=1)) == "<ur.habits of 'Light' in 1 game>"
