import collections
import json
import pickle
import re

import interrupts
import numpy as np
import pytest
from click.testing import CliRunner
from exact_reference import chain_from
from reference import decisions

import ur
from ur.cli import main
from ur.exact import flow, forecasts
from ur.matches import jobs
from ur.support import memory

TWO = "finkel,pieces=2"
# Dark has one piece home, which keeps the plain reference quick on the long paths.
STARTS = [
    f"{TWO} 0/0 light",
    "masters,pieces=2 0/0+1 dark",
    "finkel,pieces=2,repeat_rolls=1+4 0/0+1 light",
    "aseb,pieces=2,capture_rolls=yes 3/6+1 light",
    "finkel,pieces=2,path=skiriuk 0/0+1 light",
    "blitz,pieces=2,path=murray 9/5+1 dark",
]


def rearmost(keys):
    return [ur.State.from_key(key, TWO).legal_moves()[0].src for key in keys]


def by_colour(state):
    return state.legal_moves()[0 if state.turn is ur.LIGHT else -1]


@pytest.mark.parametrize("start", list(map(ur.State.parse, STARTS)), ids=STARTS)
@pytest.mark.parametrize(("light", "dark"), [("classic:2", "random"), ("greedy", "perfect")])
def test_a_forecast_agrees_with_plain_iteration(start, light, dark):
    chain, solution = chain_from(start), ur.solve(start.variant)
    playing = {"random": "random", "perfect": solution.best_move}  # In a forecast, perfect plays by the table.
    shares = chain.shares(*(playing.get(name) or ur.agent(name) for name in (light, dark)))
    found, plies = ur.forecast(light, dark, start=start, solution=solution), chain.mean(shares, 1)
    assert found.win_chance == pytest.approx(chain.light_chances(shares, [])[0], abs=1e-5)
    squares = chain.mean(shares, 1 + 2 * plies[chain.target])[0]
    counts = [chain.mean(shares, amounts)[0] for amounts in (chain.captures, chain.passes)]
    expected = [plies[0], (squares - plies[0] ** 2) ** 0.5, *counts]
    assert [found.plies, found.plies_sd, found.captures, found.passes] == pytest.approx(expected, rel=1e-4)
    leads = np.array([solution.win_chance(state, side=ur.LIGHT) > 0.5 for state in chain.states])
    counts = [
        chain.mean(shares, amounts)[0] for amounts in (chain.ends_turn, leads[chain.source] != leads[chain.target])
    ]
    assert [found.turns, found.lead_changes] == pytest.approx(counts, rel=1e-4)
    for side, loss in enumerate(found.loss):
        lost, made = (chain.mean(shares, (chain.turn == side) * amounts)[0] for amounts in (chain.losses, chain.choice))
        assert loss == (pytest.approx(lost / made, abs=3e-6) if made else None)


@pytest.mark.parametrize("start", list(map(ur.State.parse, STARTS)), ids=STARTS)
def test_a_best_response_wins_as_often_as_plain_iteration_allows(start):
    chain, rival = chain_from(start), ur.best_response("last", start.variant)
    best = chain.light_chances(chain.shares(*[ur.agent("last")] * 2), [0])[0]
    assert ur.forecast(rival, "last", start=start).win_chance == pytest.approx(best, abs=1e-5)


def test_a_best_response_answers_each_colour_of_a_function():
    chain, rival = chain_from(ur.State(TWO)), ur.best_response(by_colour, TWO)
    as_light, as_dark = (chain.light_chances(chain.shares(by_colour, by_colour), [side])[0] for side in (0, 1))
    assert ur.forecast(rival, by_colour, TWO).win_chance == pytest.approx(as_light, abs=1e-5)
    assert ur.forecast(by_colour, rival, TWO).win_chance == pytest.approx(as_dark, abs=1e-5)


