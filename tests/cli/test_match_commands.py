import csv
import json
import signal
import sys

import pytest
from click.testing import CliRunner

import ur
from ur.cli import main
from ur.matches.runner import MatchRunner

DEPTHS = "depths -v quick -d 1,2-3 -e classic --decisions 500 --games 20"


@pytest.fixture(autouse=True)
def solved_in_a_scratch_folder(tmp_path, monkeypatch):
    ur.solve("quick")
    monkeypatch.chdir(tmp_path)


def run(line, code=0):
    result = CliRunner().invoke(main, line, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def test_best_responses_nest():
    two = "finkel,pieces=2"
    expected = ur.match(ur.best_response(ur.best_response("last", two), two), "last", two, seed=1)
    found = json.loads(run(f"match best-response:Best-Response:last last -v {two} --seed 1 --json").stdout)
    assert (found["names"][0], found["plies"]) == ("best-response:best-response:last", expected.plies)


def test_a_game_against_a_best_response_is_played_and_resumed():
    for command in "play -v finkel,pieces=2 -l best-response:easy --seed 1", "play --resume":
        result = CliRunner().invoke(main, command, input="0\n0\nquit\n", catch_exceptions=False)
        assert result.exit_code == 0 and "Best-Response:Easy" in result.output


def test_match_prints_the_report():
    text = run("match normal match_bots:race:1 -v quick -n 100 --seed 1").stdout
    expected = ur.match(
        "normal", ur.agent(evaluator=sys.modules["match_bots"].race, depth=1), "quick", games=100, seed=1
    )
    assert text.startswith(f"normal {expected.wins}, match_bots:race:1 {expected.losses}, in 100 games of quick")
    assert all(words in text for words in ("luck-adjusted", "in Elo", "time a move", "loss, points"))
    assert "luck-adjusted" not in run("match normal easy -v quick -n 100 --no-loss").stdout
    assert "accepted H1" in run("match normal random -v quick --sprt 0 50 --seed 1").stdout


@pytest.mark.parametrize("file", ["table.urt", "table.RGU"])
def test_a_table_file_is_an_agent_without_a_depth(file):
    ur.solve("quick").save(file)
    report = json.loads(run(f"match {file} easy -v quick -n 20 --seed 1 --json").stdout)
    assert (report["names"], report["loss"][0]) == ([file, "easy"], 0)


def test_match_json_keeps_its_fields():
    report = json.loads(run("match last first -n 4 --seed 1 --no-loss --json").stdout, parse_constant=pytest.fail)
    assert all(seconds > 0 for seconds in report.pop("seconds_per_move"))
    added = {"light_wins": 2, "dark_wins": 2, "light_win_rate": 0.5, "lead_changes": None, "llr": None, "starts": []}
    added |= {name: report[name] for name in ("light_interval", "captures", "llr_bounds")}
    assert (report.pop("distinct_games"), report.pop("repeatable"), report.pop("caveats")) == (4, True, [])
    added |= {"turns": 560, "lead_changes_by": None, "self_play": False}
    assert report == added | {
        "version": 1,
        "names": ["last", "first"],
        "variant": "finkel",
        "seed": 1,
        "games": 4,
        "wins": 4,
        "losses": 0,
        "cut_short": 0,
        "plies": ur.match("last", "first", games=4, seed=1).plies,
        "win_rate": 1.0,
        "interval": [pytest.approx(0.3257, abs=1e-4), 1.0],
        "adjusted_win_rate": None,
        "adjusted_interval": None,
        "loss": [None, None],
        "loss_interval": [None, None],
        "verdict": None,
        "elo": None,
        "elo_interval": [pytest.approx(-126.4, abs=0.1), None],
    }


def test_a_failing_agent_shows_the_board_and_the_games_so_far():
    result = run("match match_bots:brittle easy -v quick --seed 1", code=1)
    assert "games of quick" in result.stdout
    assert "match_bots:brittle failed in game" in result.stderr
    assert "Quirk: out of ideas" in result.stderr
    assert "easy" in run("tournament easy random match_bots:brittle -v quick --seed 1", code=1).stdout.splitlines()[0]


def test_tournament_prints_the_standings():
    line = "tournament random normal easy -v quick -n 200 --seed 1"
    names = [row.split()[0] for row in run(line).stdout.splitlines()[3:6]]
    report = json.loads(run(f"{line} --json").stdout)
    assert names == [row["name"] for row in report["standings"]] == ["normal", "easy", "random"]
    assert (report["version"], len(report["matches"])) == (1, 3)


def test_depths_prints_a_table_and_writes_files(tmp_path):
    lines = run(f"{DEPTHS} -o rows.csv --plot loss.png").stdout.splitlines()
    assert lines[0].split()[:7] == ["evaluator", "depth", "time", "nodes", "table", "hits", "loss"]
    assert [line.split()[:2] for line in lines[1:4]] == [["classic", depth] for depth in "123"]
    assert (tmp_path / "loss.png").read_bytes().startswith(b"\x89PNG")
    text = (tmp_path / "rows.csv").read_text()
    assert text.splitlines()[0] == (
        "evaluator,depth,decisions,seconds,nodes,table_hits,loss,loss_low,loss_high,games,win_rate,win_rate_low,"
        "win_rate_high,adjusted_win_rate,adjusted_win_rate_low,adjusted_win_rate_high,variant,version,"
        "method,best_rate,worst_loss,worst_position,selective,partial"
    )
    report = json.loads(run(f"{DEPTHS} --json").stdout)
    assert (report["version"], report["variant"]) == (1, "quick")
    for line, row in zip(csv.DictReader(text.splitlines()), report["rows"], strict=True):
        assert [float(line[name]) for name in ("nodes", "loss_low", "loss_high")] == [
            row["nodes"],
            *row["loss_interval"],
        ]


def test_depths_of_a_large_unsolved_game_says_what_is_missing():
    result = run("depths -v masters -d 1-2 -e match_bots:race --decisions 10 --games 0")
    assert "ur solve masters" in result.stderr
    assert result.stdout.splitlines()[0].split() == [
        "evaluator",
        "depth",
        "time",
        "nodes",
        "table",
        "hits",
        "decisions",
    ]


def test_a_plot_without_matplotlib_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "royal-game-of-ur[plot]" in run("depths --plot loss.png", code=1).stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("match wizard easy", "unknown agent"),
        ("match easy easy -n 0", "games must be"),
        ("match perfect easy -v masters,dice=d4", "ur solve masters,dice=d4"),
        ("tournament easy", "from 2 to 100 agents"),
        ("depths -d 7-1", "written like"),
        ("depths -d 1-99", "a depth must be"),
        ("depths --json --csv", "not both"),
        ("depths --csv --json", "not both"),
        ("depths -o rows.xls", "choose from json, csv"),
        ("depths -o nowhere/rows.csv", "no such folder"),
        ("depths --plot loss.gif", "choose from png"),
        ("depths --plot loss.png --no-loss", "--no-loss"),
        ("depths --plot loss.png -v masters", "ur solve masters"),
    ],
)
def test_bad_input_gets_a_message_at_once(line, message):
    assert message in run(line, code=1).stderr


