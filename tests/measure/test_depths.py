import itertools

import pytest
from match_bots import race

import ur


def test_rows_agree_with_matches_and_regret():
    options = {"evaluators": ["classic"], "decisions": 4000, "games": 200, "seed": 1}
    rows = ur.compare_depths("quick", [3, 1, 4], **options)
    assert [(row.evaluator, row.depth, row.decisions, row.games) for row in rows] == [
        ("classic", 1, 4000, 0),
        ("classic", 3, 4000, 200),
        ("classic", 4, 4000, 200),
    ]
    for shallow, deep in itertools.pairwise(rows):
        assert shallow.nodes < deep.nodes
        assert shallow.table_hits < deep.table_hits
    assert 2 < rows[0].nodes < 3  # At depth 1, one for each of two or three moves.
    for row in rows:
        assert row.loss_interval.low < ur.regret(f"classic:{row.depth}", "quick").loss < row.loss_interval.high
    match = ur.match("classic:3", "classic:1", "quick", games=200, seed=1)
    assert (rows[1].interval, rows[1].adjusted_win_rate) == (match.interval, match.adjusted_win_rate)
    again = ur.compare_depths("quick", [3], **options)[0]
    assert (again.nodes, again.loss) == (rows[1].nodes, rows[1].loss)


def test_by_default_the_built_in_evaluators_are_compared_on_as_much_as_the_time_allows():
    rows = ur.compare_depths("quick", [1, 7], seconds=1e-12)
    assert [(row.evaluator, row.depth) for row in rows] == list(itertools.product(["classic", "net"], [1, 7]))
    assert {(row.decisions, row.games) for row in rows} == {(1, 0)}
    (unhurried,) = ur.compare_depths("quick", [1], evaluators=["classic"], seconds=1e6)
    assert unhurried.decisions > 10_000


def test_without_a_solution_there_is_no_loss():
    (row,) = ur.compare_depths("masters", [2], evaluators={"mine": race}, decisions=20, games=2)
    assert (row.evaluator, row.loss, row.adjusted_win_rate, row.games) == ("mine", None, None, 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"depths": [0]}, "a depth must be from 1"),
        ({"depths": []}, "depths must list"),
        ({"depths": 5}, "depths must be a list"),
        ({"depths": range(10**12)}, "depths must list"),
        ({"evaluators": "classic"}, "evaluators must be a list"),
        ({"evaluators": ["perfect"]}, "no depths to compare"),
        ({"seconds": 0}, "seconds must be above 0"),
        ({"games": -1}, "games must be"),
        ({"variant": "finkel,pieces=1"}, "every move is forced"),
    ],
)
def test_bad_arguments_are_refused_before_any_solve(options, message):
    with pytest.raises(ur.UrError, match=message):
        ur.compare_depths(**options)


def test_a_plot_takes_axes_and_its_legend_hides_no_data():
    figure = pytest.importorskip("matplotlib.figure").Figure()
    rows = ur.compare_depths("finkel,pieces=2", [1, 2], evaluators=["classic"], decisions=50, games=0)
    for x, ax in zip(("time", "depth"), figure.subplots(2), strict=True):
        assert rows.plot(x=x, ax=ax) is ax
        points = [[row.seconds if x == "time" else row.depth, 100 * row.loss] for row in rows]
        assert ax.lines[0].get_xydata().tolist() == points
        figure.draw_without_rendering()
        assert not ax.get_legend().get_window_extent().overlaps(ax.get_window_extent())
    with pytest.raises(ur.UrError, match="time"):
        rows.plot(x="nodes")
