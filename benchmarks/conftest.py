"""Prints the figures that a benchmark works out, beside pytest-benchmark's own times."""

import pytest

FIGURES = {}


@pytest.fixture
def record_figures(request, benchmark):
    """Takes figures by keyword, for the summary and for `--benchmark-json`."""

    def record(**figures):
        benchmark.extra_info.update(figures)
        FIGURES[request.node.name] = benchmark.extra_info

    return record


def pytest_terminal_summary(terminalreporter):
    for name, figures in FIGURES.items():
        words = (
            f"{figure:14,.{2 if figure >= 1 else 6}f} {unit.replace('_', ' ')}" for unit, figure in figures.items()
        )
        terminalreporter.write_line(f"{name:<50}{''.join(words)}")
