"""Where the shipped networks are at their worst: in won races, and in their own win chances."""

import functools
import itertools

import numpy as np
import pytest

import ur
from ur.learning import Batch

LATE = 2, 3, 4  # pieces that the mover has left, all on its last six squares
WON, CLEAR_LEAD = 0.99, 0.00004
DRAWN, JUDGED = 2_000_000, 5000
SIDE_BITS, TRAY_SHIFT, ROLL_SHIFT = 30, 27, 61  # of a key


@functools.cache
def sides(variant, side):
    """Every way to place one side's pieces: its part of a key, its pieces left and on the board, the square of the
    last, and as bits the shared tiles that it holds."""
    squares = range(1, variant.length + 1)
    shared = sorted(set.intersection(*({variant.tile(owner, square) for square in squares} for owner in ur.Side)))
    bits = {tile: 1 << place for place, tile in enumerate(shared)}
    found = []
    for count in range(variant.pieces + 1):
        for held in itertools.combinations(squares, count):
            tiles = sum(bits.get(variant.tile(side, square), 0) for square in held)
            for waiting in range(not count, variant.pieces - count + 1):
                key = (sum(1 << square - 1 for square in held) | waiting << TRAY_SHIFT) << SIDE_BITS * (side is ur.DARK)
                found.append((key, count + waiting, count, 0 if waiting else held[0], tiles))
    return np.array(found, [("key", np.uint64), ("left", int), ("out", int), ("last", int), ("tiles", int)])


def late_set_ups(variant, contact):
    """With their rolls. There is contact if the opponent stands on a shared tile."""
    rng, light, dark = np.random.default_rng(1), sides(variant, ur.LIGHT), sides(variant, ur.DARK)
    light = drawn(rng, light[np.isin(light["left"], LATE) & (light["last"] > variant.length - 6)])
    dark = drawn(rng, dark[(dark["tiles"] != 0) == contact])
    keys = (light["key"] | dark["key"])[light["tiles"] & dark["tiles"] == 0]
    return rng.permutation(np.unique(Batch(variant).with_rolls(keys, rng.integers(1, 5, len(keys)))))


def drawn(rng, ways):
    """Every pair of pieces left and pieces on the board is as likely as any other."""
    kinds = 8 * ways["left"] + ways["out"]
    odds = 1 / np.bincount(kinds)[kinds]
    return rng.choice(ways, DRAWN, p=odds / odds.sum())


def errors(solution, keys):
    batch = Batch(solution.variant)
    return 100 * abs(batch.evaluate(keys, evaluator="net") - batch.evaluate(keys, evaluator=solution))


@pytest.mark.parametrize("source", ["contact", "no contact", "random play"])
def test_won_races(benchmark, record_figures, solution, source):
    variant, batch = solution.variant, Batch(solution.variant)
    if source == "random play":
        keys = batch.sample(DRAWN, agent="random", seed=1)
    else:
        keys = late_set_ups(variant, source == "contact")
    keys = keys[batch.masks(keys).sum(axis=1) > 1]
    values = np.nan_to_num(batch.action_values(keys, evaluator=solution), nan=-1)
    second, best = np.sort(values, axis=1)[:, -2:].T
    races = np.flatnonzero((best > WON) & (best - second > CLEAR_LEAD))[:JUDGED]
    if not len(races):
        pytest.skip("no such race was drawn")
    chosen = benchmark.pedantic(batch.best_actions, (keys[races], 5))
    record_figures(races=len(races), percent_wrong=100 * np.mean(chosen != values[races].argmax(axis=1)))


@pytest.mark.parametrize("count", [20_000, 1_000_000])
def test_error_in_perfect_play(benchmark, record_figures, solution, count):
    keys = Batch(solution.variant).sample(count, agent=ur.agent(evaluator=solution), seed=1)
    found = benchmark.pedantic(errors, (solution, keys & np.uint64((1 << ROLL_SHIFT) - 1)))
    record_figures(mean_points=found.mean(), worst_points=found.max())


def test_error_over_the_whole_table(benchmark, record_figures, solution):
    def summed():
        dark = sides(solution.variant, ur.DARK)
        keys, tiles = dark["key"].copy(), dark["tiles"].copy()
        for light in sides(solution.variant, ur.LIGHT):
            found = errors(solution, keys[tiles & light["tiles"] == 0] | light["key"])
            yield len(found), found.sum(), found.max()

    counts, sums, worst = zip(*benchmark.pedantic(list, (summed(),)), strict=True)
    assert sum(counts) == solution.size
    record_figures(mean_points=sum(sums) / sum(counts), worst_points=max(worst))
