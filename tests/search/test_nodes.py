"""The search as a tree, the commands that show it, and its guide."""

import doctest
import json
import random
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from reference import random_states, random_variant

import ur
from ur.cli import main

GUIDE = (Path(__file__).parents[2] / "docs" / "tree.md").read_text("utf-8")
POSITION = "quick 3,9+1/6+2 light 2"


def race(state):
    return 0.5 + (sum(state.pieces(state.turn)) - sum(state.pieces(state.turn.other))) / 1000


def run(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


def check(node, side, evaluator, seen):
    """Each node is the best or the mean of its children, and a leaf is the evaluator's opinion or the result."""
    state, values = node.state, [child.win_chance for child in node.children]
    if state.winner:
        seen.add("win")
        assert (node.win_chance, values) == (state.winner is side, [])
    elif not node.depth:
        assert values == []
        assert node.win_chance == pytest.approx(ur.win_chance(state, 0, evaluator=evaluator, side=side), abs=1e-6)
    elif state.roll is None:
        odds = {roll: chance for roll, chance in enumerate(state.variant.roll_chances) if chance}
        steps = [(child.move, child.roll, child.chance, child.state, child.depth) for child in node.children]
        assert steps == [(None, roll, chance, state.with_roll(roll), node.depth) for roll, chance in odds.items()]
        mean = sum(child.chance * child.win_chance for child in node.children)
        assert node.win_chance == pytest.approx(mean, abs=1e-4 if isinstance(evaluator, ur.Solution) else 1e-6)
    else:
        assert values == sorted(values, reverse=state.turn is side) and node.win_chance == values[0]
        assert {child.move for child in node.children} == set(state.legal_moves())
        for child in node.children:
            step = child.roll, child.chance, child.state, child.depth
            assert step == (None, None, state.play(child.move), node.depth - 1)
            seen.add("pass" if child.move == ur.PASS else "again" if child.move.extra_roll else "move")
    for child in node.children:
        check(child, side, evaluator, seen)


@pytest.mark.parametrize("kind", ["default", "classic", "function", "solution"])
def test_each_node_is_the_best_or_the_mean_of_its_children(kind):
    seen, house_rules = set(), [random_variant(random.Random(seed)).replace(pieces=2) for seed in range(3)]
    for variant in ["blitz,pieces=2", "finkel,pieces=2", *(house_rules if kind != "solution" else ())]:
        evaluator = ur.solve(variant) if kind == "solution" else {"classic": kind, "function": race}.get(kind)
        states = [state for state in random_states(ur.Variant.named(variant), games=1, seed=1) if not state.winner]
        for state in [*states[:40:8], states[-1], states[-2].without_roll()]:
            root = ur.tree(state, evaluator=evaluator)
            check(root, state.turn, evaluator, seen)
            if state.roll is not None:
                choices = [(child.move, child.win_chance) for child in root.children]
                assert choices == ur.analyse(state, 3, evaluator=evaluator)
    assert seen == {"move", "again", "pass", "win"}


def test_only_what_is_looked_at_is_searched_and_too_much_is_refused():
    asked = []
    root = ur.tree(ur.State.parse("finkel 2,6,9/3,7 light"), 9, lambda state: asked.append(state) or 0.5)
    assert [child.roll for child in root.children] == [0, 1, 2, 3, 4]
    with pytest.raises(ur.UrError, match="more than 100,000 nodes"):
        root.as_dict(levels=18)
    assert asked == []


def test_it_prints_draws_and_gives_plain_data():
    root = ur.tree(ur.State.parse(POSITION), 2)
    data = json.loads(json.dumps(root.as_dict(levels=99)))
    roll = data["children"][1]["children"][2]
    assert (roll["move"], roll["roll"], roll["chance"], roll["depth"]) == (None, 2, 0.375, 1)
    assert roll["children"][0]["win_chance"] == root.children[1].children[2].win_chance
    assert root.as_dict()["children"][1]["children"][2] == roll | {"children": []}
    assert len(str(root).splitlines()) == 13 and root._repr_html_().count("<details") == 12
    finished = ur.tree(ur.State(light_home=7))
    assert finished.children == () and "<svg" in finished._repr_html_() and "depth 3" in str(finished)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["0/0 light"], "expected a State"), ([ur.State(roll=2), 0], "depth"), ([ur.State(), 1, "hard"], "evaluator")],
)
def test_bad_arguments_are_refused(arguments, cause):
    with pytest.raises(ur.UrError, match=cause):
        ur.tree(*arguments)


@pytest.mark.parametrize(("line", "shown"), re.findall(r"```console\n\$ ur (.*?)\n(.*?)```", GUIDE, re.DOTALL))
def test_the_guide_shows_what_its_commands_print(line, shown):
    assert doctest.OutputChecker().check_output(shown, run(line).stdout, doctest.ELLIPSIS)


def test_the_commands_give_json(cache):
    state = ur.State.parse(POSITION)
    printed = json.loads(run(f"analyse {POSITION} --tree -d 2 --json").stdout)
    assert printed == {"evaluator": "net", **ur.tree(state, 2).as_dict(levels=3)}
    rows = json.loads(run(f"analyse {POSITION} --depths 2-3,1 -e classic --json").stdout)["depths"]
    assert [(row["depth"], row["changed"]) for row in rows] == [(1, False), (2, False), (3, True), (None, False)]
    assert rows[-1]["moves"] == [choice.as_dict() for choice in ur.solve("quick").analyse(state)]
    rolls = json.loads(run("analyse finkel 2/3 light --depths 1 --json").stdout)["rolls"]
    assert [(each["roll"], len(each["depths"])) for each in rolls] == [(roll, 1) for roll in range(5)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--tree --seconds 1", "leave out --seconds"),
        ("--tree --depths 1", "neither --tree nor --depth"),
        ("--depths 0-3", "depth must be from 1 to 32"),
        ("--depths x", "written like 1-7"),
        ("--tree --my-home 7", "game is over"),
    ],
)
def test_the_commands_refuse_what_they_cannot_show(options, cause):
    result = run(f"analyse {options}")
    assert result.exit_code and cause in result.stderr and not result.stdout
