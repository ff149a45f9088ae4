"""Table files, and the cache that holds them."""

import errno
import os
import pickle
import struct
import subprocess
import sys
import zlib
from pathlib import Path
from unittest import mock

import platformdirs
import pytest

import ur
from ur.solver import cache as table_cache
from ur.solver import cached
from ur.solver.ranking import ranker
from ur.support.folders import cache_dir
from ur.support.mapped import delete

TWO = "finkel,pieces=2"


def flip(path, offset):
    """Changes one bit, in a new file."""
    data = bytearray(path.read_bytes())
    data[offset] ^= 1
    delete(str(path))
    path.write_bytes(data)


def python(code, stdin=None):
    return subprocess.Popen([sys.executable, "-c", code], stdin=stdin, stdout=subprocess.PIPE, text=True)


@pytest.mark.parametrize("variant", [TWO, "masters,pieces=1", "finkel,path=murray,pieces=1"])
@pytest.mark.parametrize("precision", ["single", "double"])
def test_a_table_round_trips(tmp_path, variant, precision):
    solution = ur.solve(variant, cache=False, precision=precision)
    solution.save(tmp_path / "table.urt")
    (tmp_path / "table.urt").rename(tmp_path / "misnamed.rgu")
    loaded = ur.Solution.load(tmp_path / "misnamed.rgu")
    assert (loaded.variant, loaded.precision, loaded.size) == (solution.variant, precision, solution.size)
    assert loaded.verified_table().values == solution._table.values


@pytest.mark.parametrize(
    ("notation", "index"),
    [
        ("finkel 2,8,13+1/1,4,5,14+2 light", 37_809_319),
        ("masters 1,3,12,16/2,6,13+1 light", 305_738_653),
        ("aseb 4,16+2/1,2,9 light", 10_102_922),
    ],
)
def test_the_order_of_large_tables_never_changes(notation, index):
    state = ur.State.parse(notation)
    assert ranker(state.variant).index(state.key) == index


def test_no_change_to_a_file_goes_unnoticed(tmp_path):
    path = tmp_path / "table.urt"
    ur.solve("finkel,pieces=1", cache=False).save(path)
    whole = path.read_bytes()
    for offset in range(len(whole)):
        for data in whole[:offset], whole[:offset] + bytes([whole[offset] ^ 0x80]) + whole[offset + 1 :]:
            delete(str(path))
            path.write_bytes(data)
            with pytest.raises(ur.UrError, match=r"table\.urt"):
                ur.Solution.load(path).win_chance(ur.State("finkel,pieces=1"))


