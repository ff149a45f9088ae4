import math
import threading

import pytest

import ur
from ur.solver.kernels import run


@pytest.fixture
def solve_in_step(monkeypatch):
    """`ur.solve`, with each layer held back for a whole report, so that no solve is too quick to be seen under way."""
    converge, changed, reports = run.converge, threading.Condition(), 0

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
            patch.setattr(run, "converge", held_back)
            patch.setattr(run, "_REPORT_SECONDS", 0.001)
            return ur.solve(variant, progress=report, **options)

    return solve
