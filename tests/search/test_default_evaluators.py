"""Which net or table serves rules that are not a preset."""

import os
import pickle

import pytest

import ur
from ur.evaluation.kept import keep, path_of
from ur.solver import cached, on_demand
from ur.support.mapped import delete

TWO = ur.Variant(pieces=2)
OWN = ur.Variant(pieces=2, capture_rolls=True)


@pytest.mark.parametrize(
    ("variant", "preset"),
    [("finkel,pieces=2", "quick"), ("finkel,pieces=4", "finkel"), ("masters,pieces=6", "masters")],
)
def test_fewer_pieces_use_the_net_of_the_smallest_preset_that_holds_them(variant, preset):
    state, extra = (
        ur.State(variant, light=[6], dark=[7], roll=1),
        ur.Variant(preset).pieces - ur.Variant(variant).pieces,
    )
    larger = ur.State(preset, light=[6], dark=[7], light_home=extra, dark_home=extra, roll=1)
    assert ur.analyse(state, 3) == ur.analyse(state, 3, evaluator="net") == ur.analyse(larger, 3)


@pytest.mark.parametrize("precision", ["single", "double"])
def test_fewer_pieces_use_a_presets_cached_table(cache, tmp_path, precision):
    larger = ur.solve("quick", precision=precision)
    part = on_demand.find(TWO, on_demand.Wait.SECONDS)
    assert (part.variant, part.path, len(list(cache.iterdir()))) == (TWO, larger.path, 1)
    part.save(tmp_path / "two.urt")
    own = ur.solve(TWO, precision=precision, cache=False).compiled_for(TWO).values
    kind, error = {"single": ("H", 3), "double": ("d", 1e-10)}[precision]
    for copy in part, ur.Solution.load(tmp_path / "two.urt"), pickle.loads(pickle.dumps(part)):
        values = copy.compiled_for(TWO).values
        assert values.cast(kind).tolist() == pytest.approx(own.cast(kind).tolist(), abs=error)
    assert ur.solve(TWO).path == cached(TWO).path != larger.path
    with pytest.raises(ur.UrError, match="solution of quick"):
        larger.win_chance(ur.State(TWO))
    with pytest.raises(ur.NotSolvedError):
        cached(OWN)


def test_a_damaged_table_serves_no_smaller_game(cache):
    ur.solve("quick")
    (path,) = cache.iterdir()
    data = bytearray(path.read_bytes())
    data[1000] ^= 1
    delete(str(path))
    path.write_bytes(data)
    with pytest.raises(ur.NotSolvedError, match="damaged"):
        cached(TWO)


def test_a_kept_net_serves_a_search_only_by_name_and_an_agent_holds_on_to_it(tmp_path, monkeypatch):
    monkeypatch.setenv("UR_DATA_DIR", str(tmp_path))
    state = ur.State(OWN, light=[6], dark=[7], roll=1)
    first, second = (ur.train(OWN, seed=seed, decisions=2000) for seed in (1, 2))
    keep(first)
    agent = ur.agent("net:1")
    loss = ur.regret(agent, OWN, exact=True).loss
    assert ur.analyse(state, evaluator="net") == ur.analyse(state, evaluator=first)
    assert ur.analyse(state) == ur.analyse(state, evaluator="classic")
    rows = ur.compare_depths(OWN, [1], exact=True, decisions=1)
    assert [row.evaluator for row in rows] == ["classic", "net"] and rows[1].loss == pytest.approx(loss, rel=1e-4)
    with pytest.warns(UserWarning, match="replaces"):
        keep(second)
    assert ur.analyse(state, evaluator="net") == ur.analyse(state, evaluator=second)
    assert ur.regret("net:1", OWN, exact=True).loss != loss
    os.unlink(path_of(second.variant))
    assert ur.regret(pickle.loads(pickle.dumps(agent)), OWN, exact=True).loss == loss
    with pytest.raises(ur.UrError, match="none are kept"):
        ur.best_move(state, evaluator="net")
