"""Shares the solved presets, and prints the figures that a benchmark works out beside pytest-benchmark's own times."""

import os

import pytest

import ur

FIGURES = {}


@pytest.fixture
def record_figures(request, benchmark):
    """Takes figures by keyword, for the summary and for `--benchmark-json`."""

    def record(**figures):
        benchmark.extra_info.update(figures)
        FIGURES[request.node.name] = benchmark.extra_info

    return record


@pytest.fixture(scope="module", params=ur.Variant.presets(), ids=str)
def solution(request):
    """Each preset's, which is solved unless UR_TABLES names a cache that has it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("UR_CACHE_DIR", os.environ.get("UR_TABLES") or os.environ["UR_CACHE_DIR"])
        return ur.solve(request.param)


def pytest_terminal_summary(terminalreporter):
    for name, figures in FIGURES.items():
        words = (
            f"{figure:14,.{2 if figure >= 1 else 6}f} {unit.replace('_', ' ')}" for unit, figure in figures.items()
        )
        terminalreporter.write_line(f"{name:<50}{''.join(words)}")
