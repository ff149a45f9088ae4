import itertools

import pytest
from match_bots import brittle, rearmost

import ur


def test_a_tournament_is_every_match_on_the_same_dice():
    ur.solve("quick")
    names = ["random", "normal", "easy"]
    result = ur.tournament(names, "quick", games=501, seed=1)
    assert result == ur.tournament(names, "quick", games=501, seed=1, workers=1)
    assert result.matches == tuple(
        ur.match(*pair, "quick", games=501, seed=1) for pair in itertools.combinations(names, 2)
    )
    best, middle, worst = result.standings
    assert (best.name, middle.name, worst.name) == ("normal", "easy", "random")
    assert (best.games, best.wins) == (1002, result.matches[0].losses + result.matches[2].wins)
    assert best.loss < middle.loss < worst.loss
    assert best.elo_interval.low > middle.elo > worst.elo_interval.high


def test_with_two_agents_it_agrees_with_their_match():
    ur.solve("quick")
    result = ur.tournament({"ours": "normal", "theirs": "easy"}, "quick", games=300, seed=1)
    (match,), best = result.matches, result.standings[0]
    assert match.names == ("ours", "theirs")
    assert (best.win_rate, best.interval, best.elo) == (match.win_rate, match.interval, match.elo)
    assert (best.loss, best.loss_interval) == (match.loss[0], match.loss_interval[0])


def test_playing_the_same_games_twice_adds_no_confidence():
    once = ur.tournament(["normal", "last"], games=400, seed=1, solution=False).standings[0]
    twice = ur.tournament(["normal", "last", "last"], games=400, seed=1, solution=False).standings[0]
    assert (twice.games, twice.interval) == (2 * once.games, once.interval)


def test_namesakes_are_numbered_and_keep_their_own_names():
    agent = ur.agent("easy")
    result = ur.tournament([agent, agent, agent, rearmost], games=2, solution=False)
    assert {row.name for row in result.standings} == {"easy", "easy #2", "easy #3", "rearmost"}
    assert agent.name == "easy"


def test_a_failure_keeps_the_matches_so_far():
    with pytest.raises(ur.MatchError, match="brittle failed") as caught:
        ur.tournament(["easy", "random", brittle], "quick", games=2000, seed=1)
    assert caught.value.earlier == (ur.match("easy", "random", "quick", games=2000, seed=1),)


@pytest.mark.parametrize("agents", [[], ["easy"], "easy", None, ["easy", "wizard"], itertools.repeat("easy")])
def test_bad_fields_are_refused(agents):
    with pytest.raises(ur.UrError):
        ur.tournament(agents)


def test_names_stay_text_in_the_tables():
    name = "a\x1b[2J\nb"
    result = ur.tournament({name: "first", "c": "last"}, "quick", games=2, solution=False)
    assert result.matches[0].names == (name, "c")
    for report in map(str, (result, result.matches[0])):
        assert report.count("a\ufffd[2J b") == 3 and "\x1b" not in report