def test_a_best_response_outdoes_perfect_play_and_pickles_as_its_recipe():
    rival = ur.best_response("greedy", "quick")
    rates = [
        (ur.forecast(agent, "greedy", "quick").win_chance + 1 - ur.forecast("greedy", agent, "quick").win_chance) / 2
        for agent in (rival, "perfect")
    ]
    assert rates == pytest.approx([0.755, 0.734], abs=5e-4)
    stored = pickle.dumps(rival)
    assert len(stored) < 1000
    match = ur.match(pickle.loads(stored), "greedy", "quick", games=40_000, seed=1, solution=False)
    assert match.names[0] == "best-response:greedy" and match.interval.low < rates[0] < match.interval.high
    with pytest.raises(ur.UrError, match="worked out for quick"):
        rival(ur.State(roll=1))


def test_easy_counts_by_the_chances_with_which_it_plays():
    easy = ur.agent("easy", seed=1)
    for state in decisions(ur.Variant(), 8, seed=2):
        counts, chances = (
            collections.Counter(easy(state) for _ in range(5000)),
            easy.player(state.variant).chances(state),
        )
        assert sum(chances) == pytest.approx(1, abs=1e-12)
        assert [counts[move] / 5000 for move in state.legal_moves()] == pytest.approx(chances, abs=0.025)
    found = ur.forecast("easy", "easy", "quick")
    match = ur.match("easy", "easy", "quick", games=40_000, seed=1)
    assert found.plies == pytest.approx(match.plies / match.games, abs=4 * found.plies_sd / 20_000**0.5)
    assert match.loss_interval[0].low < np.mean(found.loss) < match.loss_interval[0].high


def test_a_function_is_asked_once_at_each_decision_apart_from_a_sample_and_a_batched_policy_plays_alike():
    asked = collections.Counter()

    def first(state):
        asked[state] += 1
        return state.legal_moves()[0]

    found = [ur.forecast(agent, agent, TWO) for agent in (first, ur.batched(rearmost), "first")]
    assert set(asked.values()) == {1, 3} and sum(asked.values()) < 1.2 * len(asked)
    assert len({(one.win_chance, one.plies, one.loss) for one in found}) == 1


def test_rare_and_long_games_count():
    # The figures are from a direct solve of the Markov chain in double precision.
    start = "blitz,path=murray,pieces=1,dice=1-1,exact_exit=no,rosettes=none 10/22 dark"
    rare = ur.forecast("first", "first", start=start, solution=False)
    assert (rare.plies_sd, rare.captures) == (pytest.approx(7.75501, rel=1e-5), pytest.approx(0.000297, abs=5e-7))
    long = ur.forecast("first", "first", "masters,path=murray,pieces=1,dice=30-1,rosettes=7+14+21", solution=False)
    assert long.plies == pytest.approx(13328.2, rel=1e-5)


def test_threads_change_no_bit():
    assert ur.forecast("random", "net:2", "quick", workers=1) == ur.forecast("random", "net:2", "quick", workers=5)


def test_a_start_may_have_its_roll_or_be_finished():
    state = ur.State(TWO, light=[2, 6], dark=[7], roll=1)
    after = [ur.forecast("random", "last", start=state.play(move)) for move in state.legal_moves()]
    found = ur.forecast("random", "last", start=state)
    assert found.win_chance == pytest.approx(np.mean([one.win_chance for one in after]), abs=1e-6)
    assert found.captures == pytest.approx(0.5 + np.mean([one.captures for one in after]), rel=1e-5)
    squares = np.mean([one.plies_sd**2 + (one.plies + 1) ** 2 for one in after])
    assert found.plies_sd**2 + found.plies**2 == pytest.approx(squares, rel=1e-5)
    assert ur.forecast(start=state).win_chance == pytest.approx(ur.solve(TWO).win_chance(state), abs=3e-5)
    last, over = ur.forecast(start=f"{TWO} 14+1/3 light 1"), ur.forecast(start=f"{TWO} 3/+2 light")
    assert (last.win_chance, last.plies, over.win_chance, over.plies, over.loss) == (1, 1, 0, 0, (None, None))


