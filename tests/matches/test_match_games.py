"""The games behind a match's totals: records, rows, starts, and playing in step."""

import itertools
import json
import math
import pickle
import random

import numpy as np
import pytest
from match_bots import Spy, rearmost, split_into_games
from reference import random_variant

import ur
from ur.support import cpu

AHEAD = ur.State("quick", light=[5], light_home=1, dark=[2], turn="dark")


@pytest.fixture(scope="module")
def quick():
    return ur.solve("quick")


def rearmost_of_each(keys):
    return np.array([rearmost(ur.State.from_key(key, "quick")).src for key in keys])


@pytest.mark.parametrize("start", [None, AHEAD.with_roll(3)])
def test_the_records_are_the_games_that_were_played(start):
    plies = []
    spies = Spy("greedy", plies), Spy("random", plies)
    result = ur.match(*spies, "quick", games=7, seed=5, start=start, records=True)
    played = [[(state, move) for _, state, move in game] for game in split_into_games(plies)]
    assert [[ply[:2] for ply in game.plies] for game in result.records] == played
    assert pickle.loads(pickle.dumps(result)).records == result.records


@pytest.mark.parametrize("start", [None, AHEAD, AHEAD.with_roll(3)])
def test_rows_and_totals_follow_from_the_records(quick, start):
    result = ur.match("easy", "greedy", "quick", games=41, seed=1, start=start, records=True, max_plies=70)

    def light_leads(state):
        return (quick.win_chance(state) > 0.5) == (state.turn is ur.LIGHT)

    for number, (row, game) in enumerate(zip(result.rows(), result.records, strict=True)):
        leads = map(light_leads, [start or game.start, *(ply.state.play(ply.move) for ply in game.plies)])
        assert (row["light"], row["dark"]) == (game.name("light"), game.name("dark"))
        assert (row["game"], row["light"]) == (number + 1, result.names[number % 2])
        assert row["winner"] == str(game.winner or "neither")
        assert row["score"] == (game.name(game.winner) == "easy" if game.winner else 0.5)
        assert (row["plies"], row["captures"]) == (len(game.plies), sum(ply.move.capture for ply in game.plies))
        assert row["turns"] == len(list(itertools.groupby(ply.state.turn for ply in game.plies)))
        assert row["lead_changes"] == sum(before != after for before, after in itertools.pairwise(leads))
    column = {name: [row[name] for row in result.rows()] for name in result.rows()[0]}
    assert (result.light_wins, result.dark_wins) == (column["winner"].count("light"), column["winner"].count("dark"))
    assert result.light_win_rate == (result.light_wins + result.cut_short / 2) / 41
    assert (result.captures, result.lead_changes) == (sum(column["captures"]), sum(column["lead_changes"]))
    assert (result.turns, result.lead_changes_by) == (sum(column["turns"]), "solution")
    assert result.loss[1] == pytest.approx(sum(column["second_loss"]) / sum(column["second_decisions"]))


@pytest.mark.parametrize("start", [None, [AHEAD, ur.State("quick")]])
def test_keeping_random_games_does_not_change_them(start):
    fast, kept = (
        ur.match("random", "random", "quick", games=301, seed=3, solution=False, start=start, records=records)
        for records in (False, True)
    )
    assert (fast, fast.rows(), fast.records) == (kept, kept.rows(), ())


@pytest.mark.parametrize("kernel", cpu.available())
def test_random_games_are_the_same_under_any_rules_on_either_build(kernel, monkeypatch):
    monkeypatch.setenv("UR_KERNEL", kernel)
    rng = random.Random(1)
    for _ in range(20):
        variant, options = random_variant(rng), {"seed": 3, "solution": False, "max_plies": rng.choice([1, 60, 500])}
        starts = [ur.State(variant), ur.State(variant, light=[2], turn="dark")]
        fast, kept = (
            ur.match("random", "random", games=201, start=starts, records=records, workers=1, **options)
            for records in (False, True)
        )
        assert fast.rows() == kept.rows()


