"""What each release stored still opens, whole, and what it promised to repeat is repeated.

`make.py` wrote `v1/` with commit f5579d4, `v2/` with fdc90e4, and `v3/` with 41bbf43. Each test runs in the folder of
its release.
"""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
import released_uses as uses

import ur

HERE = Path(__file__).parent
RELEASES = ["v1", "v2", "v3"]
FREE = {"seconds", "seconds_per_move", "nodes", "table_hits", "message", "story", "text", "reason", "advice"}
"""Fields of JSON that must stay, but whose values are costs or wording."""
EXTRAS = {"gym": "gymnasium", "aec": "pettingzoo", "spiel": "pyspiel"}
every_release = pytest.mark.parametrize("release", RELEASES)


def recorded(release, part):
    return json.loads((HERE / release / "expected" / f"{part}.json").read_text())


def each(part):
    rows = [(release, *row) for release in RELEASES for row in recorded(release, part).items()]
    return pytest.mark.parametrize(("release", "name", "expected"), rows, ids=[" ".join(row[:2]) for row in rows])


def assert_keeps(found, expected, within=1e-6, free=(), where="it"):
    """`found` has all that `expected` has, and may have more fields."""
    if isinstance(expected, dict):
        assert expected.keys() <= found.keys(), where
        for key in expected.keys() - free:
            assert_keeps(found[key], expected[key], within, free, f"{where}[{key!r}]")
    elif isinstance(expected, list):
        assert len(found) == len(expected), where
        for index, item in enumerate(expected):
            assert_keeps(found[index], item, within, free, f"{where}[{index}]")
    else:
        assert found == (pytest.approx(expected, abs=within) if isinstance(expected, float) else expected), where


def unpickled(name):
    data = Path("pickles", f"{name}.pickle").read_bytes()
    if b"numpy._core" in data and np.__version__.startswith("1."):
        pytest.skip("NumPy 2 wrote part of this pickle, and NumPy 1 cannot be relied on to read that")
    return pickle.loads(data.replace(b"<bell.urnet>", Path("bell.urnet").read_bytes()))


@pytest.fixture(autouse=True)
def folders(release, tmp_path, monkeypatch):
    """Copies of the release's cache and data folder."""
    monkeypatch.chdir(HERE / release)
    monkeypatch.setenv("UR_CACHE_DIR", str(shutil.copytree("cache", tmp_path / "cache")))
    monkeypatch.setenv("UR_DATA_DIR", str(shutil.copytree("data", tmp_path / "data")))


@each("tables")
def test_a_table_holds_every_value(name, expected):
    stored = ur.Solution.load(name)
    assert_keeps(uses.solution(stored), expected, 1e-12)
    fresh = ur.solve(stored.variant, cache=False, precision="double")
    error = max(abs(stored.win_chance(state) - fresh.win_chance(state)) for state in uses.positions(stored.variant))
    assert error < (2e-11 if stored.precision == "double" else 3e-5)


@every_release
def test_a_cached_table_is_found(release):
    [expected] = (found for name, found in recorded(release, "tables").items() if name.startswith("cache/"))
    assert_keeps(uses.solution(ur.solver.cached(uses.TWO)), expected, 1e-12)


@each("nets")
def test_a_net_gives_the_same_values(name, expected):
    net = ur.Net.load(name)
    assert net.variant.name == uses.TWO
    assert_keeps(uses.evaluator(net), expected, 1e-4)


@each("records")
@pytest.mark.parametrize("suffix", ["ur", "json", "rgn"])
def test_a_record_holds_the_whole_game(name, suffix, expected):
    assert uses.plain(ur.Game.load(f"{name}.{suffix}")) == expected


@every_release
def test_a_terminal_game_goes_on(release, tmp_path):
    [path], expected = (tmp_path / "data" / "games").iterdir(), recorded(release, "terminal")["save"]
    left = ur.Game.load(path)
    assert uses.plain(left) == expected
    move = left.state.legal_moves()[-1]
    uses.run("play --resume", f"{move.src}\nquit\n")
    game = ur.Game.load(path)
    assert game.plies[: len(left.plies) + 1] == (*left.plies, (left.state, move, ""))
    assert expected["tags"].items() <= game.tags.items()


@every_release
def test_a_streak_goes_on(release, tmp_path):
    expected, command = recorded(release, "terminal")["streak"], "play --streak -v finkel,pieces=1"
    assert f"Streak {expected['wins']}, best {expected['best']}" in uses.run(command, "quit\n")
    assert f"The run ends at {expected['wins']}, best {expected['best']}" in uses.run(command, "resign\ny\nn\nn\n")
    left = ur.Game.loads(expected["game"])
    [game] = (game for game in map(ur.Game.load, (tmp_path / "data" / "games").iterdir()) if game.over)
    assert (game.plies, game.state, game.tags, game.winner) == (left.plies, left.state, left.tags, ur.DARK)


