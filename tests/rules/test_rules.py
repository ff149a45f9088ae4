import gzip
import json
import random

import pytest
from reference import Rules, random_states, random_variant

import ur

REFERENCE_NAMES = {
    "masters-4d": "masters,dice=four-binary",
    "murray": "finkel,path=murray",
    "skiriuk": "finkel,path=skiriuk",
}


def fields(move):
    return None if move is ur.PASS else (move.src, move.dst, move.capture, move.extra_roll)


def test_moves_agree_with_royalur(reference_data):
    with gzip.open(reference_data / "moves.jsonl.gz") as file:
        rows = [json.loads(line) for line in file]
    assert len(rows) == 7 * 1500
    for row in rows:
        name, moves = row.pop("rules"), row.pop("moves")
        state = ur.State(REFERENCE_NAMES.get(name, name), **row)
        expected = [(move["src"], move["dst"], move["capture"], move["extra_roll"]) for move in moves]
        assert list(map(fields, state.legal_moves())) == (expected or [None]), state.notation()


def test_perft_agrees_with_royalur(reference_data):
    for name, counts in json.loads((reference_data / "perft.json").read_text()).items():
        state = ur.State(REFERENCE_NAMES.get(name, name))
        assert [ur.perft(state, depth) for depth in range(1, 8)] == counts


def test_perft_from_the_start():
    assert [ur.perft(ur.State(), depth) for depth in (0, 1, 2)] == [1, 5, 28]


def test_perft_keeps_the_roll_of_a_state():
    state = ur.State(light=[2, 6], dark=[7])
    assert sum(ur.perft(state.with_roll(roll), 3) for roll in range(5)) == ur.perft(state, 3)


@pytest.mark.parametrize("seed", range(60))
def test_random_games_under_random_rules_agree_with_the_reference(seed):
    rules = Rules(random_variant(random.Random(seed)))
    for ply, state in enumerate(random_states(rules.variant, games=2, seed=seed, max_plies=400)):
        position = rules.position(state)
        expected = rules.moves(position, state.roll)
        assert list(map(fields, state.legal_moves())) == list(expected)
        for move in state.legal_moves():
            after = state.play(move)
            assert rules.position(after) == expected[fields(move)]
            assert after.winner == {None: None, 0: ur.LIGHT, 1: ur.DARK}[rules.winner(rules.position(after))]
        if ply % 10 == 0:
            assert ur.perft(state.without_roll(), 2) == rules.perft(position, 2)
            for index, side in enumerate(ur.Side):
                for square in state.squares(side):
                    assert ur.hit_chance(state, side, square) == pytest.approx(
                        rules.hit_chance(position, index, square), abs=1e-15
                    )


@pytest.mark.parametrize(
    ("text", "square", "sixteenths"),
    [
        ("finkel 7/5 light", 7, 6),
        ("finkel 7/3,4,5,6 dark", 7, 15),
        ("finkel 8/6 light", 8, 0),  # a safe rosette
        ("blitz 8/6 light", 8, 6),
        ("finkel 13/11 light", 13, 0),  # a private square
        ("masters 12/14 light", 12, 6),  # light's 12 is dark's 16
        ("finkel,path=murray 26/0 light", 26, 6),  # by an entering piece
        ("finkel,path=murray 10/8,16 light", 10, 6),  # two pieces, but one roll
        ("finkel 0/5 light", 6, 4),  # an empty square
        ("finkel 0/5,6 light", 6, 4),  # after capturing there
        ("finkel 0/5 light", 0, 0),
        ("finkel +1/12 light", 15, 0),
    ],
)
def test_hit_chance(text, square, sixteenths):
    assert ur.hit_chance(ur.State.parse(text), ur.LIGHT, square) == sixteenths / 16


def test_the_last_piece_home_wins_and_ends_the_game():
    state = ur.State(light=[14], light_home=6, roll=1)
    (move,) = state.legal_moves()
    end = state.play(move)
    assert (move.extra_roll, end.winner, end.turn, end.legal_moves()) == (False, ur.LIGHT, ur.DARK, ())
    assert ur.perft(end, 3) == 1
