"""`make test-engine` runs these on what `make js libur` left in dist/. The `slow` ones need `make test-engine-all`."""

import functools
import random
import re

import pytest
from ported_levels import level
from reference import random_states, random_variant

import ur
from ur.rules.variant import presets_holding

SEEDS = 0, 1, 2**63 + 5
PRESETS = [variant.name for variant in ur.Variant.presets()]
FEWER_PIECES = ["finkel,pieces=3", "finkel,pieces=5", "quick,pieces=2", "blitz,pieces=4", "masters,pieces=1"]
# Each suite lists the games to load, as a name, an evaluator and the number of positions to compare.
SUITES = {name: [(name, None, 2000)] for name in PRESETS} | {
    "fewer pieces": [(name, None, 200) for name in FEWER_PIECES],
    "classic": [(name, "classic", 100) for name in PRESETS],
    "house rules": [(random_variant(random.Random(seed)).name, None, 10) for seed in range(300)],
}


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: it installs a large tool, or builds for another processor")


def as_list(move):
    return [move.src, move.dst, move.capture, move.extra_roll]


def answers_for(number, state, evaluator):
    """What the ports must find. Every tenth position also gets the slower searches."""
    engine, variant = searcher(evaluator), state.variant
    found = {
        "key": str(state.key),
        "saved": state.as_dict(),
        "hits": [ur.hit_chance(state, side, (number + at) % (variant.length + 2)) for at, side in enumerate(ur.Side)],
        "moves": [[*as_list(move), str(state.play(move).key)] for move in state.legal_moves()],
        "level": as_list(level(number % 10 + 1, number, variant, evaluator)(state)),
        "best": [as_list(engine.best_move(state, 3))],
        "choices": [[*as_list(move), chance] for move, chance in engine.analyse(state, 1 + number % 3)],
        "chances": [engine.win_chance(state, 2), engine.win_chance(state.without_roll(), number % 3)],
    }
    if evaluator == "net":
        found["perfect"] = as_list(ur.perfect_move(state))
    if number % 10 == 0 and presets_holding(variant):
        found["best"] += [as_list(engine.best_move(state)), as_list(engine.best_move(state, 6, selective=True))]
        found["chances"].append(engine.win_chance(state))
    return found


@functools.cache
def searcher(evaluator):
    return ur.Engine(evaluator)


@functools.cache
def results(name, asked, positions):
    variant = ur.Variant.named(name)
    evaluator = asked or ("net" if presets_holding(variant) else "classic")
    states = list(dict.fromkeys(random_states(variant, 1 + positions // 20, seed=1)))
    states = random.Random(1).sample(states, min(positions, len(states)))
    assert len(states) == positions or variant.pieces == 1
    return {
        "load": [name, asked],
        "rules": {
            "variant": variant.name,
            "evaluator": evaluator,
            "pieces": variant.pieces,
            "length": variant.length,
            "rosettes": list(variant.rosettes),
            "rollChances": list(variant.roll_chances),
        },
        "tiles": [variant.tile(side, square) for side in ur.Side for square in range(1, variant.length + 1)],
        "rolls": {str(seed): [dice.roll() for _ in range(50)] for seed in SEEDS for dice in [ur.Dice(variant, seed)]},
        "answers": [answers_for(number, state, evaluator) for number, state in enumerate(states)],
    }


@pytest.fixture(params=SUITES)
def pythons(request):
    """Python's results for each game of a suite."""
    return [results(*game) for game in SUITES[request.param]]


def mistyped(rng, text, scraps):
    """`text` with up to three words or signs added, replaced or dropped."""
    parts = re.findall(r"\w+|.", text)
    for _ in range(rng.randint(0, 3)):
        at = rng.randrange(len(parts) + 1)
        parts[at : at + rng.randint(0, 1)] = [rng.choice(scraps)]
    return "".join(part.upper() if rng.random() < 0.1 else part for part in parts)


def or_none(read, *arguments):
    try:
        return read(*arguments)
    except ur.UrError:
        return None


@pytest.fixture(scope="session")
def names():
    """Names as people might type them, each with its canonical one, or None if Python refuses it."""
    rng = random.Random(1)

    def numbers(sign, highest):
        return sign.join(str(rng.randint(0, highest)) for _ in range(rng.randint(1, 4)))

    def change():
        dice = ["d4", "d6", "three-binary", "2-8-12-8-2", "0-2-2-2-2-0", "100-156", "1-256", numbers("-", 4)]
        kinds = {
            "path": ["bell", "masters", "skiriuk", "murray", "aseb"],
            "pieces": range(9),
            "dice": dice,
            "safe_rosettes rosette-rolls capture_rolls exact_exit": ["no", "on", "0"],
            "rosettes safe_squares": ["none", "14+8+4", numbers("+", 17), numbers("+", 28)],
            "entry_rolls repeat_rolls": ["none", "1+2+3+4", numbers("+", 7)],
        }
        settings, values = rng.choice(list(kinds.items()))
        return f"{rng.choice(settings.split())}={rng.choice(values)}"

    typed = [",".join([rng.choice(PRESETS), *(change() for _ in range(rng.randint(0, 4)))]) for _ in range(3000)]
    scraps = ["", " ", " ", " ", "\t", ",", "=", "+", "-", "0", "1", "yes", "none", "finkel", "99999999999"]
    typed[::2] = [mistyped(rng, name, scraps) for name in typed[::2]]
    return {name: or_none(lambda name: ur.Variant.named(name).name, name) for name in typed}


@pytest.fixture(scope="session")
def notations():
    """For some rules, positions as people might type them, each with its notation, or None if Python refuses it."""
    rng, found = random.Random(1), {}
    scraps = ["", " ", " ", " ", "\r\n", ",", "/", "+", "0", "3", "15", "l", "d", "a3", "b4", "c7", "b12", "quick"]

    def read(text, variant):
        state = ur.State(**ur.rules.notation.read_state(text, variant))
        return state.notation() if state.variant is variant else None

    for variant in map(ur.Variant.named, ["finkel", "aseb", "quick,path=murray,rosettes=2+6"]):
        texts = [state.notation() for state in random_states(variant, 5, seed=2)]
        texts += [text.partition(" ")[2] for text in texts] + ["\ufeff0/0 l", f"{variant} +1/+2 d2"]
        texts += [mistyped(rng, text, scraps) for text in texts]
        found[variant.name] = {text: or_none(read, text, variant) for text in texts}
    return found