def test_what_cannot_be_done_is_refused_before_it_starts(monkeypatch):
    ur.solve("quick")
    with pytest.raises(ur.NotSolvedError, match="ur solve masters"):
        ur.forecast("first", "last", "masters")
    with pytest.raises(ur.UrError, match="too many to hold"):
        ur.best_response("first", "finkel,path=murray")
    with pytest.raises(ur.UrError, match="starting position is for quick"):
        ur.forecast(variant="blitz", start=ur.State("quick"))
    monkeypatch.setattr(memory, "available", lambda: 1000)
    monkeypatch.setattr(flow, "Graphs", lambda *arguments: pytest.fail("it started"))
    for call in lambda: ur.forecast(variant="quick"), lambda: ur.best_response("hard", "quick"):
        with pytest.raises(ur.UrError, match="in quick needs .* of memory"):
            call()


def test_a_forecast_that_is_too_large_points_to_a_match(monkeypatch):
    with pytest.raises(ur.UrError, match="too many to hold.*`ur match`"):
        ur.forecast("first", "last", "finkel,path=murray", solution=False)
    monkeypatch.setattr(memory, "available", lambda: 1000)
    with pytest.raises(ur.UrError, match="of memory.*`ur match`"):
        ur.forecast("first", "last", TWO, solution=False)


def asked_for(monkeypatch, **options):
    """The bytes that a forecast in a game of five pieces asks for."""

    def stop(size, purpose):
        raise MemoryError(size)

    monkeypatch.setattr(memory, "require", stop)
    with pytest.raises(MemoryError) as caught:
        ur.forecast("greedy", "last", "finkel,pieces=5", solution=False, **options)
    return caught.value.args[0]


def test_the_memory_check_counts_only_on_pages_that_do_go_back(monkeypatch):
    monkeypatch.setattr(memory, "release", lambda *arguments: None)
    assert asked_for(monkeypatch, workers=2) > 338e6


def test_the_default_workers_shrink_until_the_job_fits(monkeypatch):
    three, many = asked_for(monkeypatch, workers=3), asked_for(monkeypatch, workers=64)
    monkeypatch.setattr(jobs, "thread_count", lambda threads=None, name="": threads or 64)
    monkeypatch.setattr(memory, "available", lambda: three)
    assert asked_for(monkeypatch) == three < many == asked_for(monkeypatch, workers=64)


