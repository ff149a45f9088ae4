"""Machines other than this one: containers, Windows and macOS."""

import os
import runpy
import sys
import sysconfig
from pathlib import Path

import pytest

from ur.support import cgroups, cpu, mapped, memory

V1, V2 = "5:cpu,cpuacct:/docker/box\n4:memory:/docker/box", "0::/pod/box"


def container(root, groups, files):
    for name, text in {"proc/self/cgroup": groups, **{f"sys/fs/cgroup/{name}": files[name] for name in files}}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{text}\n")
    return str(root)


@pytest.mark.parametrize(
    ("groups", "files", "room"),
    [
        ("", {}, None),
        ("0::/", {"memory.max": "max"}, None),
        (
            V2,
            {
                "pod/box/memory.max": "max",
                "pod/memory.max": 5000,
                "pod/memory.current": 3000,
                "pod/memory.stat": "anon 2000\ninactive_file 1000",
            },
            3000,
        ),
        (V2, {"pod/box/memory.max": 9000, "pod/box/memory.high": 4000, "pod/box/memory.current": 1000}, 3000),
        (V1, {"memory/memory.limit_in_bytes": 7000, "memory/memory.usage_in_bytes": 500}, 6500),
        (
            V1,
            {
                "memory/memory.limit_in_bytes": 2**63 - 4096,
                "memory/memory.usage_in_bytes": 500,
                "memory/memory.stat": "active_file 7\nhierarchical_memory_limit 4000\ntotal_active_file 100",
            },
            3600,
        ),
    ],
)
def test_a_containers_memory_limit_counts(tmp_path, groups, files, room):
    assert min(cgroups.memory_room(container(tmp_path, groups, files)), default=None) == room


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        (V2, {"pod/box/cpu.max": "max 100000"}, []),
        (V2, {"pod/box/cpu.max": "max 100000", "pod/cpu.max": "250000 100000"}, [3]),
        (V1, {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000}, []),
        (V1, {"cpu/cpu.cfs_quota_us": 50000, "cpu/cpu.cfs_period_us": 100000}, [1]),
    ],
)
def test_a_containers_quota_of_processor_time_counts(tmp_path, monkeypatch, groups, files, cores):
    assert list(cgroups.core_quotas(container(tmp_path, groups, files))) == cores
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(64), raising=False)
    monkeypatch.setattr(cgroups, "core_quotas", lambda: cores)
    assert (cpu.thread_count(), cpu.thread_count(8)) == (min(cores, default=64), 8)


@pytest.mark.parametrize(("free", "workers"), [(10_000, 64), (2_650, 6), (10, 1)])
def test_default_workers_shrink_until_the_job_fits(monkeypatch, free, workers):
    monkeypatch.setattr(memory, "available", lambda: free)
    assert cpu.workers_that_fit(64, lambda workers: 2000 + 100 * workers) == workers


def test_on_windows_a_refused_first_save_keeps_its_error(tmp_path, monkeypatch):
    def refuse(source, target):
        raise PermissionError

    with monkeypatch.context() as patch, pytest.raises(PermissionError):
        patch.setattr(sys, "platform", "win32")
        patch.setattr(os, "replace", refuse)
        runpy.run_path(mapped.__file__, run_name=mapped.__name__)["replace"](
            str(tmp_path / "new"), str(tmp_path / "absent")
        )


@pytest.mark.parametrize(
    ("platform", "architectures", "flags"),
    [
        ("macosx-10.13-universal2", "", "-Xarch_x86_64 -mavx2"),
        ("macosx-10.13-universal2", "-arch arm64", None),
        ("macosx-11.0-arm64", "-arch x86_64", "-Xarch_x86_64 -mavx2"),
        ("linux-x86_64", "", "-g0 -mavx2"),
        ("linux-aarch64", "", None),
    ],
)
def test_the_avx2_modules_are_built_wherever_x86_64_is(monkeypatch, platform, architectures, flags):
    monkeypatch.setattr("Cython.Build.cythonize", lambda modules, **options: modules)
    monkeypatch.setattr("setuptools.setup", lambda **options: None)
    monkeypatch.setattr(sysconfig, "get_platform", lambda: platform)
    monkeypatch.setenv("ARCHFLAGS", architectures)
    monkeypatch.chdir(Path(__file__).parents[2])
    setup = runpy.run_path("setup.py")
    assert (Path("ur/search/_tree_v3.pyx") in setup["sources"]()) == bool(flags)
    assert not flags or flags in " ".join(setup["compile_flags"]("search/_tree_v3", False))
