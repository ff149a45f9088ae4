"""What holds for every command: its errors, its warnings and the files that it writes."""

import errno
import os
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

import click
import pytest
from click.testing import CliRunner
from played import random_game

import ur
from ur.cli import main
from ur.evaluation.net import shipped
from ur.support import cpu
from ur.support.text import as_argument

TWO = "finkel,pieces=2"


@pytest.fixture(autouse=True)
def a_record_in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random_game(TWO).save("game.ur")


def run(words, status=0, charset="utf-8"):
    result = CliRunner(charset).invoke(main, words, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@pytest.mark.parametrize("kernel", cpu.available())
def test_the_version_names_the_kernel(monkeypatch, kernel):
    monkeypatch.setenv("UR_KERNEL", kernel)
    assert run("--version").stdout == f"ur, version {ur.__version__}\nKernel: {kernel}\n"


@pytest.mark.skipif("v3" not in cpu.available(), reason="this processor runs the portable kernel alone")
def test_falling_back_to_the_slow_kernel_gives_one_warning(monkeypatch):
    monkeypatch.delenv("UR_KERNEL", raising=False)
    code = (
        "import sys; sys.modules['ur.search._tree_v3'] = sys.modules['ur.solver.kernels.blocks._sweep_v3'] = None;"
        "import ur.cli; ur.solve('finkel,pieces=1', cache=False); ur.cli.main(['--version'])"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    (warning,) = done.stderr.splitlines()
    assert "the slower, portable one is used" in warning
    assert done.stdout.endswith("Kernel: portable\n")


def test_a_character_that_the_encoding_lacks_is_a_question_mark():
    assert "?.urt" in run(["solve", TWO, "-o", "µ.urt"], charset="gbk").stdout


def test_a_warning_shows_no_source(cache):
    cache.touch()
    (warning,) = (line for line in run("review game.ur").stderr.splitlines() if "Solving" not in line)
    assert warning.startswith(f"Warning: {TWO} is solved, but cannot be cached in {cache}")


def test_a_full_disk_names_the_file(monkeypatch):
    def full(file):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert "Error: page.html: No space left on device" in run("review game.ur -d 1 --html page.html", 1).stderr
    monkeypatch.setattr(click, "echo", full)
    assert "Error: standard output: No space left on device" in run("tables", 1).stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such names")
@pytest.mark.parametrize(
    "line",
    ["play {}", "play {}x", "review {}", "verify {}", "best -e {}.urnet", "best -e {}.urt", "play game.ur {}"],
)
def test_control_characters_in_a_files_name_never_reach_the_terminal(line):
    name = "a\x1b]0;b\x07\nc"
    for suffix in "", ".urnet", ".urt":
        Path(name + suffix).write_text("nonsense")
    errors = CliRunner().invoke(main, [word.format(name) for word in line.split()], color=True).stderr
    assert "a\ufffd]0;b\ufffd" in errors
    assert "\nc" not in errors


@pytest.mark.skipif(os.name != "nt", reason="only Windows forbids these names")
@pytest.mark.parametrize("name", ["net:5", "why?"])
def test_a_name_that_windows_forbids_is_refused_before_the_work(name):
    assert "Windows allows no" in run(["solve", "masters", "-o", f"{name}.urt"], 1).stderr
    with pytest.raises(OSError, match="Windows allows no"):
        ur.Game().save(f"{name}.ur")
    assert os.listdir() == ["game.ur"]


@pytest.mark.parametrize(
    ("name", "posix", "windows"),
    [
        ("a.ur", "a.ur", "a.ur"),
        (r"C:\a.ur", r"'C:\a.ur'", r"C:\a.ur"),
        ("a & b", "'a & b'", '"a & b"'),
        ("$(a)`", "'$(a)`'", '"`$(a)``"'),
    ],
)
def test_a_name_in_a_suggested_command_stays_a_name(name, posix, windows):
    assert as_argument(name) == (windows if os.name == "nt" else posix)


def test_a_reader_that_leaves_ends_a_command_quietly():
    with subprocess.Popen([sys.executable, "-m", "ur", "engine"], stdin=PIPE, stdout=PIPE, stderr=PIPE) as engine:
        engine.stdout.close()
        engine.stdin.write(b'{"command": "hello"}\n')
        engine.stdin.close()
        assert (engine.stderr.read(), engine.wait()) == (b"", 1)


def test_no_save_replaces_a_read_only_file():
    path = Path("game.ur").rename("game")
    before = path.read_bytes()
    path.chmod(0o444)
    for thing in ur.Game(), ur.solve(TWO), shipped(ur.Variant.named("quick")):
        with pytest.raises(PermissionError, match="read-only: '.*game'"):
            thing.save(path)
    assert "the file is read-only" in run("solve masters -o game", 1).stderr
    assert (os.listdir(), path.read_bytes()) == (["game"], before)


DEPTHS = f"depths -v {TWO} -d 1 -e classic --decisions 50 --games 0"


@pytest.mark.parametrize(
    ("line", "name"),
    [
        (f"solve {TWO} -o", "a.urt"),
        (f"solve {TWO} -o", "a.rgu"),
        (f"train {TWO} --decisions 10 -o", "a.urnet"),
        ("review game.ur --html", "a.html"),
        (f"{DEPTHS} -o", "a.json"),
        (f"{DEPTHS} -o", "a.csv"),
        *((f"{DEPTHS} --plot", f"a.{suffix}") for suffix in ("svg", "png", "pdf")),
    ],
)
def test_an_output_replaces_only_an_empty_file_or_its_like(line, name):
    others = [random_game(TWO).dumps(), run("openings --plies 1 -d 1 --json").stdout, '{"version": 3, "rows": [1]}']
    others += ["evaluator,depth,my score", "<!doctype html><title>Mine</title>", "%PDF-1.4", "\x89PNG", "<?xml?><svg>"]
    for other in (text.encode("latin-1") for text in others):
        Path(name).write_bytes(other)
        assert f"would overwrite {name}" in run(f"{line} {name}", 1).stderr
        assert Path(name).read_bytes() == other
    Path(name).write_bytes(b"")
    for _ in range(2):
        run(f"{line} {name}")
        assert Path(name).stat().st_size


@pytest.mark.parametrize("name", ["mine.svg", "mine.png", "mine.pdf"])
def test_a_plot_does_not_replace_a_figure_of_the_users_own(name):
    pytest.importorskip("matplotlib.figure").Figure().savefig(name)
    before = Path(name).read_bytes()
    assert f"would overwrite {name}" in run(f"{DEPTHS} --plot {name}", 1).stderr
    assert Path(name).read_bytes() == before


@pytest.mark.parametrize("command", ["solve", "train --decisions 10"])
def test_a_variant_is_an_argument_or_an_option(command):
    assert TWO in run(f"{command} -v {TWO}").stdout
    assert f"not both quick and {TWO}" in run(f"{command} quick -v {TWO}", 2).stderr
