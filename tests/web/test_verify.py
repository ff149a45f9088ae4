"""`ur verify`. online_game.ur was thrown by scheme 1, and must verify in every release."""

import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import ur
from ur.cli import main

SAMPLE = Path(__file__).with_name("online_game.ur")
TEXT = SAMPLE.read_text()
NOTES = [ply.note for ply in ur.Game.load(SAMPLE).plies]


def run(path):
    result = CliRunner().invoke(main, ["verify", str(path)])
    return result.exit_code, result.output


def test_the_sample_verifies_without_the_web_extra():
    hide = "import sys; sys.modules.update(dict.fromkeys(['starlette', 'uvicorn', 'websockets', 'psutil']))"
    code = f"{hide}; from ur.cli import main; main(['verify', sys.argv[1]])"
    result = subprocess.run([sys.executable, "-c", code, SAMPLE], capture_output=True, text=True, check=True)
    assert result.stdout.startswith("Verified 4 rolls") and "dark resigned" in result.stdout


@pytest.mark.parametrize("suffix", ["json", "rgn"])
def test_it_verifies_in_the_other_formats(tmp_path, suffix):
    ur.Game.load(SAMPLE).save(tmp_path / f"game.{suffix}")
    assert run(tmp_path / f"game.{suffix}") == run(SAMPLE)


def test_letter_case_encoding_and_remarks_make_no_difference(tmp_path):
    text = TEXT.replace(NOTES[0], f"{NOTES[0]} a good start").upper().replace("\n", "\r\n")
    (tmp_path / "game.ur").write_bytes(text.encode("utf-16"))
    assert run(tmp_path / "game.ur") == run(SAMPLE)


def test_a_dash_reads_standard_input():
    result = CliRunner().invoke(main, ["verify", "-"], input=TEXT.encode("utf-16"))
    assert (result.exit_code, result.output) == run(SAMPLE)
    result = CliRunner().invoke(main, ["verify", "-"], input="")
    assert result.exit_code == 1 and result.output.startswith("Error: -: ")


def test_a_game_given_up_before_any_roll_verifies(server, seat_two, tmp_path):
    host, _ = seat_two(server)
    host.commit()
    host.act("resign")
    (tmp_path / "game.ur").write_text(host.record())
    code, output = run(tmp_path / "game.ur")
    assert (code, output) == (0, "Verified 0 rolls: the game ended before the first.\nResult: light resigned.\n")


def seats_swapped(note):
    words = note.split()
    return " ".join(words[2:] + words[:2])


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("dark  2 0-2", "dark  1 0-1", "ply 2: the secrets give a roll of 2, but the record has 1"),
        ("dark  4", "dark  1", "ply 4: the secrets give a roll of 4, but the record has 1"),
        ("2 3-5", "2 0-2", "ply 4: light's secret does not match"),
        ("63-1", "63-3", "ply 1: light's secret does not match"),
        ("variant: quick", "variant: finkel", "ply 1: light's secret does not match"),
        (NOTES[1][-64:], "0" * 64, "ply 2: dark's secret does not match"),
        (NOTES[2], NOTES[1], "ply 3: light's secret does not match"),
        (NOTES[0], seats_swapped(NOTES[0]), "ply 1: light's secret does not match"),
        (NOTES[1][-64:], "-", "ply 2: it has a roll, but not both secrets"),
        (NOTES[1], "", "ply 2: its note does not hold"),
        ("reveal 1", "reveal 2", "checks only 'commit-reveal 1'"),
        ("FairDice", "Dice", "not the record of an online game"),
        (TEXT[TEXT.index("1. light") :], "", "no roll to check"),
    ],
    ids=range(13),
)
def test_any_tampering_is_found(tmp_path, old, new, reason):
    (tmp_path / "game.ur").write_text(TEXT.replace(old, new))
    code, output = run(tmp_path / "game.ur")
    assert code == 1 and reason in output
