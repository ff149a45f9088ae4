"""Move generation and the State API, beside the plain-Python reference and PyPI's royalur."""

import random

import pytest
from reference import Rules

import ur

GAMES = 20
ROLLED = ur.State(light=[2, 6, 9], dark=[3, 7], roll=2)


@pytest.mark.benchmark(group="perft 5")
@pytest.mark.parametrize("program", ["ur", "reference"])
def test_perft(benchmark, program):
    rules = Rules(ur.Variant())
    count = benchmark(ur.perft, ur.State(), 5) if program == "ur" else benchmark(rules.perft, rules.start(), 5)
    assert count == 12_469


@pytest.mark.benchmark(group="one call")
@pytest.mark.parametrize(
    ("method", "arguments"),
    [
        pytest.param(ROLLED.without_roll().with_roll, (2,), id="with_roll"),
        pytest.param(ROLLED.legal_moves, (), id="legal_moves"),
        pytest.param(ROLLED.play, ROLLED.legal_moves()[:1], id="play"),
    ],
)
def test_state(benchmark, method, arguments):
    assert benchmark.pedantic(method, arguments, iterations=10_000, rounds=50)


def ur_game(rng):
    state, dice = ur.State(), ur.Dice(seed=rng.getrandbits(32))
    while state.winner is None:
        state = state.with_roll(dice.roll())
        state = state.play(rng.choice(state.legal_moves()))
    return state.winner


def reference_game(rng):
    rules = Rules(ur.Variant())
    position = rules.start()
    while rules.winner(position) is None:
        position = rng.choice(list(rules.moves(position, rng.getrandbits(4).bit_count()).values()))
    return rules.winner(position)


def royalur_game(rng):
    game = pytest.importorskip("royalur").Game.create_finkel()
    while not game.is_finished():
        if game.is_waiting_for_roll():
            game.roll_dice()
        else:
            game.make_move(rng.choice(game.find_available_moves()))
    return game.get_winner()


@pytest.mark.benchmark(group=f"{GAMES} random games")
@pytest.mark.parametrize("play", [ur_game, reference_game, royalur_game])
def test_playouts(benchmark, play):
    rng = random.Random(1)
    assert None not in benchmark(lambda: [play(rng) for _ in range(GAMES)])
