"""Uses of stored things through the public API, each giving plain data. `make.py` records them, and tests repeat them.

Stored pickles name this module, for its agents and evaluators, from `rearmost` to `races`.
"""

import inspect
import itertools
import json
import zlib
from collections.abc import Sequence

import numpy as np
from click.testing import CliRunner

import ur
from ur.cli import main

TWO = "finkel,pieces=2"
POSITIONS = ["0/0 light 4", "2/7 light 1", "3,6/8 light 2", "5,9/7,11 dark 2", "8/5+1 light 3", "6,13/2,4 dark 2"]
STATES = [ur.State.parse(f"{TWO} {position}") for position in POSITIONS]
FIGURES = "games wins win_rate interval elo elo_interval loss loss_interval seconds_per_move"
ADJUSTED = "adjusted_win_rate adjusted_interval"
BY_COLOUR = "light_wins dark_wins light_win_rate light_interval captures lead_changes llr starts records"
EXACT = "method best_rate worst_loss worst_position selective"
COSTS = "seconds nodes table_hits"
MEMBERS = {
    "Variant": "name path pieces dice safe_rosettes rosette_rolls capture_rolls length rosettes roll_chances",
    "Move": "src dst capture extra_roll",
    "Choice": "move win_chance",
    "Stats": "depth nodes table_hits seconds",
    "Arrow": "side src dst colour",
    "Interval": "low high",
    "Ply": "state move note",
    "Ending": "reason loser note",
    "Game": "variant start state plies over winner result ending tags note",
    "Review": "game plies sides mistakes turning_points start_chance end_chance evaluator depth method",
    "ReviewedPly": "number side state move best choices forced before_roll after_roll win_chance luck loss verdict",
    "Summary": "decisions mean_loss total_loss accuracy inaccuracies mistakes blunders luck rolls expected_rolls",
    "TurningPoint": "ply swing cause",
    "MatchResult": f"names variant seed losses cut_short plies verdict {FIGURES} {ADJUSTED} {BY_COLOUR}",
    "Standing": f"name {FIGURES}",
    "TournamentResult": "variant seed standings matches",
    "Regret": "loss interval best_rate decisions games method",
    "DepthRow": f"evaluator depth decisions {COSTS} loss loss_interval games win_rate {ADJUSTED} {EXACT}",
    "Forecast": "names variant start win_chance plies plies_sd captures passes loss",
    "Explanation": "state best other win_chance margin loss theme text method",
    "Puzzle": "state best margin theme difficulty method",
    "Openings": "variant plies method rows",
    "RulesOfThumb": "variant games decisions method rows",
    "Habits": "player method games wins decisions total_loss opponent_loss luck accuracy trend direction examples rows",
    "MatchError": "args state result earlier",
    "Step": "keys turns masks observations rewards terminated truncated reached",
}


def rearmost(state):
    return state.legal_moves()[0]


def rearmost_actions(keys):
    return [rearmost(ur.State.from_key(key, TWO)).src for key in keys]


def even_chances(keys):
    masks = ur.learning.Batch(TWO).masks(keys)
    return masks / masks.sum(axis=1, keepdims=True)


def race(state):
    return 0.5 + (sum(state.pieces(state.turn)) - sum(state.pieces(state.turn.other))) / 100


def races(keys):
    return [race(ur.State.from_key(key, TWO)) for key in keys]


def plain(thing):
    """Every documented member of a value, all the way down."""
    if members := MEMBERS.get(type(thing).__name__):
        return {name: plain(getattr(thing, name)) for name in members.split()}
    if inspect.ismethod(thing):
        return plain(thing())
    if isinstance(thing, ur.State):
        return f"{thing.notation()} = {thing.key}"
    if isinstance(thing, Exception):
        return f"{type(thing).__name__}: {thing}"
    if isinstance(thing, np.ndarray | np.generic):
        return thing.tolist()
    if hasattr(thing, "items"):
        return {str(key): plain(value) for key, value in thing.items()}
    if isinstance(thing, Sequence) and not isinstance(thing, str):
        return [plain(item) for item in thing]
    return str(thing) if isinstance(thing, ur.Side) else thing