@pytest.fixture
def ctrl_c_in_match(monkeypatch):
    """Sends Ctrl-C while the match with this number adds up its first batch, which is one pair of games."""
    add = MatchRunner._add

    def arrange(number):
        begun = set()

        def interrupting(runner, *batch):
            begun.add(runner)
            if len(begun) == number:
                signal.raise_signal(signal.SIGINT)
            add(runner, *batch)

        monkeypatch.setattr(MatchRunner, "_add", interrupting)

    return arrange


def test_ctrl_c_prints_the_games_that_were_finished(ctrl_c_in_match):
    line = "match normal easy -v quick --seed 1"
    expected = ur.match("normal", "easy", "quick", games=2, seed=1).as_dict()
    ctrl_c_in_match(1)
    report = json.loads(run(f"{line} --json", code=130).stdout)
    assert report == expected | {"partial": True, "seconds_per_move": report["seconds_per_move"]}
    ctrl_c_in_match(1)
    heading, _, score, *_ = run(line, code=130).stdout.splitlines()
    assert heading.startswith("Partial results") and "in 2 games" in score


def test_ctrl_c_in_a_tournament_prints_its_matches_so_far(ctrl_c_in_match):
    ctrl_c_in_match(2)
    report = json.loads(run("tournament normal easy random -v quick -n 100 --json", code=130).stdout)
    assert (report["partial"], report["standings"]) == (True, [])
    assert [(match["names"][1], match["games"]) for match in report["matches"]] == [("easy", 100), ("random", 2)]


def test_games_are_saved_in_pairs_and_never_replaced(tmp_path):
    line = "match normal easy -v quick --seed 1 -n 21 --save new"
    run(line)
    files = sorted((tmp_path / "new").iterdir())
    assert [file.name for file in files[:3]] == ["pair-01a.ur", "pair-01b.ur", "pair-02a.ur"]
    assert (
        tuple(map(ur.Game.load, files)) == ur.match("normal", "easy", "quick", games=21, seed=1, records=True).records
    )
    assert "already holds the games" in run(line, code=1).stderr


def test_ctrl_c_saves_the_games_that_were_finished(ctrl_c_in_match, tmp_path):
    ctrl_c_in_match(2)
    run("tournament normal easy random -v quick -n 4 --save new", code=130)
    names = [file.stem for file in sorted((tmp_path / "new").iterdir())]
    assert names == [
        f"match-{game}" for game in ("1-pair-1a", "1-pair-1b", "1-pair-2a", "1-pair-2b", "2-pair-1a", "2-pair-1b")
    ]


def test_starts_are_read_from_a_file_as_people_save_it(tmp_path):
    starts = [ur.State("quick", light=[3]).notation(), ur.State("quick", dark=[5], roll=2).notation()]
    path = tmp_path / "starts.txt"
    path.write_bytes(f"# openings\r\n {starts[0].upper()}\r\n\r\n{starts[1]}  # second\r\n".encode("utf-8-sig"))
    line = "match first last -n 4 --json --start starts.txt"
    assert json.loads(run(line).stdout)["starts"] == starts
    assert "line 2: the starting position is for quick" in run(f"{line} -v finkel", code=1).stderr
    assert "names no file" in run(f"{line}x", code=1).stderr


def test_a_sequential_test_shows_its_evidence_on_the_bar_and_in_the_report():
    done = run("match normal easy -v quick --seed 1 --sprt 0 20")
    llr = ur.match("normal", "easy", "quick", seed=1, sprt=(0, 20)).llr
    assert all(f"LLR {llr:+.2f} (bounds -2.94, +2.94)" in text for text in (done.stdout, done.stderr))
