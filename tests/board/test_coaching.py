"""Puzzles and habits, as the page is told of them."""

import base64
import zlib

import pytest

import ur
from ur.board import _coaching
from ur.board.limits import BoardLimits
from ur.board.message import Message
from ur.board.requests import Board


def ask(kind, **fields):
    return Board(lambda variant, progress: ur.solve(variant), BoardLimits()).request(kind).answer(Message(fields))


def kept(game):
    plies = [{"roll": ply.state.roll, "move": str(ply.move)} for ply in game.plies]
    return {"start": game.start.notation(), "plies": plies}


def test_a_judgement_has_each_sides_mistakes():
    game = {"start": "quick 3,8/7 light", "plies": [{"roll": 4, "move": "8-12"}]}
    why, sides = ur.explain(ur.State.parse("quick 3,8/7 light 4"), "8-12"), ask("judge", game=game)["sides"]
    mistake = {"position": why.state.notation(), "theme": why.theme, "loss": pytest.approx(why.loss)}
    assert (sides["light"]["mistakes"], sides["dark"]["mistakes"]) == ([mistake], [])


def test_judgements_add_up_to_the_librarys_habits():
    games = ur.match("random", "easy", "quick,pieces=2", games=12, seed=1, records=True).records
    report = ask("habits", games=[ask("judge", game=kept(game))["sides"]["dark"]["figures"] for game in games])
    expected = ur.habits(games, ur.DARK).as_dict()
    assert report.pop("by_game") == [pytest.approx(row) for row in expected["by_game"]]
    assert report == {name: pytest.approx(expected[name]) for name in report}
    for row in [], [1, 1, 0.5, 0, 0, 0], [1, 1, "0", 1, 0, 0], None:
        with pytest.raises(ur.UrError, match="a game's figures"):
            ask("habits", games=[row])


def test_a_link_holds_a_game_whole_or_is_refused():
    (game, _) = ur.match("random", "easy", games=2, seed=1, records=True).records
    game.undo()
    game.tags.update({"Light": "1. dark 2", "Event": "Zoë's"})
    game.resign(ur.DARK)
    packed = ask("pack", file=base64.b64encode(game.dumps().encode()).decode())["packed"]
    assert len(packed) < 5 * len(game.plies) and packed.replace("-", "").replace("_", "").isalnum()
    assert ur.Game.loads(base64.b64decode(ask("unpack", packed=packed)["file"])) == game
    too_long = base64.urlsafe_b64encode(zlib.compress(game.dumps().encode() + b"\n" * 700_000)).decode()
    for bad in "", "é", packed[:-3], packed[:40] + packed[44:], too_long:
        with pytest.raises(ur.UrError, match="does not hold a whole game"):
            ask("unpack", packed=bad)


def test_a_puzzle_explains_every_move_in_the_pages_words():
    best, worse = ask("puzzle", position="quick 8/0 light 1")["moves"]
    assert (best["move"], best["loss"], worse["move"], bool(worse["verdict"])) == ("0-1", 0, "8-9", True)
    assert worse["why"].startswith(best["name"].capitalize()) and worse["name"] in worse["why"]


def test_a_theme_that_lacks_a_difficulty_gives_the_nearest(monkeypatch):
    def puzzles(variant, count, seed, theme, difficulty):
        if theme == "race" or difficulty in (1, 2):
            raise ur.UrError("found no puzzles")
        return ur.puzzles(variant, count, seed, theme, difficulty)

    monkeypatch.setattr(_coaching, "puzzles", puzzles)
    assert ask("puzzle", variant="quick", seed=1, difficulty=1)["difficulty"] == 3
    with pytest.raises(ur.UrError, match="no puzzles on this theme"):
        ask("puzzle", variant="quick", seed=1, difficulty=1, theme="race")
