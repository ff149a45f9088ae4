"""`ur solve` and `ur tables`."""

import glob
from pathlib import Path

import pytest
from click.testing import CliRunner

import ur
from ur.cli import main
from ur.support.mapped import delete

TWO = "finkel,pieces=2"


def run(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def damage(path):
    data = bytearray(Path(path).read_bytes())
    data[500] ^= 1
    delete(path)
    Path(path).write_bytes(data)


def test_solve_reports_and_then_reuses_the_table(cache):
    first = run("solve", TWO)
    assert "100%" in first.stderr
    for words in f"Solved {TWO} in", "12,869", "51.85", str(next(cache.iterdir())):
        assert words in first.stdout
    assert "already solved" in run("solve", TWO).stdout


def test_solve_saves_a_copy(cache, tmp_path):
    result = run("solve", TWO, "--no-cache", "--precision", "double", "-t", 1, "-o", tmp_path / "two.rgu")
    assert "51.857290750%" in result.stdout and not cache.exists()
    assert ur.Solution.load(tmp_path / "two.rgu").size == 12_869


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["finkel,path=murray"], "of memory"),
        (["masters", "-o", "no/such/folder/table"], "no such folder"),
        (["quick,path=murray", "-o", "table.rgu"], "crosses itself"),
    ],
)
def test_solve_refuses_before_the_wait(cache, arguments, message):
    assert message in run("solve", *arguments, status=1).stderr


def test_solve_warns_of_an_unwritable_cache(cache):
    cache.touch()
    result = run("solve", TWO)
    assert "Warning: " in result.stderr and "51.85" in result.stdout


def test_tables_are_listed_verified_and_replaced(cache):
    assert "No tables" in run("tables").stdout
    path = ur.solve(TWO).path
    ur.solve("aseb,pieces=1", precision="double")
    assert f"{TWO} single 12,869 positions 26 kB" in " ".join(run("tables").stdout.split())
    assert run("tables", "verify").stdout.count(" ok\n") == 2
    damage(path)
    assert f"{path} is damaged" in run("tables", "verify", status=1).stdout
    run("tables", "verify", "aseb,pieces=1")
    assert "was damaged" in run("solve", TWO).stderr
    run("tables", "verify")


def test_tables_are_deleted_only_when_named(cache):
    two, one = ur.solve(TWO).path, ur.solve("finkel,pieces=1").path
    (cache / "notes.txt").touch()
    run("tables", "delete", status=2)
    assert "no table of quick" in run("tables", "delete", TWO, "quick", status=1).stderr
    assert two in run("tables", "delete", TWO).stdout
    assert Path(one).exists() and not Path(two).exists()
    run("tables", "delete", "--all")
    assert glob.glob("*", root_dir=cache) == ["notes.txt"]  # Windows keeps hidden remains while they are mapped.


@pytest.mark.parametrize("name", ["two.urt", "two.rgu"])
def test_any_table_file_is_verified(cache, tmp_path, name):
    path = tmp_path / name
    run("solve", TWO, "-o", path)
    assert run("tables", "verify", TWO, path).stdout.count(" ok\n") == 2
    data = path.read_bytes()
    path.write_bytes(data[:-5096] + bytes(4096) + data[-1000:])
    assert "damaged" in run("tables", "verify", path, status=1).stdout
    assert "No such file" in run("tables", "verify", "missing.rgu", status=1).stdout
    assert "unknown variant" in run("tables", "verify", "finkle", status=2).stderr
