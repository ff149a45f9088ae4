"""Pins a release: writes one small file of each stored kind, and what using it gives.

Run it once, with the release's Python: `python tests/released/make.py tests/released/v3`.
"""

import json
import os
import pickle
import shutil
import sys
import tempfile
from pathlib import Path
from unittest import mock

import released_uses as uses
from released_uses import STATES, TWO

import ur

HOUSE = "finkel,pieces=1,dice=d6,exact_exit=no,rosettes=4+9"
VARIANTS = [*map(str, ur.Variant.presets()), "finkel,path=murray,pieces=3", "masters,path=skiriuk,pieces=2", HOUSE]
COMMANDS = [
    "best finkel 2,8+1/5 light 3 -e classic",
    "best blitz 2,8/5 dark -e classic -d 2",
    "analyse masters 2,8+1/5 light 3 -e classic",
    "review finished.ur -e classic -d 2",
    "match easy greedy -v quick --games 30 --seed 1 --no-loss",
    "tournament easy greedy random -v quick --games 30 --seed 1 --no-loss",
    "depths -v quick -e classic -d 1-2 --decisions 20 --games 0 --no-loss",
    f"forecast easy greedy -v {TWO}",
    "habits finished.ur -p light -e classic -d 2",
    "openings -v quick --plies 2 -e classic -d 2",
    "strategy -v quick --games 20 -e classic -d 2",
]
HERE = {"position": "finkel 2,8+1/5 light", "roll": 3}
REQUESTS = [
    {"command": "hello", "id": "a"},
    {"command": "variants", "variant": "aseb,pieces=4", "id": 1},
    *({"command": command, **HERE} for command in ("state", "moves", "dance")),
    *({"command": "play", "move": move, **HERE} for move in ("A3-B1", "1-4", "?")),
    *({"command": command, "evaluator": "classic", "depth": 3, **HERE} for command in ("best", "analyse", "chance")),
    {"command": "best", "evaluator": "perfect", **HERE},
]


def played(plies, variant=TWO, **settings):
    game, player = ur.Game(variant, seed=2, **settings), ur.agent("random", seed=2)
    while len(game.plies) < plies and not game.over:
        game.roll()
        game.note = {1: "of course", 4: 'two\nlines, "quoted"  # ü'}.get(len(game.plies), "")
        game.play(player(game.state))
    return game


def games():
    resigned = played(8, "masters", light="Zoë", dark="Bo: the 2nd", tags={"Event": "Friday  night", "Round": "3"})
    resigned.end("resigned", ur.DARK, note="late")
    unfinished = played(6, "blitz,pieces=4", start="blitz,pieces=4 2,8+1/5 dark")
    unfinished.roll(1)
    unfinished.note = "thinking"
    return {"resigned": resigned, "unfinished": unfinished, "finished": played(99, start=f"{TWO} 6,10/7,9 light")}


def terminal():
    uses.run("play -v quick -l easy --side dark --name Ann --seed 1", "0\n" * 3)
    streak, saved = Path(os.environ["UR_DATA_DIR"], "streaks", "finkel-pieces-1.json"), {}
    while not (0 < saved.get("wins", 0) < saved.get("best", 0) and "\n3. " in (saved["game"] or "")):
        uses.run("play --streak -v finkel,pieces=1 --name Ann", "\n" * 5)
        saved = json.loads(streak.read_text())
    shutil.copytree(streak.parent, "data/streaks")
    Path("data/games").mkdir()
    [left] = (path for path in streak.parent.parent.glob("games/*") if not ur.Game.load(path).over)
    shutil.copy(left, "data/games/2026-01-01-1200-1.ur")
    return {"save": uses.plain(ur.Game.load(left)), "streak": saved}


def raised(function, *arguments, **keywords):
    try:
        function(*arguments, **keywords)
    except ur.UrError as error:
        return error


