import json
import pickle
import random

import pytest
from reference import random_variant

import ur


def test_each_has_one_clear_answer_by_the_solution_and_none_comes_twice(cache):
    found = ur.puzzles("quick", 150)
    solution = ur.solve("quick")
    for puzzle in found:
        best, second, *_ = solution.analyse(puzzle.state)
        assert puzzle.best == best.move and best.win_chance - second.win_chance >= 0.02
        assert puzzle.theme == ur.explain(puzzle.state, depth=5).theme
        assert [move for move in puzzle.state.legal_moves() if not puzzle.grade(move).loss] == [puzzle.best]
    states = [puzzle.state for puzzle in found]
    assert len({(state.pieces(state.turn), state.pieces(state.turn.other), state.roll) for state in states}) == 150
    assert ur.puzzles("quick", 5) == found[:5] != ur.puzzles("quick", 5, seed=2)


def test_under_any_house_rules_the_answer_is_the_solutions():
    checked = 0
    for seed in range(12):
        variant = random_variant(random.Random(seed)).replace(pieces=2)
        try:
            solution = ur.solve(variant)
        except ur.UrError:
            with pytest.raises(ur.UrError, match="a game may never end"):
                ur.puzzles(variant)
            continue
        for puzzle in ur.puzzles(variant, 10, seed):
            best, second = solution.analyse(puzzle.state)
            assert puzzle.answers == (puzzle.best,) == (best.move,) and best.win_chance - second.win_chance >= 0.02
            checked += 1
    assert checked >= 80


def test_a_puzzle_that_classic_gets_wrong():
    puzzle = ur.Puzzle(ur.State.parse("quick,dice=d6 9,11/6,7,14 light 6"))
    assert (str(puzzle.best), round(puzzle.margin, 3), round(puzzle.grade("0-6").loss, 3)) == ("9-15", 0.014, 0.014)


def test_weaker_players_fail_harder_puzzles_more_often():
    sets = [ur.puzzles(count=80, difficulty=difficulty) for difficulty in (1, 3, 5)]
    assert [{puzzle.difficulty for puzzle in each} for each in sets] == [{1}, {3}, {5}]
    for player in (ur.agent("easy", seed=1), ur.agent("greedy"), ur.agent("level:3", seed=1)):
        low, middle, high = (sum(player(puzzle.state) != puzzle.best for puzzle in each * 10) for each in sets)
        assert low < middle < high


@pytest.mark.parametrize("theme", ur.THEMES)
def test_every_theme_has_puzzles(theme):
    assert [puzzle.theme for puzzle in ur.puzzles(count=2, theme=theme.upper().replace(" ", "-"))] == [theme] * 2


def test_a_puzzle_keeps_its_answer_out_of_sight_and_comes_back_from_its_position():
    (puzzle,) = ur.puzzles("masters,dice=d6,pieces=2", 1)
    assert str(puzzle.best) not in str(puzzle) and repr(puzzle.best) not in repr(puzzle)
    assert "<svg" in puzzle._repr_html_() and puzzle.method == "perfect play (exact)"
    stored = json.loads(json.dumps(puzzle.as_dict()))
    assert ur.Puzzle(ur.State.parse(stored["position"])) == puzzle == pickle.loads(pickle.dumps(puzzle))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ur.puzzles(theme="fork"), "choose from capture"),
        (lambda: ur.puzzles(difficulty=6), "from 1 to 5"),
        (lambda: ur.puzzles(count=-1), "count"),
        (lambda: ur.puzzles(seed="x"), "seed"),
        (lambda: ur.puzzles("finkel,pieces=1"), "found no puzzles in finkel,pieces=1"),
        (lambda: ur.puzzles("blitz,pieces=2", theme="middle rosette"), "no puzzles on 'middle rosette'"),
        (lambda: ur.puzzles("masters,dice=d6"), "run `ur solve masters,dice=d6`"),
        (lambda: ur.Puzzle(ur.State(roll=2)), "only one legal move"),
        (lambda: ur.Puzzle(ur.State.parse("3/5 light 2")).grade(None), "expected a Move"),
    ],
)
def test_what_cannot_be_had_is_refused(call, cause):
    with pytest.raises(ur.UrError, match=cause):
        call()
