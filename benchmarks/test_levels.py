"""The ten levels against perfect play, with the luck of the dice taken out."""

import itertools

import pytest

import ur
from ur.agents import NUMBERED_LEVELS
from ur.matches.statistics import elo


def test_levels(benchmark, record_figures, solution):
    variant, perfect = solution.variant, ur.agent(evaluator=solution)
    games = 20_000 if variant is ur.Variant() else 4000

    def play():
        return [ur.match(level, perfect, variant, games=games, seed=2, solution=solution) for level in NUMBERED_LEVELS]

    results = benchmark.pedantic(play, rounds=1)
    for result in results:
        low, high = result.adjusted_interval
        print(f"{result.names[0]:<8} {result.adjusted_win_rate:.2%} ({low:.2%}-{high:.2%})")
    ratings = [elo(result.adjusted_win_rate) for result in results]
    steps = [higher - lower for lower, higher in itertools.pairwise(ratings)]
    record_figures(least_step_in_elo=min(steps), greatest_step_in_elo=max(steps))
    assert min(steps) > 0
    if variant is ur.Variant():
        print("Elo:", *(f"{rating:.0f}" for rating in ratings))
        assert ratings == pytest.approx(range(-540, 1, 60), abs=20)


@pytest.mark.parametrize("solution", ["finkel"], indirect=True)
def test_captures_passed_up(benchmark, record_figures, solution):
    """Where perfect play's move is a capture on squares 9 to 12, how often each level makes another."""
    batch = ur.learning.Batch()
    keys = batch.sample(400_000, agent=ur.agent(evaluator=solution), seed=1)
    states = [ur.State.from_key(key, "finkel") for key in keys[batch.masks(keys).sum(axis=1) > 1]]
    bests = zip(states, map(solution.best_move, states), strict=True)
    captures = [
        (state, state.legal_moves().index(best)) for state, best in bests if best.capture and 9 <= best.dst <= 12
    ]

    def share(level):
        player = ur.agent(level).player(solution.variant)
        return 1 - sum(player.chances(state)[best] for state, best in captures) / len(captures)

    shares = benchmark.pedantic(lambda: [share(level) for level in NUMBERED_LEVELS], rounds=1)
    print(f"Of {len(captures):,} captures:", *(f"{share:.1%}" for share in shares))
    record_figures(greatest_share=max(shares))
    assert max(shares) < 0.1