def test_an_interrupt_stops_it():
    def interrupt(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ur.forecast("easy", "easy", "quick", workers=2, progress=interrupt)
    with pytest.raises(KeyboardInterrupt):
        ur.best_response("easy", "quick", workers=2, progress=interrupt)


def test_ctrl_c_stops_the_searches_of_other_threads():
    assert interrupts.stops_on_ctrl_c("forecast('classic:32s', 'easy', 'quick,dice=d6', solution=False, workers=2)")


def test_the_command_sets_variants_side_by_side():
    lines = CliRunner().invoke(main, f"forecast -v quick -v {TWO}").stdout.splitlines()
    assert lines[2].split() == ["quick", TWO] and lines[3].split()[:3] == ["light", "wins", "51.620%"]
    assert lines[-2].split()[:4] == ["perfect", "beats", "greedy", "73.422%"]
    result = CliRunner().invoke(main, f"forecast match_bots:race:1 first -v {TWO} --json")
    assert "up to 25,738 values as light" in result.stderr
    assert json.loads(result.stdout)["names"] == ["match_bots:race:1", "first"]
    assert "51,476 moves as dark" in CliRunner().invoke(main, f"forecast first net:2s -v {TWO}").stderr
    assert "name two agents" in CliRunner().invoke(main, "forecast hard").stderr


def test_the_command_heads_a_column_as_it_was_typed():
    words = ["forecast", "first", "last", "-v", "aseb,pieces=1", "--no-loss"]
    assert CliRunner().invoke(main, words).stdout.splitlines()[2].split() == ["aseb,pieces=1"]
    words[4] = "finkel,pieces=3"
    assert CliRunner().invoke(main, words).stdout.splitlines()[2].split() == ["finkel,pieces=3"]
    assert "Forecasting finkel,pieces=3" in CliRunner().invoke(main, words).stderr
    assert json.loads(CliRunner().invoke(main, [*words, "--json"]).stdout)["variant"] == "quick"


@pytest.mark.parametrize(("failure", "code"), [(ur.UrError("no"), 1), (KeyboardInterrupt(), 130)])
def test_the_command_shows_what_it_finished_before_a_failure(failure, code, monkeypatch):
    def run(self, *arguments, run=forecasts.Forecaster.run):
        if self.start.variant.pieces == 1:
            raise failure
        return run(self, *arguments)

    monkeypatch.setattr(forecasts.Forecaster, "run", run)
    result = CliRunner().invoke(main, f"forecast first last -v {TWO} -v finkel,pieces=1")
    assert result.exit_code == code and result.stdout.splitlines()[2].split() == [TWO]


def test_a_fact_sheet_measures_skill_from_its_start():
    start = f"{TWO} 2,8/5 light 3"
    sheet = json.loads(CliRunner().invoke(main, ["forecast", "--start", start, "--json"]).stdout)
    as_light, as_dark = ur.forecast("perfect", "greedy", start=start), ur.forecast("greedy", "perfect", start=start)
    assert sheet["perfect_beats"]["greedy"] == pytest.approx((as_light.win_chance + 1 - as_dark.win_chance) / 2)


def test_the_command_says_where_an_agent_of_your_own_failed():
    result = CliRunner().invoke(main, f"forecast match_bots:broken first -v {TWO}", catch_exceptions=False)
    assert result.exit_code == 1
    assert re.search(r"match_bots:broken failed \(.*match_bots.py, line \d+\): Quirk: out of ideas", result.stderr)


def test_commands_take_a_best_response_by_its_name():
    def run(*words):
        return json.loads(CliRunner().invoke(main, [*words, "--json"], catch_exceptions=False).stdout)

    rival, start = ur.best_response("classic:1", TWO), f"{TWO} 2/5 light"
    names = rival.name, "classic:1"
    assert run("forecast", *names, "-v", TWO) == ur.forecast(rival, "classic:1", TWO).as_dict()
    played = ur.match(rival, "classic:1", start=start, games=100, seed=1)
    found = run("match", *names, "--start", start, "-n", "100", "--seed", "1")
    assert (found["names"], found["plies"]) == (list(names), played.plies)
    assert run("tournament", *names, "-v", TWO, "-n", "2")["matches"][0]["names"] == list(names)
    with pytest.raises(ur.UrError, match=r"make it with ur\.best_response"):
        ur.agent(rival.name)


@pytest.mark.parametrize("light", ["first", "perfect"])
def test_the_command_offers_to_do_without_a_solution_where_it_can(light):
    message = CliRunner().invoke(main, f"forecast {light} first -v masters").stderr
    assert "ur solve masters" in message and ("--no-loss" in message) == (light == "first")


def test_with_no_agents_python_gives_the_commands_fact_sheet():
    sheet, plain = ur.forecast(variant=TWO), ur.forecast("perfect", "perfect", TWO)
    assert sheet.as_dict() == json.loads(CliRunner().invoke(main, f"forecast -v {TWO} --json").stdout)
    assert sheet == plain and plain.perfect_beats is None
    [row] = sheet.rows()
    as_light, as_dark = ur.forecast(dark="random", variant=TWO), ur.forecast("random", variant=TWO)
    assert row["perfect_beats_random"] == pytest.approx((as_light.win_chance + 1 - as_dark.win_chance) / 2, abs=1e-5)
    assert all(isinstance(value, str | float) for value in row.values())
    assert ur.forecast("easy", "last", TWO, solution=False).lead_changes is None


def test_turns_and_lead_changes_from_a_roll_agree_with_a_match():
    terms = {"start": f"{TWO} 3,6/7 light 1", "solution": ur.solve(TWO)}
    found = ur.forecast("random", "random", **terms)
    rows = ur.match("random", "random", games=20_000, seed=1, **terms).rows()
    for name in "turns", "lead_changes":
        counts = np.array([row[name] for row in rows])
        assert getattr(found, name) == pytest.approx(counts.mean(), abs=4 * counts.std() / 10_000**0.5)
