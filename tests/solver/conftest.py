import math
import threading

import pytest

import ur
from ur.solver import _run


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """A table cache of this test's own, which does not exist yet."""
    monkeypatch.setenv("UR_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def solve_in_step(monkeypatch):
    """`ur.solve`, with each layer held back for a whole report, so that no solve is too quick to be seen under way."""
    converge, changed, reports = _run.converge, threading.Condition(), 0

    def count(more):
        nonlocal reports
        with changed:
            reports += more
            changed.notify_all()

    def held_back(*arguments):
        with changed:
            wanted = reports + 2
            changed.wait_for(lambda: reports >= wanted)
        return converge(*arguments)

    def solve(variant, progress=lambda done: None, **options):
        def report(done):
            try:
                progress(done)
            except BaseException:
                count(math.inf)
                raise
            count(1)

        with monkeypatch.context() as patch:
            patch.setattr(_run, "converge", held_back)
            patch.setattr(_run, "_REPORT_SECONDS", 0.001)
            return ur.solve(variant, progress=report, **options)

    return solve
