import io
from xml.etree import ElementTree

import numpy as np
import pytest

import ur
from ur.draw import Arrow, png_board, svg_board, text_board
from ur.draw.pixels import picture

STATE = ur.State(light=[2, 8], dark=[5, 14], turn="dark", roll=1)


@pytest.mark.parametrize("draw", [text_board, svg_board, png_board])
def test_a_state_draws_as_its_pieces_do(draw):
    state = STATE.without_roll()
    assert draw(state, numbers="dark") == draw("finkel", [2, 8], [5, 14], numbers=ur.DARK)
    assert len({draw(state), draw(state, numbers="light"), draw(state, numbers="dark")}) == 3
    with pytest.raises(ur.UrError, match="has its own pieces"):
        draw(state, [1], [])


@pytest.mark.parametrize("draw", [svg_board, png_board])
def test_a_move_is_an_arrow_of_the_side_to_move(draw):
    arrows = [Arrow(ur.DARK, move.src, move.dst) for move in STATE.legal_moves()]
    assert draw(STATE, arrows=STATE.legal_moves()) == draw(STATE, arrows=arrows) != draw(STATE)
    assert draw(STATE, arrows=[ur.PASS]) == draw(STATE)
    with pytest.raises(ur.UrError, match="with a State a Move"):
        draw("finkel", [], [], arrows=STATE.legal_moves())


@pytest.mark.parametrize("draw", [text_board, svg_board, png_board])
def test_safe_squares_are_drawn(draw):
    changes = "safe_rosettes=no", "safe_squares=6", "safe_squares=7", "safe_rosettes=no,safe_squares=8"
    assert len({draw(ur.State(f"finkel,{change}", light=[6, 8])) for change in changes}) == 4


def test_the_svg_numbers_every_square():
    def labels(**options):
        return [text.text for text in ElementTree.fromstring(svg_board(STATE, **options)).findall("{*}g/{*}text")]

    assert (labels(), labels(numbers="light")) == ([], [str(square) for square in range(1, 15)])


@pytest.mark.parametrize("variant", ["finkel", "aseb", "finkel,path=murray"])
def test_a_png_holds_the_pixels(variant):
    image = pytest.importorskip("PIL.Image")
    state, arrows = ur.State(variant, light=[3], roll=2), [Arrow(ur.LIGHT, 3, 5, "#FF00FF")]
    pixels = np.asarray(image.open(io.BytesIO(png_board(state, arrows=arrows, numbers="light")._repr_png_())))
    assert np.array_equal(pixels, picture(state, arrows, "light"))
    assert (pixels == (255, 0, 255)).all(axis=2).sum() > 200
    with pytest.raises(ur.UrError, match="written like #15803d"):
        png_board(state, arrows=[Arrow(ur.LIGHT, 3, 5, "red")])


def test_a_state_describes_only_its_legal_moves():
    assert STATE.describe(STATE.parse_move(14)) == "bear off from 14 (C7)"
    with pytest.raises(ur.IllegalMoveError):
        STATE.describe(ur.Move(2, 3))
