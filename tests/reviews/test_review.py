import json
import re

import pytest
from played import VARIANTS, random_game, scripted

import ur


def progress_only(state):
    """An evaluator simple enough to work by hand: one point for each square of lead."""
    return 0.5 + (sum(state.pieces(state.turn)) - sum(state.pieces(state.turn.other))) / 100


def test_figures_worked_by_hand():
    # Light's 3 runs to 5 with a 2 and sends 5 squares back. It enters instead.
    game = scripted("finkel,pieces=2 3/5 light", (2, "0-2"), (0, "pass"))
    found = ur.review(game, evaluator=progress_only, depth=1)
    first, second = found.plies
    assert (found.evaluator, found.depth, found.method) == ("progress_only", 1, "progress_only at depth 1 (estimates)")
    assert first.before_roll == pytest.approx(0.48 + 0.02 + 6 / 16 * 0.05)
    assert (first.after_roll, first.win_chance, first.loss) == pytest.approx((0.55, 0.50, 0.05))
    assert first.luck == pytest.approx(0.05 * 10 / 16)
    assert (str(first.best), first.forced, second.forced, second.loss) == ("3-5", False, True, 0)
    light, dark = found.sides[ur.LIGHT], found.sides[ur.DARK]
    assert (light.decisions, light.accuracy, light.mean_loss) == (1, 0, first.loss)
    assert (light.rolls, light.expected_rolls) == ((0, 0, 1, 0, 0), ur.Variant().roll_chances)
    assert (dark.decisions, dark.accuracy, dark.mean_loss, dark.luck) == (0, None, None, second.luck)


@pytest.mark.parametrize(
    ("loss", "verdict"),
    [(0.0099, None), (0.0101, "inaccuracy"), (0.0249, "inaccuracy"), (0.0251, "mistake"), (0.0501, "blunder")],
)
def test_cut_offs(loss, verdict):
    game = scripted("finkel 3/0 light", (2, "0-2"))
    found = ur.review(game, evaluator=lambda state: 0.5 - loss * (5 in state.squares(ur.LIGHT)), depth=1)
    assert found.plies[0].verdict == verdict
    assert (found.plies[0].reason is None) == (verdict is None) == (not found.mistakes)
    light = found.sides[ur.LIGHT]
    counts = {"inaccuracy": light.inaccuracies, "mistake": light.mistakes, "blunder": light.blunders}
    assert counts == {name: name == verdict for name in counts}


def test_a_loss_is_not_rounded_up_to_a_graver_verdict():
    game = scripted("finkel 3/0 light", (2, "0-2"))
    found = ur.review(game, evaluator=lambda state: 0.5 - 0.04996 * (5 in state.squares(ur.LIGHT)), depth=1)
    assert "mistake, 4.99 points" in str(found)
    assert "mistake -4.99" in found.html()


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_search_review_agrees_with_analyse_and_explains_every_mistake(variant):
    found = ur.review(random_game(variant, plies=300), depth=2)
    for ply in found.plies:
        assert list(ply.choices) == ur.analyse(ply.state, 2)
        assert ply.loss >= 0
        assert not (ply.forced and ply.loss)
    assert found.mistakes
    assert all(re.fullmatch(r"[A-Z].{15,}\.", ply.reason) for ply in found.mistakes)


def test_turning_points_are_the_largest_swings_in_order():
    found = ur.review(random_game(), depth=2)
    swings = sorted(found.plies, key=lambda ply: abs(ply.luck - ply.loss))[-5:]
    assert [point.ply.number for point in found.turning_points] == sorted(ply.number for ply in swings)


def test_plain_data_is_json_and_keeps_its_shape():
    game = scripted("finkel,pieces=2 3/5 light", (1, "0-1"), (1, "5-6"), (3, "1-4"))
    game.resign("dark")
    data = ur.review(game, evaluator=progress_only, depth=1).as_dict()
    assert json.loads(json.dumps(data, allow_nan=False)) == data
    assert (data["version"], data["result"], data["winner"], data["depth"]) == (1, "dark resigned", "light", 1)
    assert data["plies"][1]["light_chance"] == 1 - data["plies"][1]["win_chance"]
    last = data["plies"][2]
    assert last.pop("moves")[0] == pytest.approx(
        {"move": "3-6", "src": 3, "dst": 6, "capture": True, "extra_roll": False, "win_chance": 0.57}
    )
    assert last == pytest.approx(
        {
            **{"ply": 3, "side": "light", "position": "finkel,pieces=2 1,3/6 light 3", "roll": 3, "move": "1-4"},
            **{"src": 1, "dst": 4, "capture": False, "extra_roll": True, "best": "3-6", "forced": False},
            **{"before_roll": 0.515, "after_roll": 0.57, "win_chance": 0.51, "light_chance": 0.51},
            **{"luck": 0.055, "loss": 0.06, "verdict": "blunder"},
            "theme": "capture",
            "reason": "Playing 3-6 captures on 6 (B2), which sets dark back 6 squares. "
            "On the other hand, 1-4 earns an extra roll.",
        }
    )


