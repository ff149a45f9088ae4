"""Puzzles and habits, as the page is told of them."""

import pytest

import ur
from ur.board import _coaching
from ur.board.limits import BoardLimits
from ur.board.message import Message
from ur.board.requests import Board


def ask(kind, **fields):
    return Board(lambda variant, progress: ur.solve(variant), BoardLimits()).request(kind).answer(Message(fields))


def test_a_game_with_no_side_gives_both_sides_mistakes():
    game = {"start": "quick 3,8/7 light", "plies": [{"roll": 4, "move": "8-12"}]}
    state = ur.State.parse("quick 3,8/7 light 4")
    found = [ask("habits", games=[{"game": game, "side": side}])["mistakes"] for side in (None, "dark")]
    assert found == [[{"position": state.notation(), "theme": ur.explain(state, "8-12").theme}], []]


def test_a_puzzle_explains_every_move_in_the_pages_words():
    best, worse = ask("puzzle", position="quick 8/0 light 1")["moves"]
    assert (best["move"], best["loss"], worse["move"], bool(worse["verdict"])) == ("0-1", 0, "8-9", True)
    assert worse["why"].startswith(best["label"].capitalize()) and worse["label"] in worse["why"]


def test_a_theme_that_lacks_a_difficulty_gives_the_nearest(monkeypatch):
    def puzzles(variant, count, seed, theme, difficulty):
        if theme == "race" or difficulty in (1, 2):
            raise ur.UrError("found no puzzles")
        return ur.puzzles(variant, count, seed, theme, difficulty)

    monkeypatch.setattr(_coaching, "puzzles", puzzles)
    assert ask("puzzle", variant="quick", seed=1, difficulty=1)["difficulty"] == 3
    with pytest.raises(ur.UrError, match="no puzzles on this theme"):
        ask("puzzle", variant="quick", seed=1, difficulty=1, theme="race")
