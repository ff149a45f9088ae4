"""Games for the tests of records and review."""

import random

import ur

VARIANTS = [*map(str, ur.Variant.presets()), "finkel,path=murray,pieces=2", "masters,path=skiriuk,pieces=2"]


def random_game(variant="finkel", seed=1, plies=10_000, **options):
    game, chooser = ur.Game(variant, seed=seed, **options), random.Random(seed)
    for _ in range(plies):
        if game.over:
            break
        game.roll()
        game.play(chooser.choice(game.state.legal_moves()))
    return game


def scripted(start, *plies):
    """The game from the position `start`, with a (roll, move) for each ply."""
    game = ur.Game(start=start)
    for roll, move in plies:
        game.roll(roll)
        game.play(move)
    return game
