import pytest

import ur
from ur.console.solving import announce
from ur.solver import on_demand
from ur.solver.on_demand import Wait
from ur.support import memory


@pytest.mark.parametrize(
    ("variant", "wait"),
    [
        ("quick", Wait.MOMENT),
        ("finkel,pieces=2,path=murray", Wait.MOMENT),
        ("quick,dice=1-9", Wait.SECONDS),
        ("finkel", Wait.SECONDS),
        ("finkel,dice=three-binary", Wait.SECONDS),
        ("aseb,dice=d6", Wait.SECONDS),
        ("finkel,entry_rolls=1+2,safe_squares=6+11", Wait.SECONDS),
        ("finkel,dice=d6,repeat_rolls=6", Wait.SECONDS),
        ("finkel,dice=40-40-40-40-1,entry_rolls=4", Wait.MINUTES),  # a long wait to enter
        ("masters", Wait.MINUTES),
        ("quick,path=skiriuk", Wait.MINUTES),
        ("finkel,dice=20-1-1-1-1", Wait.MINUTES),  # the general kernel
        ("finkel,dice=3-1", Wait.MINUTES),  # short rolls
        ("finkel,pieces=5,dice=1-9", Wait.MINUTES),  # nearly always the same roll
        ("finkel,path=masters,pieces=4,dice=1-6", Wait.MINUTES),
        ("finkel,dice=0-1-1", Wait.MINUTES),  # the search for endless play
    ],
)
def test_the_wait_for_a_solve(variant, wait):
    assert on_demand.wait_for(ur.Variant.named(variant)) is wait


def test_a_call_solves_only_what_it_will_wait_for(cache):
    two = ur.Variant(pieces=2)
    assert on_demand.find(two) is None and on_demand.find(ur.Variant(), Wait.MOMENT) is None and not cache.exists()
    assert on_demand.find(two, Wait.MOMENT).path == on_demand.find(two).path
    with pytest.raises(ur.NotSolvedError, match="ur solve masters"):
        on_demand.require(ur.Variant.named("masters"), Wait.SECONDS)


def test_a_command_announces_minutes_or_gigabytes_with_the_way_round(capsys, monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 10**10)
    announce(ur.Variant(), "try this")
    assert capsys.readouterr().err == ""
    announce(ur.Variant.named("masters"), "try this")
    announce(ur.Variant(), "try that", "double")
    slow, large = capsys.readouterr().err.splitlines()
    assert "GB of memory and may take minutes" in slow and "try this" in slow
    assert "GB of memory." in large and "try that" in large
