import copy
import pickle

import numpy as np
import pytest
from played import VARIANTS, random_game, scripted

import ur
from ur.support.folders import data_dir


@pytest.mark.parametrize("variant", VARIANTS)
def test_undo_walks_back_through_every_pass_and_extra_roll(variant):
    game = random_game(variant)
    plies = game.plies
    assert game.winner is game.state.winner is not None
    assert any(ply.move.extra_roll for ply in plies)
    for count in reversed(range(len(plies))):
        assert game.undo() == plies[count]
        assert (game.state, game.plies, game.winner) == (plies[count].state, plies[:count], None)
    with pytest.raises(ur.UrError, match="no move to undo"):
        game.undo()


def test_a_seeded_game_rolls_as_seeded_dice_do():
    dice, game = ur.Dice(seed=5), random_game(seed=5)
    assert [ply.state.roll for ply in game.plies] == [dice.roll() for _ in game.plies]


def rolls_of_first_moves(game, count=30):
    rolls = []
    for _ in range(count):
        rolls.append(game.roll())
        game.play(game.state.legal_moves()[0])
    return rolls


@pytest.mark.parametrize(
    "clone", [ur.Game.copy, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_copy_rolls_the_same_and_is_independent(clone):
    game = random_game(plies=10, light="Ann")
    twin = clone(game)
    assert twin == game
    twin.tags["Light"] = "Bo"
    rolls = rolls_of_first_moves(twin)
    assert (len(game.plies), game.name("light")) == (10, "Ann")
    assert rolls_of_first_moves(game) == rolls


def test_undo_never_buys_other_dice():
    game = ur.Game()
    rolls = rolls_of_first_moves(game)
    while game.plies:
        game.undo()
    game.play(game.state.legal_moves()[-1])
    assert rolls_of_first_moves(game, 29) == rolls[1:]


@pytest.mark.parametrize(
    ("reason", "loser", "winner", "result"),
    [
        ("resigned", ur.DARK, ur.LIGHT, "dark resigned"),
        ("forfeited", "light", ur.DARK, "light forfeited"),
        ("abandoned", None, None, "abandoned"),
    ],
)
def test_an_early_ending_stops_play_until_it_is_undone(reason, loser, winner, result):
    game = random_game(plies=5)
    game.end(reason, loser)
    assert (game.over, game.winner, game.result) == (True, winner, result)
    for action in (game.roll, lambda: game.play("pass"), lambda: game.resign("dark")):
        with pytest.raises(ur.IllegalMoveError, match=f"over: {result}"):
            action()
    assert game.undo() is None
    assert (game.over, len(game.plies), game.result) == (False, 5, "unfinished")


def test_a_note_passes_from_the_roll_to_its_ply_and_back():
    game = ur.Game()
    game.roll(np.int64(2))
    game.note = "hm"
    assert (game.play(np.int8(0)).note, game.note) == ("hm", "")
    game.undo()
    assert game.note == "hm"


def test_a_start_with_a_roll_keeps_it_for_the_first_ply():
    game = ur.Game(start="blitz 2/5 dark 3")
    assert game == ur.Game("blitz", start="2/5 dark 3")
    assert (game.variant.name, game.start.roll, game.state.roll) == ("blitz", None, 3)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: ur.Game().play("0-2"), "must roll"),
        (lambda: ur.Game().roll(5), "impossible"),
        (lambda: ur.Game(start="0/0 light 2").roll(), "already rolled 2"),
        (lambda: scripted("0/0 light", (2, "0-3")), "moves that piece to square 2"),
        (lambda: ur.Game("quick", start=ur.State()), "for finkel, but the variant is quick"),
        (lambda: ur.Game(light=3), "name must be text"),
        (lambda: ur.Game(tags={"Round": 3}), "'Round' must be text"),
        (lambda: ur.Game(tags="x"), "dict"),
        (lambda: ur.Game().end("forfeited"), "which side"),
        (lambda: ur.Game().end("bored"), "unknown ending"),
        (lambda: ur.Game().resign(None), "unknown side"),
        (lambda: ur.Game().dumps("pgn"), "unknown record format"),
        (lambda: ur.Game.load(3), "path"),
    ],
)
def test_misuse_is_refused(action, message):
    with pytest.raises(ur.UrError, match=message):
        action()


def test_the_data_directory_moves_and_is_made(tmp_path, monkeypatch):
    monkeypatch.setenv("UR_DATA_DIR", str(tmp_path / "a" / "b"))
    assert data_dir() == tmp_path / "a" / "b"
    assert data_dir().is_dir()
