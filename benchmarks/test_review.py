"""How long a review takes once the table is open, and how the readers' time grows with a record's length."""

import random
import timeit

import pytest

import ur

REVIEW_TARGET_MS = 10


def random_game(variant, plies=100_000):
    game, chooser = ur.Game(variant, seed=1), random.Random(1)
    for _ in range(plies):
        if not game.over:
            game.roll()
            game.play(chooser.choice(game.state.legal_moves()))
    return game


@pytest.mark.parametrize("form", ["figures", "data"])
@pytest.mark.parametrize("variant", ["quick", "finkel"])
def test_review(benchmark, record_figures, variant, form):
    """Random moves make the most mistakes. `data` adds the totals and every reason."""
    ur.solve(variant)
    game = random_game(variant)
    benchmark(lambda: ur.review(game) if form == "figures" else ur.review(game).as_dict())
    record_figures(ms=1000 * benchmark.stats["min"], target_ms=REVIEW_TARGET_MS, plies=len(game.plies))


def passes(count):
    """As long a game as is wanted."""
    game = ur.Game()
    for _ in range(count):
        game.roll(0)
        game.play(ur.PASS)
    return game


@pytest.mark.parametrize("format", ["ur", "json", "rgn"])
def test_loading(benchmark, record_figures, format):
    game = random_game("finkel")
    benchmark(ur.Game.loads, game.dumps(format))
    short, long = (
        min(timeit.repeat(lambda text=text: ur.Game.loads(text), number=1, repeat=3))
        for text in (passes(count).dumps(format) for count in (5_000, 50_000))
    )
    record_figures(us_a_ply=1e6 * benchmark.stats["min"] / len(game.plies), times_as_long_for_10x=long / short)
