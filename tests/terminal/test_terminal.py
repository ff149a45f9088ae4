import json
import os
import re
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from played import random_game

import ur
from ur.cli import main
from ur.terminal.saving import StreakFile

ONE_PIECE = "finkel,pieces=1"


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("UR_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


def play(*words, lines=()):
    typed = "".join(f"{line}\n" for line in lines)
    return CliRunner().invoke(main, ["play", *words], input=typed, catch_exceptions=False)


def saved(data):
    return [ur.Game.load(path) for path in sorted(data.glob("games/*.ur"), key=os.path.getmtime)]


def history(game):
    return [(ply.state.roll, str(ply.move)) for ply in game.plies], game.state.roll


def test_games_follow_each_other_with_a_review_a_score_and_the_first_move_alternating(data):
    output = play("-v", ONE_PIECE, "--seed", "1", "--name", "Ann", "-l", "perfect", lines=[""] * 50).output
    first, second = saved(data)[:2]
    assert (first.start.turn, second.start.turn) == (ur.LIGHT, ur.DARK)
    assert (first.name("light"), first.name("dark"), first.over, second.over) == ("Ann", "Perfect", True, True)
    wins = [first.winner, second.winner].count(ur.LIGHT)
    assert f"Score: Ann {wins}, Perfect {2 - wins}.\nPlay again?" in output
    assert "Reviewed by perfect play" in output


def test_bad_input_asks_again(data):
    bad = ["banana", "9", "", "0-9", "\x1b[2J", "x" * 5000, "undo", "hint now", "save", "save no/such/folder.ur"]
    result = play("--start", "finkel 3/0 light 2", "-l", "human", lines=[*bad, " A2 "])
    assert result.output.count("Move from (0, 3)>") == len(bad) + 1
    assert "light has no piece on square 9" in result.output
    assert "\x1b" not in result.output
    assert (result.exit_code, history(saved(data)[0])[0][0]) == (0, (2, "3-5"))


def test_leaving_keeps_the_game_its_roll_and_its_opponent(data):
    output = play("--seed", "2", "-l", "hard", "--side", "dark", lines=["0"]).output
    (before,) = saved(data)
    path = re.search(r"Go on with: ur play (.*)", output)[1].strip('"')
    assert (before.state.turn, before.state.roll is None) == (ur.DARK, False)
    for words in ([path], ["--resume"]):
        assert "Hard (light) v Dark" in play(*words, lines=["quit"]).output
        assert saved(data) == [before]


def test_a_file_goes_on_in_place_only_if_nothing_would_be_lost(data, tmp_path):
    game = random_game(plies=4)
    game.save("ours.ur")
    (tmp_path / "commented.ur").write_bytes(f"# my comment\n{game.dumps()}".encode())
    (tmp_path / "typed.ur").write_text(f"# my comment\n\n{game.dumps()}")
    for name in ("ours.ur", "commented.ur", "typed.ur"):
        play(name, lines=["resign"])
    assert ur.Game.load("ours.ur").result == saved(data)[0].result == "light resigned"
    assert (tmp_path / "typed.ur").read_text() == f"# my comment\n\n{game.dumps()}"
    commented = (tmp_path / "commented.ur").read_text()
    assert commented.startswith("# my comment\nur record") and commented.endswith("light resigned\n")


def test_a_file_cannot_name_code_to_run(tmp_path):
    (tmp_path / "bot.py").write_text("open('ran', 'w')")
    ur.Game(tags={"Opponent": "bot:choose"}).save("a.ur")
    result = play("a.ur")
    assert (result.exit_code, os.path.exists("ran")) == (1, False)
    assert "--level" in result.stderr


def test_undo_goes_back_past_the_computer_to_the_same_roll(data):
    play("--start", "finkel 3/0 light 2", lines=["0", "undo"])
    assert saved(data)[0].state == ur.State.parse("finkel 3/0 light 2")


def test_hints_rank_the_moves():
    for words, lines in ((["--hints"], []), ([], ["hint"])):
        output = play("--start", "quick 6/0 light 2", *words, lines=lines).output
        assert re.search(r"6 to 8 \(B2 to B4\), rolls again +wins +\d+\.\d\d% +best", output)
    assert "wins" not in play("--start", "quick 6/0 light 2").output


def test_the_rules_are_those_of_the_variant():
    finkel, blitz = (play("-v", name, lines=["rules"]).output for name in ("finkel", "blitz"))
    assert ("cannot be captured" in finkel, "and you roll again" in finkel) == (True, False)
    assert ("cannot be captured" in blitz, "and you roll again" in blitz) == (False, True)


def test_a_resumed_game_can_change_its_opponent_and_keeps_the_names_of_people():
    play("--name", "Ann", "--dice", "manual")
    assert "Ann (light) v Hard (dark)" in play("--resume", "-l", "hard").output
    ur.Game(light="Ann", dark="Bo").save("a.ur")
    assert "Ann (light) v Bo (dark)" in play("a.ur", "--dice", "manual").output


def test_manual_dice_follow_a_real_board_and_a_slip_can_be_undone(data):
    lines = ["7", "two", "3", "undo", "2", "", "0", "undo", "4", "0", "undo", "0", "1"]
    output = play("--dice", "manual", "-l", "human", lines=lines).output
    assert "a roll of 7 is impossible" in output
    assert history(saved(data)[0]) == ([(2, "0-2"), (4, "0-4")], 1)


def test_with_manual_dice_the_computer_moves_for_its_typed_roll(data):
    assert "Normal rolled 3: enter on 3 (C2)." in play("--dice", "manual", lines=["0", "3"]).output
    play("--resume", lines=["undo", "1"])
    assert history(saved(data)[0]) == ([(0, "pass"), (1, "0-1")], None)


def test_save_writes_any_format_and_asks_before_replacing(tmp_path):
    (tmp_path / "keep.txt").write_text("mine")
    play("--start", "finkel 3/0 light 2", lines=["save My Game.JSON", "save keep.txt", "y"])
    assert "Replace My Game.JSON?" in play(lines=["save My Game.JSON", ""]).output
    assert ur.Game.load("My Game.JSON").state == ur.State.parse("finkel 3/0 light 2")
    assert (tmp_path / "keep.txt").read_text() == "mine"


def test_a_game_that_cannot_be_saved_is_printed(data):
    data.write_text("a file where the folder should be")
    output = play("--start", "finkel 3/0 light 2", "-l", "human", lines=["3"]).output
    assert output.count("not being saved") == 1
    assert history(ur.Game.loads(output[output.index("ur record 1") :]))[0][0] == (2, "3-5")


def test_a_kill_leaves_no_empty_save_and_its_remains_are_cleared_later(data, tmp_path):
    code = "import os; os.fsync = lambda file: os._exit(9); from ur.cli import main; main(['play'])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, input=b"", check=False).returncode == 9
    remains = list(data.glob("games/*"))
    assert {path.suffix for path in remains} == {".part"}
    random_game(plies=4).save("mine.ur")
    remains += [data / "games/empty.ur", tmp_path / ".mine.ur.0123456789ab.part"]
    others = [tmp_path / ".download.0123456789ab.part", data / "games/.being-written.part"]
    for path in remains + others:
        path.touch()
        os.utime(path, (0, 2**31 - 1 if path == others[1] else 0))
    play("mine.ur")
    assert [path for path in remains + others if path.exists()] == others


def test_resume_names_the_bad_line_of_the_latest_save(data):
    for _ in range(2):
        play("--start", "finkel 3/0 light 2", lines=["3"])
    older, latest = sorted(data.glob("games/*.ur"))
    os.utime(older, (1, 1))
    text = latest.read_text()
    latest.write_text(f"{text}stray\n")
    result = play("--resume")
    assert result.exit_code == 1
    assert f"{latest}: line {len(text.splitlines()) + 1}" in result.stderr
    os.utime(latest, (0, 0))
    assert older.name in play("--resume").output


def test_a_read_only_game_goes_on_in_a_new_file(data):
    game = random_game(plies=4)
    game.save("a.ur")
    os.chmod("a.ur", 0o444)
    play("a.ur", lines=["resign"])
    assert (ur.Game.load("a.ur"), saved(data)[0].result) == (game, "light resigned")


def streak_file(data, position, wins, best):
    """Version 1 of the file, with a game that stands at `position`."""
    path = data / "streaks" / "quick.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    record = ur.Game(start=position).dumps()
    path.write_text(json.dumps({"version": 1, "wins": wins, "best": best, "games": 4, "game": record}))
    return path


def test_a_win_adds_one_and_brings_the_next_rival(data):
    streak_file(data, "quick 14+2/0 light 1", wins=1, best=1)
    output = play("--streak", "-v", "quick", lines=["", "n", "y"]).output
    assert f"Streak 2, best 2: Light v {ur.LADDER[2].title()} (dark)" in output
    assert StreakFile(ur.Variant.named("quick")).game.start.turn is ur.DARK
    assert saved(data)[0].result == "light won"


@pytest.mark.parametrize(("position", "lines"), [("quick 0/14+2 dark 1", []), ("quick 0/0 light 1", ["resign"])])
def test_a_loss_or_giving_up_ends_the_run_even_if_the_player_then_leaves(data, position, lines):
    streak_file(data, position, wins=3, best=5)
    play("--streak", "-v", "quick", lines=lines)
    assert "Streak 0, best 5: Light v Easy (dark)" in play("--streak", "-v", "quick").output


def test_leaving_a_streak_never_rolls_again_and_help_is_off(data):
    output = play("--streak", lines=["hint", "u"]).output
    assert output.count("no hints and no undo") == 2
    before = (data / "streaks" / "finkel.json").read_text()
    assert StreakFile(ur.Variant()).game.state.roll
    for _ in range(5):
        play("--streak", lines=["quit"])
        assert (data / "streaks" / "finkel.json").read_text() == before


def test_a_streaks_game_keeps_its_rival_when_the_ladder_has_grown(monkeypatch):
    file, rivals = StreakFile(ur.Variant(pieces=2)), []
    file.streak, file.game = file.streak._replace(wins=6), ur.Game("finkel,pieces=2", tags={"Opponent": "hard"})
    file.save()
    monkeypatch.setattr(
        "ur.console.agents.agent_named", lambda name, _: rivals.append(name.text) or ur.agent(name.text)
    )
    play("--streak", "-v", "finkel,pieces=2")
    assert (rivals, file.streak.rival) == (["hard"], "perfect")


def test_a_level_may_be_given_by_its_number(data):
    play("-l", "7", "--seed", "1")
    assert saved(data)[0].tags["Opponent"] == "level:7"


def test_two_terminals_cannot_share_a_streak():
    first, second = StreakFile(ur.Variant()), StreakFile(ur.Variant())
    first.finish(ur.DARK)
    with pytest.raises(ur.UrError, match="another terminal"):
        second.finish(ur.LIGHT)


@pytest.mark.parametrize("content", ["", "[]", '{"version": 2}', '{"version": 1, "wins": -1}'])
def test_an_unreadable_streak_is_left_alone(data, content):
    path = streak_file(data, "quick 0/0 light", 0, 0)
    path.write_text(content)
    result = play("--streak", "-v", "quick")
    assert (result.exit_code, path.read_text()) == (1, content)
    assert str(path) in result.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--streak", "--seed", "0"], "takes no --seed"),
        (["--streak", "--dice", "manual"], "takes no --dice"),
        (["--streak", "--hints"], "takes no --hints"),
        (["--resume"], "no unfinished game"),
        (["missing.ur"], "No such file"),
        (["-l", "perfect", "-v", "finkel,path=murray"], "--level expert needs no table"),
        (["-l", "wizard"], "unknown agent"),
        (["--start", "quick +3/0 dark"], "over"),
    ],
)
def test_bad_options_are_refused(words, message):
    result = play(*words)
    assert result.exit_code == 1
    assert message in result.stderr


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("leave", "status"), [("interrupt", 130), ("end of input", 0), ("kill", -9)])
def test_in_a_real_terminal_the_board_is_coloured_and_leaving_loses_nothing(data, leave, status):
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm-256color", "NO_COLOR": ""}
    words = [sys.executable, "-m", "ur", "play", "--start", "finkel 3/0 light 1", "-l", "human", "--dice", "manual"]
    process = subprocess.Popen(words, stdin=theirs, stdout=theirs, stderr=subprocess.PIPE, env=environment)

    def read_until(prompt):
        screen = b""
        while prompt not in screen:
            assert select.select([ours], [], [], 30)[0], screen
            screen += os.read(ours, 4096)
        return screen

    try:
        assert b"\x1b[48;5;" in read_until(b"Move from (0, 3)> ")
        os.write(ours, b"3\n")
        read_until(b"Roll for Light> ")
        while process.poll() is None:  # Line editing can miss a key that comes just as it starts to listen.
            if leave == "end of input":
                os.write(ours, b"\x04")
            else:
                process.send_signal(signal.SIGINT if leave == "interrupt" else signal.SIGKILL)
            if select.select([process.stderr], [], [], 5)[0]:
                break
        assert (process.communicate(timeout=30)[1], process.returncode) == (b"", status)
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)
    assert history(saved(data)[0]) == ([(1, "3-4")], None)


