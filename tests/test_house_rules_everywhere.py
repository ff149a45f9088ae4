"""House rules in the parts that are built on the core."""

import collections
import io
import json
import random

import numpy as np
import pytest
from click.testing import CliRunner
from exact_reference import chain_from
from played import random_game
from reference import random_variant

import ur
from ur.cli import main
from ur.protocol import replies

THREE_RULES = "finkel,pieces=2,safe_squares=6+11,entry_rolls=1+3,repeat_rolls=2+3"
NAMES = [
    THREE_RULES,
    "quick,dice=d6",
    "quick,dice=1-2-0-0-0-3,rosettes=2+6+11",
    "quick,dice=four-binary-0-max,rosettes=none,exact_exit=no",
    "quick,path=skiriuk,dice=d6",
]
VARIANTS = [*map(ur.Variant, NAMES), *(random_variant(random.Random(seed), pieces=2) for seed in range(6))]
ENDLESS = "finkel,pieces=2,dice=0-0-0-0-0-0-1,exact_exit=no"  # Each side enters on 6, and captures the other.
every_variant = pytest.mark.parametrize("variant", VARIANTS, ids=str)


def run(*words, lines=()):
    return CliRunner().invoke(main, words, input="".join(f"{line}\n" for line in lines), catch_exceptions=False)


@every_variant
def test_a_record_holds_the_game_or_refuses_it(variant):
    game = random_game(variant, plies=300)
    assert ur.Game.loads(game.dumps()) == game
    if variant.exact_exit:
        assert ur.Game.loads(game.dumps("rgn")) == game
    else:
        with pytest.raises(ur.UrError, match="cannot hold exact_exit=no"):
            game.dumps("rgn")


@pytest.mark.parametrize("change", ["dice=d4", "dice=three-binary", "rosettes=none", "exact_exit=no"])
def test_royalurs_settings_hold_no_house_rule(change, tmp_path):
    variant = f"finkel,pieces=1,{change}"
    for thing, name in (ur.Game(variant), "game.json"), (ur.solve(variant, cache=False), "table.rgu"):
        with pytest.raises(ur.UrError, match="cannot hold"):
            thing.save(tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_record_that_is_cut_after_a_high_roll_is_refused():
    with pytest.raises(ur.NotationError, match="cut short"):
        ur.Game.loads("ur record 1\nvariant: quick,dice=d6\n\n1. light 6 0-6\n2. dark  5 0")


@every_variant
def test_a_review_counts_every_roll_and_names_only_real_rosettes(variant):
    game = random_game(variant, plies=300)
    review = ur.review(game, depth=1)
    for side, totals in review.sides.items():
        counts = collections.Counter(ply.state.roll for ply in game.plies if ply.state.turn is side)
        assert totals.rolls == tuple(counts[roll] for roll in range(len(variant.roll_chances)))
    assert review.html().count('<div class="bar">') == 2 * np.count_nonzero(variant.roll_chances)
    assert 8 in variant.rosettes or "middle rosette" not in str(review)


@every_variant
def test_a_batch_plays_and_observes_as_states_do(variant):
    plies = random_game(variant, plies=300).plies
    batch, keys = ur.learning.Batch(variant), [ply.state.key for ply in plies]
    rolls = batch.observe(keys)[:, 2 * (variant.length + 2) : -1]
    assert (rolls == np.eye(len(variant.roll_chances))[[ply.state.roll for ply in plies]]).all()
    after = batch.step(keys, [ur.learning.action_of(ply.move, variant) for ply in plies])
    assert after.tolist() == [ply.state.play(ply.move).key for ply in plies]


@pytest.mark.parametrize(
    "variant", [THREE_RULES, "finkel,pieces=2,dice=d6,exact_exit=no,entry_rolls=1+6,repeat_rolls=5+6"]
)
def test_exact_answers_agree_with_plain_iteration(variant):
    start = ur.State(variant, dark_home=1)  # With a piece home, the plain reference is quick.
    chain, solution = chain_from(start), ur.solve(variant)
    shares = chain.shares(ur.agent("classic:2"), "random")
    found = ur.forecast("classic:2", "random", start=start, solution=solution)
    expected = chain.light_chances(shares, [])[0], chain.mean(shares, 1)[0], chain.mean(shares, chain.passes)[0]
    assert (found.win_chance, found.plies, found.passes) == pytest.approx(expected, rel=1e-4)
    [row] = ur.compare_depths(variant, [2], evaluators=["classic"], games=0, solution=solution)
    assert row.loss == pytest.approx(ur.regret("classic:2", variant, exact=True).loss, rel=1e-4)


@pytest.mark.parametrize("change", ["safe_squares=6", "entry_rolls=1+2", "repeat_rolls=4"])
def test_a_presets_net_and_table_serve_no_house_rule(change):
    state, quick = ur.State(f"finkel,pieces=2,{change}"), ur.solve("quick")
    assert ur.win_chance(state) == ur.win_chance(state, evaluator="classic")
    for evaluator in "net", "perfect", quick, ur.evaluation.net.shipped(quick.variant):
        with pytest.raises(ur.UrError):
            ur.win_chance(state, evaluator=evaluator)


def test_the_terminal_says_why_a_piece_cannot_enter_and_why_a_side_rolls_again():
    output = run("play", "--start", f"{THREE_RULES} 1/0 light 2", lines=["rules", "quit"]).output
    assert "A piece enters only on a roll of 1 or 3." in output and "rolls again for the 2" in output
    assert "A safe square is marked #." in output


def test_an_openspiel_game_string_holds_every_setting():
    pyspiel = pytest.importorskip("pyspiel")
    for variant in VARIANTS:
        game = ur.learning.openspiel_game(variant)
        assert pyspiel.load_game(str(game)).variant is variant


def test_the_protocol_and_ur_best_take_a_six():
    position = "finkel,dice=d6,exact_exit=no 12+6/0 light"
    request = json.dumps({"command": "best", "position": position, "roll": 6}).encode()
    assert json.loads(next(replies(io.BytesIO(request))))["move"] == "12-15"
    answer = json.loads(run("best", position, "--json").stdout)
    assert [(roll["roll"], roll["best"]) for roll in answer["rolls"]] == [
        (n, f"12-{min(12 + n, 15)}") for n in range(1, 7)
    ]


def test_endless_games_are_cut_short_or_refused():
    assert ur.match("level:3", "hard", ENDLESS, games=2, max_plies=100, solution=False).cut_short == 2
    with pytest.raises(ur.UrError, match="every move was forced"):
        ur.agents.sampling.self_play("random", ur.Variant(ENDLESS), 10, 1, 100, choices_only=True)


def test_the_terminal_ends_a_deadlock_and_reviews_it():
    output = run("play", "--start", "finkel,path=skiriuk,pieces=1,dice=0-1,rosettes=5+6 5/22 light", lines="yn").output
    assert "Neither side can ever move again" in output
    assert "Totals" in output
    assert "Score: Light 0, Normal 0" in output
