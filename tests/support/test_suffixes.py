"""The names that a file may be saved under."""

import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import ur
from ur.cli import main

TWO = "finkel,pieces=2"
WRITERS = {
    ".urt": lambda path: ur.solve(TWO).save(path),
    ".urnet": lambda path: ur.train(TWO, seed=1, decisions=100).save(path),
    ".ur": lambda path: ur.Game().save(path),
    ".rgn": lambda path: ur.Game().save(path, "rgn"),
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_name_that_means_another_format_is_refused(tmp_path, suffix):
    names = {f"q{suffix}", f"R{suffix.upper()}", "q", "q.v2", "q.bak", "棋" * 83 + suffix}
    for name in names:
        WRITERS[suffix](tmp_path / name)
    for name in "q.csv", "q.NPZ":
        with pytest.raises(ur.UrError, match=rf"{name} would hold .* end it in \{suffix}"):
            WRITERS[suffix](tmp_path / name)
    assert {path.name for path in tmp_path.iterdir()} == names


@pytest.mark.parametrize("words", [f"solve {TWO} --output q.csv", "review game.ur --html q.pdf", "prove q.pt"])
def test_commands_refuse_it_before_any_work(tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    ur.Game(TWO).save("game.ur")
    shutil.copy(Path(ur.__file__).parent / "evaluation/weights/quick.urnet", "q.pt")
    monkeypatch.setattr("ur.cli.prove.proven", None)
    result = CliRunner().invoke(main, words)
    assert (result.exit_code, result.stdout) == (1, "") and "would hold" in result.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["game.ur", "q.pt"]