@each("seeded")
def test_seeds_keys_and_classic_give_the_same(name, expected):
    assert_keeps(uses.seeded(name), expected)
    for notation, key in expected["keys"].items():
        assert (ur.State.parse(notation).key, ur.State.from_key(key, name).notation()) == (key, notation)


@each("commands")
def test_json_keeps_its_fields(name, expected):
    assert_keeps(uses.printed(name), expected, 1e-5, FREE)


@each("protocol")
def test_a_reply_keeps_its_fields(name, expected):
    found = uses.reply(name)
    if expected.get("error") == "not_solved":  # A perfect move needs no table now, but its win chance does.
        assert found["move"] == "0-3"
        found = uses.reply(name.replace('"best"', '"chance"'))
    assert_keeps(found, expected, free={"message", "version", "commands"})
    assert set(expected.get("commands", ())) <= set(found.get("commands", ()))


@each("pickles")
def test_a_pickle_goes_on_as_its_object_did(name, expected):
    if extra := EXTRAS.get(name.partition("_")[0]):
        pytest.importorskip(extra)
    assert_keeps(uses.use(name, unpickled(name)), expected, 1e-4 if name.endswith("net") else 1e-6)


@every_release
def test_pickled_values_equal_fresh_ones():
    state, _, move, passing, light, dark = unpickled("value-rules")
    assert {state, move} == {uses.STATES[3], ur.Move(6, 7, capture=True)} and passing == ur.PASS
    assert light is ur.LIGHT and dark is ur.DARK
    assert all(variant == ur.Variant.named(variant.name) for variant in unpickled("value-variants"))
    assert unpickled("game-resigned") == ur.Game.load("resigned.ur")
    assert unpickled("evaluator-net") == ur.Net.load("bell.urnet")
    assert unpickled("evaluator-classic").weights["danger"] == 0.05


@pytest.mark.parametrize("name", ["value-match", "value-tournament", "value-regret", "review-read", "review-fresh"])
@every_release
def test_a_pickled_result_still_prints(name):
    result = unpickled(name)
    assert "points" in str(result) and "points" in result._repr_html_()
    assert json.loads(json.dumps(result.as_dict()))["version"] == 1


@every_release
def test_pickled_players_of_the_shipped_net_and_the_cache_use_todays(release):
    expert, shallow, perfect, default, engine = unpickled("current")
    for state in uses.STATES:
        assert perfect(state) == ur.solver.cached(uses.TWO).best_move(state)
    for notation in recorded(release, "seeded")["finkel"]["keys"]:
        state = ur.State.parse(notation)
        assert expert(state) == default(state) == engine.best_move(state) == ur.best_move(state, 5)
        assert shallow(state) == ur.best_move(state, 1, evaluator="net")


@pytest.mark.parametrize("release", ["v2", "v3"])
def test_pickled_levels_and_selective_searches_play_as_todays(release):
    level, *searches, engine = unpickled("inexact")
    assert ur.forecast(level, "easy", uses.TWO) == ur.forecast("level:3", "easy", uses.TWO)
    for state in map(ur.State.parse, recorded(release, "seeded")["finkel"]["keys"]):
        assert [search(state) for search in searches] == [ur.agent(search.name)(state) for search in searches]
        assert engine.best_move(state) == ur.best_move(state, selective=True)


@pytest.mark.parametrize("release", ["v3"])
def test_pickled_time_limits_hold(release):
    unlimited, shallow = unpickled("timed")
    assert [unlimited.name, shallow.name] == ["net@10ms", "classic:2@9s"]
    for state in uses.STATES:
        assert shallow(state) == ur.best_move(state, 2, evaluator="classic")
    with pytest.raises(ur.UrError, match="has a time limit"):
        ur.forecast(unlimited, "easy", uses.TWO)


@pytest.mark.parametrize("release", ["v3"])
def test_pickled_coaching_still_prints_and_sets_puzzles(release):
    results = map(unpickled, ["habits-read", "habits-fresh", "value-explanation", "value-openings"])
    read, fresh, *others = *results, unpickled("value-rules-of-thumb"), *unpickled("value-puzzles")
    for result in read, fresh, *others:
        assert str(result) and "<p>" in result._repr_html_()
        assert json.loads(json.dumps(result.as_dict()))["version"] == 1
    for puzzle in read.puzzles[0], fresh.puzzles[0], others[-1]:
        assert puzzle.grade(puzzle.best).loss == 0
