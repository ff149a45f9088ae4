import contextlib
import copy
import inspect
import json
import pickle
import random
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from played import random_game
from reference import random_states, random_variant

import ur
from ur.draw import Arrow, svg_board, text_board


@pytest.mark.parametrize("seed", range(25))
def test_every_form_of_a_state_round_trips(seed):
    variant = random_variant(random.Random(seed))
    for rolled in list(random_states(variant, games=1, seed=seed))[::-7]:
        for state in (rolled, rolled.play(rolled.legal_moves()[0])):
            forms = [
                ur.State.parse(state.notation()),
                ur.State.from_key(np.uint64(state.key), variant),
                eval(repr(state)),
                pickle.loads(pickle.dumps(state)),
                copy.deepcopy(state),
            ]
            assert set(forms) == {state}
        for move in rolled.legal_moves():
            assert rolled.parse_move(str(move)) is move
            assert eval(repr(move)) == pickle.loads(pickle.dumps(move)) == move
            if 0 < move.src < move.dst <= variant.length:
                tiles = (variant.tile(rolled.turn, square) for square in (move.src, move.dst))
                assert rolled.parse_move("-".join(tiles)) is rolled.parse_move(move.src) is move


@pytest.mark.parametrize("variant", ur.Variant.presets(), ids=str)
def test_a_program_may_give_tiles_text_and_bare_moves(variant):
    for state in random_states(variant, games=1, seed=1):
        tiles = {str(side): [variant.tile(side, square) for square in state.squares(side)] for side in ur.Side}
        homes = {f"{side}_home": state.home(side) for side in ur.Side}
        assert ur.State(variant, **tiles, **homes, turn=state.turn, roll=state.roll) == state
        assert json.loads(json.dumps(state.as_dict())) == state.as_dict()
        for move in state.legal_moves():
            bare, game = ur.Move(move.src, move.dst), ur.Game(start=state)
            assert state.play(bare) == state.play(str(move)) == state.play(move)
            assert state.describe(bare) == state.describe(move)
            assert game.play(bare).move is move


@pytest.mark.parametrize("answer", ["2-5", ur.Move(2, 5)])
def test_an_agent_may_answer_as_play_takes_a_move(answer):
    assert ur.agent(lambda state: answer)(ur.State(light=[2], dark=[5], roll=3)) == ur.Move(2, 5, capture=True)


@pytest.mark.parametrize("protocol", range(2, pickle.HIGHEST_PROTOCOL + 1))
def test_pickles_name_only_the_public_module(protocol):
    game = random_game("quick", plies=20)
    review = ur.review(game, depth=1)
    str(review)  # This fills its cached figures.
    for thing in (game.state, game.plies, ur.Move(2, 5), ur.PASS, ur.Dice(), game.variant, game, review):
        stored = pickle.dumps(thing, protocol)
        assert not re.search(rb"\bc?ur\.\w", stored)
        assert isinstance(thing, ur.Dice) or pickle.loads(stored) == thing
    assert pickle.loads(pickle.dumps(ur.PASS, protocol)) is ur.PASS


@pytest.mark.parametrize(("kind", "needed"), [(ur.State, ()), (ur.Move, (2, 5)), (ur.Dice, ("quick", 1))])
def test_a_compiled_class_has_a_true_signature(kind, needed):
    call = inspect.signature(kind).bind(*needed)
    call.apply_defaults()
    assert repr(kind(**call.arguments)) == repr(kind(*needed))


def test_keys_and_notation_never_change():
    state = ur.State("blitz", light=[2, 8], dark=[5], light_home=1, turn=ur.DARK, roll=3)
    assert state.notation() == "blitz 2,8+1/5 dark 3"
    assert state.key == 0b10000010 | 2 << 27 | (0b10000 | 4 << 27) << 30 | 1 << 60 | 4 << 61
    assert ur.State().notation() == "finkel 0/0 light"


@pytest.mark.parametrize(
    "text", ["2,8+1/5 d 3", "\ufeff FINKEL  8, 2 + 1 / 5  Dark 3\r\n", "finkel a3,B4+1/b1 D 3", "0,2,8,15/5 dark 3"]
)
def test_notation_as_people_type_it(text):
    assert ur.State.parse(text) == ur.State(light=[2, 8], dark=[5], light_home=1, turn=ur.DARK, roll=3)


