"""Openings, rules of thumb, and the page of the manual that is written from them."""

import doctest
import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

import ur
from ur.cli import main
from ur.coach._games import decisions as decisions_in

PAGE = (Path(__file__).parents[2] / "docs" / "strategy.md").read_text("utf-8")
SESSIONS = dict(re.findall(r"```console\n\$ ur (.*?)\n(.*?)```", PAGE, re.DOTALL))
TWO = "finkel,pieces=2"


@pytest.mark.parametrize("line", SESSIONS)
def test_how_to_play_well_shows_what_its_commands_print(line):
    printed = CliRunner().invoke(main, line.split(), catch_exceptions=False).stdout
    assert doctest.OutputChecker().check_output(SESSIONS[line], printed, doctest.ELLIPSIS), printed


def test_every_block_of_that_page_is_checked():
    assert len(SESSIONS) == PAGE.count("```") / 2 > 5


@pytest.mark.parametrize("variant", [TWO, "masters,pieces=2", "blitz,pieces=2,dice=d6"])
def test_openings_merge_the_lines_that_best_play_reaches(variant):
    solution, expected = ur.solve(variant), {}

    def walk(position, chance, plies):
        for roll, odds in enumerate(position.variant.roll_chances if plies else ()):
            if odds:
                state = position.with_roll(roll)
                expected[state.notation()] = expected.get(state.notation(), 0) + chance * odds
                walk(state.play(solution.analyse(state)[0].move), chance * odds, plies - 1)

    walk(ur.State(variant), 1, 4)
    book = ur.openings(variant, 4)
    assert len(book.rows()) == len(expected) and "exact" in book.method
    assert {row["position"]: row["chance"] for row in book.rows()} == pytest.approx(expected)
    for row in book.rows():
        why = ur.explain(ur.State.parse(row["position"]))
        assert (row["best"], row["win_chance"], row["margin"]) == (str(why.best), why.win_chance, why.margin)


def test_openings_show_only_positions_with_a_choice():
    assert re.search(r"roll 4\n4/0 light +2 ", str(ur.openings(depth=1)))
    assert "Every move is forced" in str(ur.openings(plies=1))


def test_when_to_capture_from_the_middle_rosette():
    dice, right = ur.Dice("finkel", 1), {"all": [], "close behind": [], "few to pass": []}
    for _ in range(100):
        for state, choices in decisions_in(dice, lambda state: ur.analyse(state, 1), lambda choices: choices[0].move):
            if any(move.src == 8 and move.capture for move, _ in choices):
                behind = [square for square in state.pieces(state.turn.other) if square < 8]
                cases = {"all": True, "close behind": max(behind, default=0) >= 5, "few to pass": len(behind) <= 1}
                for case in filter(cases.get, cases):
                    right[case].append(ur.best_move(state).src == 8)
    shares = {case: sum(found) / len(found) for case, found in right.items()}
    assert shares["close behind"] < 0.2 < shares["all"] < 0.5 and shares["few to pass"] > 0.9


def test_a_rule_is_measured_over_the_decisions_where_it_makes_a_difference():
    solution, dice, decisions, costs = ur.solve("quick"), ur.Dice("quick", 7), 0, []
    for _ in range(30):
        state = ur.State("quick")
        for _ in range(1000):
            choices = solution.analyse(state := state.with_roll(dice.roll()))
            captures = [chance for move, chance in choices if move.capture]
            decisions += len(choices) > 1
            if 0 < len(captures) < len(choices):
                costs.append(choices[0].win_chance - max(captures))
            if (state := state.play(choices[0].move)).winner:
                break
    found = ur.rules_of_thumb("quick", games=30, seed=7, evaluator=solution)
    row = found.rows()[0]
    assert (row["rule"], found.decisions, len(found.rows())) == ("capture", decisions, 9)
    figures = len(costs) / decisions, costs.count(0) / len(costs), sum(costs) / len(costs)
    assert (row["offered"], row["best_share"], row["cost"]) == pytest.approx(figures)
    assert row["cost_low"] < row["cost"] < row["cost_high"]


def test_a_rule_that_never_applies_has_no_figures_to_print():
    found = ur.rules_of_thumb(f"{TWO},rosettes=none", games=20, depth=1)
    assert [row["offered"] for row in found.rows() if "rosette" in row["rule"]] == [0, 0, 0]
    assert {row[name] for row in found.rows() if "rosette" in row["rule"] for name in ("best_share", "cost")} == {None}
    assert re.search(r"take a rosette +- +- +-\n", str(found))


@pytest.mark.parametrize(
    ("line", "make"),
    [
        (f"openings {TWO} --plies 2 -d 2", lambda: ur.openings(TWO, 2, depth=2)),
        (f"strategy -v {TWO} --games 20 -e classic", lambda: ur.rules_of_thumb(TWO, games=20, evaluator="classic")),
    ],
)
def test_the_commands_print_the_results(line, make):
    found = make()
    assert CliRunner().invoke(main, line.split()).stdout == f"{found}\n"
    assert json.loads(CliRunner().invoke(main, [*line.split(), "--json"]).stdout) == found.as_dict()
    assert "<table>" in found._repr_html_()


def test_a_rule_that_was_right_every_time_is_not_called_certain():
    capture = ur.rules_of_thumb("blitz,pieces=2", games=20).rows()[0]
    assert (capture["rule"], capture["best_share"], capture["cost"]) == ("capture", 1, 0)
    assert capture["best_share_low"] < 0.9 and capture["cost_high"] > 0
