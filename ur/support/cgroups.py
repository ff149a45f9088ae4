"""A container's limits on memory and processor time, which Linux keeps in control groups and psutil does not know."""

import math
import os
from collections.abc import Iterator


def memory_room(root: str = "/") -> Iterator[int]:
    """The bytes left under each limit on this process's memory. Cached files, which can be dropped, count as free."""
    for folder in _folders(root, "memory"):
        counters = dict(line.split() for line in _text(folder, "memory.stat").splitlines())
        prefix = "total_" if "total_active_file" in counters or "total_inactive_file" in counters else ""
        cached = sum(int(counters.get(f"{prefix}{kind}_file", 0)) for kind in ("active", "inactive"))
        use = int(_text(folder, "memory.current") or _text(folder, "memory.usage_in_bytes") or 0)
        own = _text(folder, "memory.max") or _text(folder, "memory.limit_in_bytes")
        high = _text(folder, "memory.high")  # Past this one a process is not killed, but it crawls.
        # In version 1 a container cannot see the groups above its own, whose limits show only in this counter.
        for limit in own, high, counters.get("hierarchical_memory_limit", ""):
            if limit.isdecimal():
                yield int(limit) - max(0, use - cached)


def core_quotas(root: str = "/") -> Iterator[int]:
    """Each limit on this process's processor time, in cores, rounded up."""
    for folder in _folders(root, "cpu"):
        quota, _, period = _text(folder, "cpu.max").partition(" ")
        quota, period = quota or _text(folder, "cpu.cfs_quota_us"), period or _text(folder, "cpu.cfs_period_us")
        if quota.isdecimal() and period.isdecimal():
            yield math.ceil(int(quota) / int(period))


def _folders(root: str, controller: str) -> Iterator[str]:
    """Those of this process's group and of each above it. Version 1 has a tree for each controller, and 2 has one."""
    for line in _text(root, "proc/self/cgroup").splitlines():
        _, controllers, group = line.split(":", 2)
        names = [name for name in group.split("/") if name]
        for tree in {"", controller}.intersection(controllers.split(",")):
            for depth in range(len(names) + 1):
                yield os.path.join(root, "sys/fs/cgroup", tree, *names[:depth])


def _text(*path: str) -> str:
    try:
        with open(os.path.join(*path), encoding="utf-8", errors="replace") as file:
            return file.read().strip()
    except OSError:
        return ""