@pytest.mark.parametrize(
    "text",
    ["", "finkel", "2/5", "2 5 light", "2/5 red", "2/5 light 3 4", "chess 2/5 light", "2 8/5 l", "1" * 2000, None],
)
def test_malformed_notation(text):
    with pytest.raises(ur.NotationError):
        ur.State.parse(text)


WORDS = ["finkel", "aseb", ",path=murray", ",", "/", "+", " ", "0", "5", "28", "b3", "light", "d", "-", "x", "٣", "="]


@given(st.text() | st.lists(st.sampled_from(WORDS)).map("".join))
def test_any_text_is_read_or_refused(text):
    with contextlib.suppress(ur.UrError):
        state = ur.State.parse(text)
        assert ur.State.parse(state.notation()) == state
    state = ur.State(light=[5], roll=2)
    with contextlib.suppress(ur.UrError):
        assert state.parse_move(text) in state.legal_moves()


@pytest.mark.parametrize("seed", range(25))
def test_a_changed_key_is_a_position_or_is_refused(seed):
    variant = random_variant(random.Random(seed))
    for state in list(random_states(variant, games=1, seed=seed))[::60]:
        for bit in range(64):
            with contextlib.suppress(ur.UrError):
                changed = ur.State.from_key(state.key ^ 1 << bit, variant)
                try:
                    assert eval(repr(changed)).key == state.key ^ 1 << bit
                except ur.UrError:
                    pytest.fail(f"{changed!r} was accepted")


def test_states_are_immutable_and_tell_variants_apart():
    state = ur.State()
    with pytest.raises(AttributeError):
        state.roll = 2
    state.__init__("aseb", light=[3])
    assert state == ur.State() != ur.State("finkel,capture_rolls=yes")


def test_one_number_for_each_piece():
    state = ur.State(light=np.array([0, 0, 15, 3, 15, 0, 9]), dark=(0,) * 7, roll=np.uint8(2))
    assert (state.squares(ur.LIGHT), state.home(ur.LIGHT), state.waiting(ur.LIGHT)) == ((3, 9), 2, 3)
    assert state.pieces(ur.LIGHT) == (0, 0, 0, 3, 9, 15, 15)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ur.State(light=[3, 3]), "two pieces are on tile A2"),
        (lambda: ur.State(light=[6], dark=[6]), "two pieces are on tile B2"),
        (lambda: ur.State("masters", light=[12], dark=[16]), "two pieces are on tile C7"),
        (lambda: ur.State("finkel,path=murray", light=[9, 19]), "two pieces are on tile B5"),
        (lambda: ur.State("quick", light=[1, 2, 3, 4]), "too many pieces"),
        (lambda: ur.State(dark=[1], dark_home=7), "too many pieces"),
        (lambda: ur.State(light_home=10**30), "too many pieces"),
        (lambda: ur.State(light_home=7, dark_home=7), "both sides"),
        (lambda: ur.State(light=[16]), "from 0 to 15"),
        (lambda: ur.State(light=[2.5]), "whole number"),
        (lambda: ur.State(light="28"), "list of squares"),
        (lambda: ur.State(turn=1), "light, dark"),
        (lambda: ur.State(roll=5), "give 0 to 4"),
        (lambda: ur.State().with_roll(-(10**30)), "give 0 to 4"),
        (lambda: ur.State("masters").with_roll(0), "give 1 to 4"),
        (lambda: ur.State(light_home=7, roll=1), "game is over"),
        (lambda: ur.State().legal_moves(), "must roll"),
        (lambda: ur.State().play(ur.PASS), "must roll"),
        (lambda: ur.State(light_home=7).play(ur.PASS), "game is over"),
        (lambda: ur.State(roll=1).play(0), "expected a Move or text"),
        (lambda: ur.State(roll=1).play("0-2"), "moves that piece to square 1"),
        (lambda: ur.State(light=["C3"]), "C3 is not on light's path"),
        (lambda: ur.State("finkel,path=murray", dark=["b3"]), "B3 twice: write square 7 or 21"),
        (lambda: ur.Variant().square(ur.LIGHT, 8), "a tile is text such as 'B4'"),
        (lambda: ur.State(roll=1).play(ur.PASS), "cannot pass"),
        (lambda: ur.State(roll=4).play(ur.Move(0, 4, capture=True)), "another position"),
        (lambda: ur.State(roll=2).play(ur.Move(27, 28)), "there is no square 27"),
        (lambda: ur.State.from_key(0), "no position"),
        (lambda: ur.State.from_key(-1), "a key must be"),
        (lambda: ur.State.from_key(ur.State().key, "quick"), "no position of quick"),
        (lambda: ur.State.parse("finkel,path=murray b3/0 light"), "square 7 or 21"),
        (lambda: ur.hit_chance(ur.State(), ur.LIGHT, 40), "from 0 to 15"),
        (lambda: ur.perft(ur.State(), 99), "from 0 to 13"),
        (lambda: ur.perft(None, 1), "expected a State"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ur.UrError, match=cause):
        call()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0-2", "own piece"),
        ("6", "safe rosette"),
        ("14", "overshoot"),
        ("2-5", "moves that piece to square 4"),
        ("3-5", "no piece on square 3"),
        ("pass", "cannot pass"),
    ],
)
def test_an_illegal_move_says_why(text, cause):
    with pytest.raises(ur.IllegalMoveError, match=cause):
        ur.State(light=[2, 6, 14], dark=[8], roll=2).parse_move(text)


