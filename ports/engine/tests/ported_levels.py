"""The levels as the ports have them: with the game's evaluator, where Python's might use a solution."""

import ur
from ur.agents import players
from ur.rules import seed_stream
from ur.search import engine, evaluators


def level(number, seed, variant, evaluator):
    if evaluator == "net":
        return ur.agent(f"level:{number}", seed=seed)
    if number == players.TOP_LEVEL:
        return ur.agent("hard")
    player = players.LevelPlayer(variant, engine.searcher_for(evaluators.resolve(evaluator, variant), 1), number)
    player.stream = seed_stream(seed)
    return player.move