def test_pairs_take_the_starts_in_turn():
    starts = [AHEAD, ur.State("quick"), AHEAD.with_roll(1)]
    result = ur.match("first", "last", start=(state.notation() for state in starts), games=9, records=True, workers=2)
    assert result.variant is AHEAD.variant
    assert [row["start"] for row in result.rows()] == [starts[game // 2 % 3].notation() for game in range(9)]
    assert [game.start for game in result.records] == [starts[game // 2 % 3].without_roll() for game in range(9)]
    assert result.records[4].plies[0].state == result.records[5].plies[0].state == starts[2]
    assert "the first 2 of 3 positions" in str(ur.match("first", "last", start=starts, games=4))


@pytest.mark.parametrize("start", [AHEAD, AHEAD.with_roll(3)])
def test_a_rollout_finds_the_win_chance(quick, start):
    result = ur.match("perfect", "perfect", start=start, games=20_000, seed=1)
    assert result.light_interval.low < 1 - quick.win_chance(start) < result.light_interval.high
    assert result.light_interval.high - result.light_interval.low < 0.02
    assert f"light {result.light_wins:,}, dark {result.dark_wins:,}" in str(result)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": AHEAD, "variant": "finkel"}, "is for quick, but the variant is finkel"),
        ({"start": [AHEAD, ur.State()]}, "share their rules"),
        ({"start": []}, "from 1 to"),
        ({"start": [None]}, "State"),
        ({"start": ur.State(light_home=7, turn="dark")}, "light has won"),
        ({"records": "no"}, "True or False"),
        ({"records": True, "games": 10**7}, "where they are kept"),
    ],
)
def test_bad_starts_and_records_are_refused(options, message):
    with pytest.raises(ur.UrError, match=message):
        ur.match("easy", "easy", **options)


def test_a_sequential_test_gives_its_evidence():
    def play(games, **options):
        return ur.match("normal", "easy", games=games, seed=1, sprt=(0, 20), solution=False, **options)

    seen = []
    settled = play(10**6, progress=lambda done: seen.append(done.llr), records=True)
    unsettled = play(settled.games - 2)
    assert settled.llr_bounds == pytest.approx((-math.log(19), math.log(19)))
    assert 0 < unsettled.llr < math.log(19) <= settled.llr == seen[-1]
    assert f"has not settled. LLR {unsettled.llr:+.2f} (bounds -2.94, +2.94)" in str(unsettled)
    assert len(settled.records) == len(settled.rows()) == settled.games
    assert ur.match("first", "last", games=2).llr is None


@pytest.mark.parametrize("rival", ["easy", "classic:2", rearmost, ur.batched(rearmost_of_each)])
def test_a_batched_policy_plays_the_games_of_one_state_at_a_time(quick, rival):
    sizes = []

    def policy(keys):
        sizes.append(len(keys))
        return rearmost_of_each(keys)

    options = {"games": 61, "seed": 2, "start": [ur.State("quick"), AHEAD], "records": True, "max_plies": 80}
    together, singly = (ur.tournament({"a": a, "b": rival}, **options) for a in (ur.batched(policy), rearmost))
    assert (together, together.rows(), together.records) == (singly, singly.rows(), singly.records)
    assert sum(sizes) == sum(row["first_decisions"] for row in singly.rows())
    assert len(sizes) < max(row["plies"] for row in singly.rows())
    assert together.matches[0].seconds_per_move[0] > 0


def test_a_batched_policy_gets_thousands_of_keys():
    sizes = []

    def policy(keys):
        sizes.append(len(keys))
        return ur.learning.Batch("quick").masks(keys).argmax(axis=1)

    together, singly = (ur.match(a, "easy", "quick", games=5001, seed=1) for a in (ur.batched(policy), "first"))
    assert (together.wins, together.plies) == (singly.wins, singly.plies)
    assert sizes[0] > 4000


def test_an_illegal_batched_action_is_reported_with_its_position():
    def policy(keys):
        wrong.append(keys[7])
        return np.where(np.arange(len(keys)) == 7, 30, rearmost_of_each(keys))

    wrong = []
    with pytest.raises(ur.MatchError, match="action 30 at index 7") as caught:
        ur.match("easy", ur.batched(policy), "quick", games=50, seed=1)
    assert [caught.value.state.key] == wrong


def test_a_record_is_built_when_it_is_asked_for():
    league = ur.tournament(["easy", "last", "random"], "quick", games=2001, seed=1, records=True, solution=False)
    records = league.records
    assert len(records) == 6003 and records[-1] is league.matches[2].records[2000]
    assert [len(game.plies) for game in records[2000:2002]] == [row["plies"] for row in league.rows()[2000:2002]]
    assert [len(match._log.built) for match in league.matches] == [1, 1, 1]
    with pytest.raises(IndexError):
        records[6003]


def test_records_have_the_operators_of_a_tuple():
    records = ur.match("easy", "last", "quick", games=2, seed=1, records=True, solution=False).records
    games = tuple(records)
    assert records * 2 == 2 * records == records + records == games + records == games * 2
    assert hash(ur.match("easy", "last", "quick", games=2, solution=False).records) == hash(())
    with pytest.raises(TypeError, match="integer"):
        records["1"]


@pytest.mark.parametrize(
    ("first", "second", "distinct"),
    [("last", "last", 5), ("first", rearmost, 5), ("easy", "easy", 9), ("first", "last", 9)],
)
def test_agents_that_choose_alike_are_said_to_play_each_game_twice(first, second, distinct):
    result = ur.match(first, second, "quick", games=9, seed=1, records=True)
    assert result.distinct_games == distinct == len({game.plies for game in result.records})
    assert ("played twice: 5 of the 9" in str(result)) == (distinct == 5)
    repeats = [number % 2 == 1 and distinct == 5 for number in range(9)]
    assert [row["repeat"] for row in result.rows()] == ["Repeats" in game.tags for game in result.records] == repeats


def test_results_are_json_and_show_names_as_text(quick):
    league = ur.tournament({"<b>": "easy", "last": "last"}, "quick", games=4, seed=1, start=AHEAD)
    for result in league, league.matches[0]:
        assert json.loads(json.dumps(result.as_dict(), allow_nan=False)) == result.as_dict()
        assert "<td>&lt;b&gt;</td>" in result._repr_html_() and "<b>" not in result._repr_html_()
    assert league.as_dict()["matches"][0]["starts"] == [AHEAD.notation()]


def test_with_no_table_the_net_counts_lead_changes_and_the_report_says_so(tmp_path, monkeypatch):
    def light_leads(state):
        return ur.win_chance(state, 0, side=ur.LIGHT) > 0.5

    monkeypatch.setenv("UR_CACHE_DIR", str(tmp_path))
    terms = {"variant": "quick", "seed": 1, "max_plies": 70}
    short = ur.match("random", "random", games=10, records=True, **terms)
    for row, game in zip(short.rows(), short.records, strict=True):
        leads = map(light_leads, [game.start, *(ply.state.play(ply.move) for ply in game.plies)])
        assert row["lead_changes"] == sum(before != after for before, after in itertools.pairwise(leads))
    assert short.lead_changes_by == "net" and "favourite (by the net)" in str(short)
    long, kept = (ur.match("random", "random", games=3000, records=records, **terms) for records in (False, True))
    counts = [row["lead_changes"] for row in long.rows()]
    assert long.rows() == kept.rows() and long.rows()[:10] == short.rows() and counts[2000:] == [None] * 1000
    assert long.lead_changes == round(1.5 * sum(counts[:2000])) and "by the net, in the first 2,000" in str(long)
    assert ur.match("easy", "last", games=2, solution=False, **terms).lead_changes is None
    assert ur.match("easy", "last", "finkel,pieces=2,dice=d6", games=2).lead_changes is None


def test_an_agent_that_plays_itself_gets_no_elo():
    def says_elo(first, second):
        return "Elo" in str(ur.match(first, second, "quick", games=2, solution=False))

    assert not says_elo("easy", ur.agent("easy", seed=1)) and not says_elo("hard", "classic:5")
    assert says_elo("easy", "random")
    assert says_elo(lambda state: state.legal_moves()[0], lambda state: state.legal_moves()[-1])
    assert says_elo(ur.agent(evaluator=ur.Classic(danger=0), depth=1), ur.agent(evaluator=ur.Classic(), depth=1))