@pytest.mark.parametrize("name", ["online.ur", "online.json", "online.rgn", "data/games/online.ur"])
def test_an_online_record_is_left_alone_and_its_copy_claims_no_fair_dice(data, name):
    online = ur.Game.load(Path(__file__).parents[1] / "web" / "online_game.ur")
    online.undo()
    (data / "games").mkdir(parents=True)
    online.save(name)
    before = Path(name).read_bytes()
    assert "left as it is" in play(name, "-l", "human", lines=["0", "resign", "n", "n"]).output
    assert Path(name).read_bytes() == before
    assert CliRunner().invoke(main, ["verify", name]).exit_code == 0
    (copy,) = (game for game in saved(data) if game != online)
    assert history(copy)[0][:4] == [*history(online)[0], (4, "0-4")]
    assert not {"FairDice", "GameId"} & set(copy.tags)
    assert not any(ply.note for ply in copy.plies)


@pytest.mark.parametrize(
    ("name", "tags", "words", "lines"),
    [
        ("a.json", {}, [], []),
        ("a.rgn", {}, [], []),
        ("a.ur", {"Dice": "ivory"}, [], []),
        ("a.ur", {"Light": "Ann"}, ["--name", "Bo"], []),
        ("a.ur", {}, [], ["undo"]),
    ],
)
def test_a_file_that_would_lose_something_is_left_alone(data, name, tags, words, lines):
    game = ur.Game.loads("ur record 1\nvariant: finkel\n2 0-2\n3 0-3\n1  # think here")
    game.tags.update(tags)
    game.save(name)
    play(name, "-l", "human", *words, lines=[*lines, "resign"])
    assert ur.Game.load(name) == game
    assert [copy.over for copy in saved(data)] == [True]


@pytest.mark.parametrize(
    ("words", "lines"), [([], []), (["--side", "dark", "--seed", "2"], []), (["--dice", "manual"], ["0"])]
)
def test_resume_passes_over_a_game_in_which_the_player_never_moved(data, words, lines):
    play("--name", "Ann", "--start", "finkel 3/0 light 2", lines=["3"])
    os.utime(next(data.glob("games/*.ur")), (1, 1))
    play("--name", "Bo", *words, lines=lines)
    assert len(saved(data)) == 2
    assert "Ann (light) v" in play("--resume").output


@pytest.mark.parametrize(("move", "square"), [("99", 99), ("15", 15), ("16-18", 16), ("3-99", 99)])
def test_a_square_off_the_board_is_called_so(move, square):
    output = play("--start", "finkel 3/0 light 2", lines=[move]).output
    assert f"there is no square {square}: the path runs from 1 to 14" in output