def test_the_page_stands_alone_and_has_two_arrows_for_each_mistake():
    found = ur.review(random_game("quick"), depth=2)
    page = found.html()
    assert page.count("<figure") == page.count('fill="#c2321f"') == page.count('fill="#15803d"') == len(found.mistakes)
    assert not re.search(r"<script|<link|src=|url\(|@import|href=\"[^#]", page)
    assert set(re.findall(r'href="#(.*?)"', page)) <= set(re.findall(r'id="(.*?)"', page))


def test_names_stay_text():
    found = ur.review(random_game("quick", light='<img src=x onerror="a">', dark="\x1b[2J\ud800" + "B" * 99), depth=1)
    assert "<img" not in found.html()
    assert "&lt;img src=x onerror=&quot;a&quot;&gt;" in found.html()
    assert b"\x1b" not in str(found).encode()


def test_a_game_with_no_plies_and_a_game_that_goes_on():
    game = ur.Game()
    found = ur.review(game, depth=1)
    game.roll()
    assert (found.plies, found.turning_points, found.end_chance) == ((), (), found.start_chance)
    assert found.game.state.roll is None
    assert "Unfinished after 0 plies" in str(found)
    assert "Unfinished after 0 plies" in found.html()


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [("a.ur", {}, "Game.load"), (ur.Game(), {"depth": 0}, "depth"), (ur.Game(), {"evaluator": "x"}, "evaluator")],
)
def test_bad_arguments_are_refused(game, options, message):
    with pytest.raises(ur.UrError, match=message):
        ur.review(game, **options)


SMALL = ["quick", "blitz,pieces=2", "masters,pieces=2", "aseb,pieces=2"]


@pytest.mark.parametrize("variant", SMALL)
@pytest.mark.parametrize("turn", ur.Side)
def test_start_plus_luck_less_loss_is_the_result(variant, turn):
    for seed in range(10):
        game = random_game(seed=seed, variant=variant, start=ur.State(variant, turn=turn))
        found = ur.review(game)
        light, dark = found.sides[ur.LIGHT], found.sides[ur.DARK]
        total = found.start_chance + (light.luck - dark.luck) - (light.total_loss - dark.total_loss)
        assert total == pytest.approx(float(game.winner is ur.LIGHT), abs=1e-6)
        assert (found.evaluator, found.depth, found.end_chance) == ("perfect", None, game.winner is ur.LIGHT)
        assert all(ply.loss == 0 if ply.forced else ply.loss >= 0 for ply in found.plies)
        assert "did not foresee" not in str(found)


def test_luck_averages_to_nothing_over_the_rolls():
    start = ur.State("quick", light=[2, 7], dark=[5, 9])
    lucks = [
        ur.review(scripted(start, (roll, start.with_roll(roll).legal_moves()[0]))).plies[0].luck for roll in range(5)
    ]
    assert sum(map(float.__mul__, lucks, start.variant.roll_chances)) == pytest.approx(0, abs=5e-5)
    assert lucks[0] < 0 < max(lucks)


def test_perfect_play_loses_nothing():
    game, solution = ur.Game("quick", seed=3), ur.solve("quick")
    while not game.over:
        assert len(game.plies) < 1000
        game.roll()
        game.play(solution.best_move(game.state))
    found = ur.review(game, evaluator=solution)
    assert [(side.accuracy, side.total_loss) for side in found.sides.values()] == [(1, 0), (1, 0)]
    assert all(ply.best == ply.move for ply in found.plies)


def test_review_solves_once_and_only_when_no_method_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("UR_CACHE_DIR", str(tmp_path))
    game, first, second = random_game("finkel,pieces=2"), [], []
    with pytest.raises(ur.NotSolvedError):
        ur.review(game, evaluator="perfect")
    assert ur.review(game, depth=1).depth == 1
    assert not list(tmp_path.iterdir())
    assert ur.review(game, progress=first.append) == ur.review(game, progress=second.append)
    assert (first[-1], second) == (1, [])
    assert ur.review(game).start_chance == pytest.approx(0.518573, abs=2e-5)


@pytest.mark.parametrize("variant", ["masters", "finkel,path=murray,pieces=3", "finkel,path=murray"])
def test_rules_that_take_minutes_to_solve_are_searched_with_advice(cache, variant):
    game = random_game(variant, plies=4)
    found = ur.review(game)
    assert found.plies == ur.review(game, depth=5).plies and not cache.exists()
    assert all(f"ur solve {game.variant}" in report for report in (found.advice, str(found), found.html()))
    assert "ur solve" not in str(ur.review(game, depth=1))


def test_a_side_may_be_named_by_text():
    sides = ur.review(random_game(plies=9), depth=1).sides
    assert list(sides) == [ur.LIGHT, ur.DARK]
    assert (sides["light"], sides[" Dark"], sides.get("dark")) == (sides[ur.LIGHT], sides[ur.DARK], sides[ur.DARK])
    assert ("light" in sides, "red" in sides, sides.get("red")) == (True, False, None)
    with pytest.raises(ur.UrError, match="unknown side 'red'"):
        sides["red"]
