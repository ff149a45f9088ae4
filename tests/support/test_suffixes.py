"""A file that is saved under a name that means another format."""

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


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suffix", WRITERS)
def test_it_is_written_with_a_warning_that_names_the_callers_line(tmp_path, suffix):
    for name in f"q{suffix}", f"Q{suffix.upper()}", "q", "q.v2", "q.bak":
        WRITERS[suffix](tmp_path / name)
    for name in "q.csv", "q.NPZ":
        with pytest.warns(UserWarning, match=rf"{name} .* end in \{suffix}") as caught:
            WRITERS[suffix](tmp_path / name)
        assert caught[0].filename == __file__
        assert (tmp_path / name).read_bytes() == (tmp_path / "q").read_bytes()


@pytest.mark.parametrize("words", [f"solve {TWO} --output q.csv", "review game.ur --html q.pdf"])
def test_commands_warn_too(tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    ur.Game(TWO).save("game.ur")
    result = CliRunner().invoke(main, words)
    assert result.exit_code == 0 and "Warning: q." in result.stderr