def test_str_draws_the_board():
    assert str(ur.State.parse("2,8+1/5 dark 3")).splitlines()[2:7:2] == [
        "A | * |   | L |   |       | * |   |  light: 4 waiting, 1 home",
        "B | D |   |   | *L|   |   |   |   |",
        "C | * |   |   |   |       | * |   |  dark: 6 waiting, 0 home",
    ]
    numbered = text_board("finkel,path=skiriuk", [19], [], numbers="light")
    assert "L<" in numbered
    assert "9/19" in numbered


def test_svg_is_well_formed_and_keeps_text_as_text():
    assert ElementTree.fromstring(ur.State("aseb", light=[16])._repr_svg_()).tag.endswith("svg")
    caption = '<script>"&'
    picture = svg_board("finkel", [0], [15], arrows=[Arrow(ur.LIGHT, 0, 2, '"><x')], caption=caption)
    assert caption in ElementTree.fromstring(picture).itertext()


@pytest.mark.parametrize("draw", [text_board, svg_board])
def test_a_board_takes_lists_as_a_state_does(draw):
    picture = draw("finkel", [2, 8, 15], [5])
    assert "light: 4 waiting, 1 home" in picture and "dark: 6 waiting, 0 home" in picture
    assert picture == draw("finkel", [0, 0, 0, 0, 2, 8, 15], iter([5]))
    for light, cause in [([2] * 9, "two pieces"), ([5], "tile B1"), ([0] * 8, "too many"), (None, "list of squares")]:
        with pytest.raises(ur.UrError, match=cause):
            draw("finkel", light, [5])


def test_svg_survives_control_characters_and_refuses_bad_options():
    picture = svg_board("finkel", [], [], arrows=[Arrow(ur.LIGHT, 0, 2, "\0")], caption="a\0\x1b\ud800\uffff\nb")
    assert "a\ufffd\ufffd\ufffd\ufffd b" in ElementTree.fromstring(picture).itertext()
    for options in ({"caption": 3}, {"arrows": 3}, {"arrows": [ur.PASS]}, {"arrows": [Arrow(ur.DARK, 0, 2, None)]}):
        with pytest.raises(ur.UrError, match="caption|arrow"):
            svg_board("finkel", [], [], **options)


def test_replace_changes_only_what_it_is_given():
    fields = {"light": [2, 8], "dark": [5], "light_home": 1, "dark_home": 2, "turn": "dark", "roll": 3}
    state = ur.State("finkel", **fields)
    changes = {"light": ["A3", 9], "dark": [], "light_home": 0, "dark_home": 3, "turn": ur.LIGHT, "roll": None}
    for name, value in (changes | {"variant": "masters"}).items():
        assert state.replace(**{name: value}) == ur.State(**fields | {name: value})
    assert state.replace() == state.replace(light=iter(state.pieces("light"))) == state
    for bad in {"light": [5]}, {"light": "2"}, {"dark": 5}, {"roll": 9}, {"variant": "finkel,pieces=2"}:
        with pytest.raises(ur.UrError):
            state.replace(**bad)
    with pytest.raises(TypeError, match="colour"):
        state.replace(colour="dark")