def test_a_file_is_as_the_manual_says(tmp_path):
    solution = ur.solve("quick,safe_rosettes=no", cache=False)
    solution.save(tmp_path / "table")
    values = bytes(solution._table.values)
    head = struct.pack("<8sIIQ232s", b"UR-TABLE", 2, 2, len(values) // 2, b"quick,safe_rosettes=no")
    sums = b"".join(struct.pack("<I", zlib.crc32(values[at : at + 65536])) for at in range(0, len(values), 65536))
    assert (tmp_path / "table").read_bytes() == head + values + sums + struct.pack("<I", zlib.crc32(head + sums))


def test_a_table_of_version_1_is_checked_and_is_saved_in_version_2(tmp_path):
    path = tmp_path / "old.urt"
    path.write_bytes((Path(__file__).parents[1] / "released/v1/murray.urt").read_bytes())
    old = ur.Solution.load(path)
    old.save(tmp_path / "new.urt")
    assert (tmp_path / "new.urt").read_bytes()[8] == 2
    assert ur.Solution.load(tmp_path / "new.urt").verified_table().values == old._table.values
    flip(path, 200)
    damaged = ur.Solution.load(path)
    delete(str(path))
    assert pickle.loads(pickle.dumps(old)).verified_table().values == old._table.values
    with pytest.raises(ur.UrError, match="damaged"):
        pickle.dumps(damaged)


def test_a_later_version_is_named(tmp_path):
    ur.solve(TWO, cache=False).save(tmp_path / "table")
    flip(tmp_path / "table", 9)
    with pytest.raises(ur.UrError, match="version 258"):
        ur.Solution.load(tmp_path / "table")


def test_a_block_is_checked_on_first_use_and_a_damaged_table_is_replaced(cache):
    start, end = ur.State("quick"), ur.State("quick", light=[14], dark=[14], light_home=2, dark_home=2)
    sound = ur.solve("quick")
    flip(Path(sound.path), 328)  # Among the endgames.
    damaged = cached("quick")
    assert damaged.win_chance(start) == sound.win_chance(start)
    with pytest.raises(ur.NotSolvedError, match="damaged"):
        damaged.win_chance(end)
    with pytest.raises(ur.UrError, match="damaged"):
        damaged.save(cache / "copy")
    assert not table_cache.tables() and not (cache / "copy").exists()
    assert ur.solve("quick").win_chance(end) == sound.win_chance(end)


@pytest.mark.parametrize("fault", ["empty", "cut", "other rules"])
def test_an_unusable_table_is_never_trusted(cache, fault):
    solution = ur.solve(TWO)
    path = Path(solution.path)
    other = Path(ur.solve("blitz,pieces=2").path).read_bytes()
    data = {"empty": b"", "cut": path.read_bytes()[:-1], "other rules": other}[fault]
    delete(str(path))
    path.write_bytes(data)
    with pytest.raises(ur.NotSolvedError, match="unusable"):
        cached(TWO)
    assert ur.solve(TWO).verified_table().values == solution._table.values


def test_solve_replaces_a_small_damaged_table_at_once(cache):
    sound = ur.solve(TWO)
    flip(Path(sound.path), 328)
    assert ur.solve(TWO).verified_table().values == sound._table.values


def test_a_damaged_table_is_replaced_for_good_while_another_process_has_it_open(cache):
    path = Path(ur.solve(TWO).path)
    sound = path.read_bytes()
    flip(path, 328)
    with python(f"import ur; held = ur.solver.cached({TWO!r}); print(flush=True); input()", subprocess.PIPE) as other:
        other.stdout.readline()
        assert ur.solve(TWO).path == str(path)
        assert path.read_bytes() == sound
        other.communicate("\n")
    assert other.returncode == 0
    with python(f"import ur; ur.solve({TWO!r}, progress=print); print('cached')") as later:
        assert later.stdout.read() == "cached\n"


def test_an_open_table_outlasts_its_file_and_leaves_nothing_behind(tmp_path):
    path, start = tmp_path / "tàble 表.urt", ur.State(TWO)
    ur.solve(TWO, cache=False).save(path)
    with ur.Solution.load(path) as old:
        ur.solve("quick", cache=False).save(path)
        with ur.Solution.load(path) as new:
            delete(str(path))
            assert not path.exists()
            assert old.win_chance(start) == pytest.approx(0.518573, abs=2e-5)
            assert new.win_chance(ur.State("quick")) == pytest.approx(0.516201, abs=2e-5)
    assert not list(tmp_path.iterdir())


def test_the_cache_follows_the_folder(cache):
    path = ur.solve(TWO, precision="double").path
    assert cached(TWO).precision == "double"
    delete(path)
    with pytest.raises(ur.NotSolvedError, match="not solved yet"):
        cached(TWO)


@pytest.mark.parametrize("base", ["", "/somewhere/else"])
def test_the_cache_is_where_the_platform_keeps_caches(monkeypatch, base):
    monkeypatch.delenv("UR_CACHE_DIR")
    monkeypatch.setenv("XDG_CACHE_HOME", base)
    assert cache_dir() == platformdirs.user_cache_dir("ur", appauthor=False)


def test_without_the_cache_nothing_is_read_or_written(cache):
    assert ur.solve(TWO, cache=False).path is None and not cache.exists()
    ur.solve(TWO)
    assert ur.solve(TWO, cache=False).path is None


def test_an_unwritable_cache_gives_a_warning_and_the_solution(cache):
    cache.write_text("a file, where the folder should be")
    with pytest.warns(RuntimeWarning, match="cannot be cached"):
        assert ur.solve(TWO).win_chance(ur.State(TWO)) == pytest.approx(0.518573, abs=2e-5)


@pytest.fixture
def batches(monkeypatch):
    """Has even small tables written bit by bit as they are solved."""
    monkeypatch.setattr(table_cache, "_BATCH_BYTES", 1)


def test_a_table_written_during_its_solve_is_whole(cache, batches, solve_in_step):
    sizes = set()
    solution = solve_in_step("quick", lambda done: sizes.update(map(os.path.getsize, table_cache.partial_files())))
    assert sizes and min(sizes) < os.path.getsize(solution.path)
    assert solution.verified_table().values == ur.solve("quick", cache=False)._table.values


def test_an_interrupt_takes_the_partial_file_with_it(cache, batches, solve_in_step):
    def interrupt(done):
        if table_cache.partial_files():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve_in_step("quick", interrupt, threads=1)
    assert not list(cache.iterdir())


def test_a_table_is_whole_if_its_file_fails_after_taking_a_part(cache, batches, monkeypatch, solve_in_step):
    def failing(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(table_cache.PendingTable, "finish", failing)
    with pytest.warns(RuntimeWarning, match="No space"):
        solution = solve_in_step("quick")
    assert solution.verified_table().values == ur.solve("quick", cache=False).verified_table().values


@pytest.mark.parametrize("during_the_solve", [False, True])
def test_a_full_disk_leaves_nothing_behind(cache, monkeypatch, request, solve_in_step, during_the_solve):
    def full(file):
        raise OSError(errno.ENOSPC, "No space left on device")

    if during_the_solve:
        request.getfixturevalue("batches")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.warns(RuntimeWarning, match="No space"):
        assert solve_in_step("quick").win_chance(ur.State("quick")) == pytest.approx(0.516201, abs=2e-5)
    assert not list(cache.iterdir())


def test_a_kill_leaves_no_table_and_its_remains_are_cleared_later(cache):
    with python(f"import os, ur; os.fsync = lambda file: os._exit(9); ur.solve({TWO!r})") as killed:
        assert killed.wait() == 9
    with pytest.raises(ur.NotSolvedError):
        cached(TWO)
    [remains] = (path for path in cache.iterdir() if path.suffix != ".lock")
    os.utime(remains, (0, 0))
    assert [ur.solve(TWO).path] == list(map(str, cache.iterdir()))


# It holds the lock until it gets input. So small a solve may end before it reports progress, but it always syncs.
HELD_SOLVE = f"import os, ur; os.fsync = lambda file: (print(flush=True), input()); ur.solve({TWO!r})"


def test_a_process_waits_for_the_solve_that_another_has_begun(cache):
    waits = []
    with python(HELD_SOLVE, subprocess.PIPE) as other:
        other.stdout.readline()

        def let_it_finish(done):
            waits.append(done)
            if other.returncode is None:
                other.communicate("\n" * 1000)

        with mock.patch("ur.solver.kernels.run.compute", side_effect=AssertionError):
            assert ur.solve(TWO, progress=let_it_finish).path
    assert (waits, len(list(cache.iterdir()))) == ([0, 1], 1)


def test_a_solve_goes_on_without_a_process_that_never_finishes(cache, monkeypatch):
    monkeypatch.setattr("ur.solver._solve._PATIENCE_SECONDS", 0)
    with python(HELD_SOLVE, subprocess.PIPE) as other:
        other.stdout.readline()
        assert ur.solve(TWO).path
        other.kill()


def test_two_processes_solve_at_once_and_need_no_numpy(cache):
    code = f"import sys, ur; print(ur.solve({TWO!r}).win_chance(ur.State({TWO!r})), 'numpy' in sys.modules)"
    answers = [process.communicate()[0] for process in [python(code), python(code)]]
    answers.append(python(code).communicate()[0])
    assert answers == [f"{cached(TWO).win_chance(ur.State(TWO))} False\n"] * 3
    assert len(list(cache.iterdir())) == 1
