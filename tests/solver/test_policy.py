import pytest

import ur
from ur.console.solving import announce
from ur.solver import policy
from ur.solver.policy import Wait
from ur.support import memory


@pytest.mark.parametrize(
    ("variant", "wait"),
    [("quick", Wait.MOMENT), ("finkel", Wait.SECONDS), ("masters", Wait.MINUTES), ("quick,path=skiriuk", Wait.MINUTES)],
)
def test_the_wait_for_a_solve(variant, wait):
    assert policy.wait_for(ur.Variant.named(variant)) is wait


def test_a_call_solves_only_what_it_will_wait_for(cache):
    two = ur.Variant(pieces=2)
    assert policy.find(two) is None and policy.find(ur.Variant(), Wait.MOMENT) is None and not cache.exists()
    assert policy.find(two, Wait.MOMENT).path == policy.find(two).path
    with pytest.raises(ur.NotSolvedError, match="ur solve masters"):
        policy.require(ur.Variant.named("masters"), Wait.SECONDS)


def test_a_command_announces_minutes_or_gigabytes_with_the_way_round(capsys, monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 10**10)
    announce(ur.Variant(), "try this")
    assert capsys.readouterr().err == ""
    announce(ur.Variant.named("masters"), "try this")
    announce(ur.Variant(), "try that", "double")
    slow, large = capsys.readouterr().err.splitlines()
    assert "GB of memory and may take minutes" in slow and "try this" in slow
    assert "GB of memory." in large and "try that" in large