def things(net, table):
    """What to pickle, by kind and name. Those with a stream are part of the way through it."""
    with mock.patch("os.path.abspath", str):  # So that the pickle holds no folder.
        on_file = ur.Solution.load("masters-double.urt")
    terms = {"games": 20, "seed": 1, "solution": table, "workers": 1}
    dice, used, engine = ur.Dice("masters", 1), ur.agent("easy", seed=1), ur.Engine("classic", table_mb=1, prune=False)
    dice.roll(), used(STATES[2]), engine.best_move(STATES[2], 3)
    review = ur.review(games()["finished"], evaluator=table)
    review.as_dict()
    vector = ur.learning.VectorEnv(TWO, 2, seed=1, max_plies=9)
    gym, aec = ur.learning.gym_env("quick", "easy", side="random", render_mode="ansi"), ur.learning.aec_env("quick")
    step, spiel = vector.reset(), ur.learning.openspiel_game("quick", max_plies=12)
    gym.reset(seed=1), aec.reset(seed=1), (node := spiel.new_initial_state()).apply_action(4), node.apply_action(0)
    classic, resigned = ur.Classic(danger=0.05), games()["resigned"]
    evaluators = {"classic": classic, "function": uses.race, "net": net}
    many = ur.learning.gym_vector_env("quick", 2, "easy", side="random")
    many.reset(seed=1)
    judged = {"evaluator": "classic", "depth": 2}
    habits_read, habits_fresh = (ur.habits([played(40, "finkel")], ur.LIGHT, **judged) for _ in range(2))
    assert habits_read.puzzles
    heuristics = ("random", "first", "last", "greedy", "easy")
    return {
        "value-rules": [STATES[3], ur.State("aseb"), ur.Move(6, 7, capture=True), ur.PASS, ur.LIGHT, ur.DARK],
        "value-variants": [ur.Variant.named(name) for name in VARIANTS],
        "value-search": [engine.stats, ur.analyse(STATES[2], 2, evaluator="classic")],
        "value-record": [resigned.plies[1], resigned.ending, resigned.tags],
        "value-arrow": ur.draw.Arrow(ur.DARK, 2, 5, "red"),
        "value-match": ur.match("easy", "greedy", TWO, sprt=(0, 20), **terms),
        "value-tournament": ur.tournament(["easy", "greedy", "random"], TWO, **terms),
        "value-regret": ur.regret("greedy", TWO, decisions=500, solution=table),
        "value-depths": ur.compare_depths(TWO, [2], evaluators=["classic"], decisions=50, **terms),
        "value-match-records": ur.match("easy", "greedy", TWO, start=STATES[3], records=True, **terms | {"games": 2}),
        "value-regret-exact": ur.regret("greedy", TWO, exact=True, solution=table),
        "value-depths-exact": ur.compare_depths(TWO, [1, 2], evaluators=["classic"], exact=True, **terms),
        "value-forecast": ur.forecast("easy", "greedy", TWO, solution=table),
        "value-explanation": ur.explain(STATES[2], "3-5", **judged),
        "value-puzzles": ur.puzzles("quick", 2),
        "value-openings": ur.openings("quick", 2, **judged),
        "value-rules-of-thumb": ur.rules_of_thumb("quick", games=20, **judged),
        "habits-read": habits_read,
        "habits-fresh": habits_fresh,
        "value-picture": ur.draw.svg_board(STATES[2]),
        "value-match-error": raised(ur.match, lambda state: ur.PASS, "easy", TWO, **terms),
        "value-errors": [
            kind("why") for kind in (ur.UrError, ur.NotationError, ur.IllegalMoveError, ur.NotSolvedError)
        ],
        "value-step": step,
        "dice-seeded": dice,
        "dice-unseeded": ur.Dice("finkel"),
        "evaluator-classic": classic,
        "evaluator-net": net,
        "evaluator-batched": ur.batched_evaluator(uses.races),
        "engine-classic": engine,
        **{f"engine-own-{name}": ur.Engine(given) for name, given in evaluators.items()},
        "solution-on-file": on_file,
        "solution-in-memory": ur.solve("finkel,path=murray,pieces=1", cache=False),
        **{f"agent-{name}": ur.agent(name) for name in ("first", "last", "greedy", "normal", "hard")},
        **{f"agent-{name}-seeded": ur.agent(name, seed=7) for name in (*heuristics, "normal")},
        **{f"agent-own-{name}": ur.agent(evaluator=given, depth=2) for name, given in evaluators.items()},
        "agent-best-response": ur.best_response("easy", TWO),
        "agent-batched": ur.batched(uses.rearmost_actions),
        "agent-probabilities": ur.agent(ur.batched(uses.even_chances, probabilities=True), seed=7),
        "agent-own-batched": ur.agent(evaluator=ur.batched_evaluator(uses.races), depth=2),
        "agent-used": used,
        "agent-function": ur.agent(uses.rearmost),
        "agent-function-seeded": ur.agent(uses.rearmost, seed=7),
        **{f"game-{name}": game for name, game in games().items()},
        "game-unseeded": ur.Game("quick"),
        "review-read": review,
        "review-fresh": ur.review(games()["unfinished"], evaluator="classic", depth=2),
        "batch": ur.learning.Batch(TWO),
        "vector_env": vector,
        "gym_env": gym,
        "gym_vector_env": many,
        "aec_env": aec,
        "spiel_game": spiel,
        "spiel_state": node,
    }


