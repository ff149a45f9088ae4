"""Results in a notebook and in a data frame."""

import ast
import json
from pathlib import Path

import pytest

import ur

pd = pytest.importorskip("pandas")

TOUR = Path(__file__).parents[1] / "docs" / "tour.ipynb"


def test_the_tour_runs_and_its_cells_show_tables_and_pictures():
    pytest.importorskip("matplotlib").use("agg")
    names, shown = {}, []
    for cell in json.loads(TOUR.read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            assert cell["outputs"] == []
            *statements, last = ast.parse("".join(cell["source"])).body
            exec(compile(ast.Module(statements, []), TOUR, "exec"), names)
            value = eval(compile(ast.Expression(last.value), TOUR, "eval"), names)
            shown += [kind for kind in ("html", "svg", "png") if getattr(value, f"_repr_{kind}_", str)()]
    assert shown == ["svg", "html", "html", "png", "html", "html", "html", "html", "png"]


@pytest.mark.parametrize(
    ("make", "count", "group", "figure"),
    [
        (lambda: ur.match("easy", "last", "quick", games=9, seed=1, max_plies=70), 9, "winner", "plies"),
        (lambda: ur.tournament(["easy", "last", "first"], "quick", games=4, seed=1), 12, "light", "captures"),
        (lambda: ur.forecast("easy", "last", "quick,pieces=2"), 1, "variant", "dark_loss"),
        (lambda: ur.compare_depths("quick,pieces=2", [1, 2], evaluators=["classic"], games=4), 2, "depth", "loss_high"),
        (
            lambda: ur.review(ur.match("easy", "last", "quick", games=1, max_plies=20, records=True).records[0]),
            20,
            "side",
            "luck",
        ),
    ],
    ids=["match", "tournament", "forecast", "depths", "review"],
)
def test_a_result_is_json_a_data_frame_and_a_table(make, count, group, figure):
    result = make()
    assert json.loads(json.dumps(result.as_dict(), allow_nan=False)) == result.as_dict()
    assert {type(cell) for row in result.rows() for cell in row.values()} <= {str, int, float, bool, type(None)}
    frame = pd.DataFrame(result.rows())
    assert len(frame.sort_values(list(frame.columns))) == count
    assert frame.groupby(group)[figure].sum().sum() == pytest.approx(sum(row[figure] for row in result.rows()))
    assert "<table>" in result._repr_html_()


def test_sides_sort_with_light_first():
    frame = pd.DataFrame({"side": [ur.DARK, ur.LIGHT, ur.DARK], "roll": [1, 2, 3]})
    assert list(frame.groupby("side")["roll"].sum().items()) == [(ur.LIGHT, 2), (ur.DARK, 4)]