def run(command, typed=""):
    result = CliRunner().invoke(main, command.split(), input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def positions(variant):
    """Every unfinished position with light to roll."""
    sides = list(itertools.combinations_with_replacement(range(variant.length + 2), variant.pieces))[:-1]
    for light, dark in itertools.product(sides, repeat=2):
        try:
            yield ur.State(variant, light=light, dark=dark)
        except ur.UrError:
            continue


def solution(table):
    values = [table.win_chance(state) for state in positions(table.variant)]
    checksum = zlib.crc32(" ".join(f"{value:.10f}" for value in values).encode())
    return [table.variant.name, table.precision, table.size, len(values), values[0], checksum]


def evaluator(given):
    ask = ur.Engine(given)
    return [[ask.win_chance(state.without_roll(), 0) for state in STATES], engine(ask)]


def engine(given):
    return [{str(move): chance for move, chance in given.analyse(state, 3)} for state in STATES]


def agent(player):
    result = ur.match(player, "random", TWO, games=10, seed=1, solution=False, workers=1)
    return [str(player), " ".join(str(player(state)) for state in STATES * 4), result.wins, result.plies]


def game(played):
    """The game as it stands, and the rolls that come next."""
    before = plain(played)
    for _ in range(8):
        if played.over:
            break
        if played.state.roll is None:
            played.roll()
        played.play(rearmost(played.state))
    return [before, played.dumps()]


def batch(given):
    keys = np.array([state.key for state in STATES], np.uint64)
    return plain(given.step(keys, given.best_actions(keys, 2, evaluator="classic")))


def vector_env(env):
    step, keys = env.step([0, 0]), []
    for _ in range(12):
        step = env.step(step.masks.argmax(axis=1))
        keys.append([step.keys, step.truncated])
    return [plain(step), str(plain(keys))]


def gym_env(env):
    steps = [env.step(env.action_masks().argmax())[4]["key"] for _ in range(5)]
    return plain([steps, env.reset()[1]["key"], env.render_mode])


def gym_vector_env(env):
    return plain([env.step(env.action_masks().argmax(axis=1))[4]["key"] for _ in range(5)])


def aec_env(env):
    steps = []
    for name in env.agent_iter(8):
        env.step(env.last()[0]["action_mask"].argmax())
        steps.append(f"{name} {env.game_state.notation()}")
    return steps


def spiel_state(node):
    while not node.is_terminal():
        assert len(node.history()) < 10_000
        node.apply_action(2 if node.is_chance_node() else node.legal_actions()[0])
    return [str(node.history()), node.game_state.notation(), node.truncated, node.returns()]


USES = {
    "dice": lambda dice: "".join(str(dice.roll()) for _ in range(60)),
    "evaluator": evaluator,
    "engine": engine,
    "solution": solution,
    "agent": agent,
    "game": game,
    "review": lambda review: [plain(review), review.sides["dark"].luck, len(review.as_dict()["plies"])],
    "habits": lambda habits: [plain(habits), habits.as_dict()["phases"], habits.as_dict()["by_game"]],
    "batch": batch,
    "vector_env": vector_env,
    "gym_env": gym_env,
    "gym_vector_env": gym_vector_env,
    "aec_env": aec_env,
    "spiel_game": lambda game: spiel_state(game.new_initial_state()),
    "spiel_state": spiel_state,
    "value": plain,
}


def use(name, thing):
    """A pickle's name starts with its kind."""
    return USES[name.partition("-")[0]](thing)


def seeded(variant):
    """What a seed, `classic` and the agents that do not search give under one set of rules."""
    played = ur.Game(variant, seed=3)
    easy = ur.agent("easy", seed=4)
    while not played.over and len(played.plies) < 40:
        played.roll()
        played.play(easy(played.state))
    states = [ply.state for ply in played.plies[3::6]]
    pairs = itertools.pairwise(["random", "first", "last", "greedy", "easy", "random"])
    matches = [ur.match(*pair, variant, games=20, seed=5, solution=False, workers=1) for pair in pairs]
    return {
        "rules": plain(played.variant),
        "dice": [USES["dice"](ur.Dice(variant, seed)) for seed in (0, 1, 2**63)],
        "game": " ".join(str(ply.move) for ply in played.plies),
        "keys": {state.notation(): state.key for state in states},
        "classic values": [ur.win_chance(s.without_roll(), d, evaluator="classic") for s in states for d in (0, 3)],
        "classic moves": " ".join(str(ur.best_move(ply.state, 4, evaluator="classic")) for ply in played.plies),
        "matches": [f"{result.wins} to {result.losses} in {result.plies} plies" for result in matches],
    }


def printed(command):
    return json.loads(run(f"{command} --json"))


def reply(request):
    return json.loads(run("engine", request + "\n"))