def main():
    table, net = ur.solve(TWO), ur.train(TWO, decisions=2_000_000)
    Path("cache").mkdir()
    shutil.copy(table.path, "cache")
    ur.solve("masters,pieces=1", cache=False, precision="double").save("masters-double.urt")
    ur.solve("finkel,path=murray,pieces=1", cache=False).save("murray.urt")
    ur.solve(HOUSE, cache=False).save("house.urt")
    table.save("bell.rgu")
    net.save("bell.urnet")
    for name, game in games().items():
        for suffix in ("ur", "json", "rgn"):
            game.save(f"{name}.{suffix}")
    tables = sorted(path for path in Path().rglob("*") if path.suffix in (".urt", ".rgu"))
    expected = {
        "tables": {path.as_posix(): uses.solution(ur.Solution.load(path)) for path in tables},
        "nets": {"bell.urnet": uses.evaluator(net)},
        "records": {name: uses.plain(game) for name, game in games().items()},
        "terminal": terminal(),
        "seeded": {variant: uses.seeded(variant) for variant in VARIANTS},
        "commands": {command: uses.printed(command) for command in COMMANDS},
        "protocol": {request: uses.reply(request) for request in map(json.dumps, REQUESTS)},
        "pickles": {},
    }
    Path("pickles").mkdir()
    # What these play depends on the release, so nothing is recorded for them.
    current = [*map(ur.agent, ("expert", "net:1", "perfect")), ur.agent(), ur.Engine()]
    Path("pickles/current.pickle").write_bytes(pickle.dumps(current))
    inexact = [*map(ur.agent, ("level:3", "level:10", "net:5s", "classic:4s")), ur.Engine(selective=True)]
    Path("pickles/inexact.pickle").write_bytes(pickle.dumps(inexact))
    timed = [ur.agent("net@10ms"), ur.agent("classic:2@9s")]
    Path("pickles/timed.pickle").write_bytes(pickle.dumps(timed))
    for name, thing in things(net, table).items():
        # The network is stored once, and the tests put it back.
        data = pickle.dumps(thing).replace(Path("bell.urnet").read_bytes(), b"<bell.urnet>")
        Path(f"pickles/{name}.pickle").write_bytes(data)
        expected["pickles"][name] = uses.use(name, thing)
    Path("expected").mkdir()
    for part, found in expected.items():
        entries = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in found.items())
        Path(f"expected/{part}.json").write_text("{\n" + ",\n".join(entries) + "\n}\n")


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(exist_ok=True)
    os.chdir(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(UR_CACHE_DIR=f"{scratch}/cache", UR_DATA_DIR=f"{scratch}/data")
        main()
