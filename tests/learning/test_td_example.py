import re
import runpy
from pathlib import Path

import pytest

PAGE = Path(__file__).resolve().parents[2] / "docs" / "learning.md"


def test_the_learner_in_the_docs_learns(tmp_path, monkeypatch):
    pytest.importorskip("matplotlib").use("agg")
    (code,) = re.findall(r"```python\n(import matplotlib.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    short, changes = re.subn(r"(?m)^STEPS = .*$", "STEPS = 2000", code)
    assert changes == 1
    monkeypatch.chdir(tmp_path)
    Path("example.py").write_text(short, encoding="utf-8")
    names = runpy.run_path("example.py")
    names["plt"].close("all")
    first, *_, last = names["regrets"].values()
    assert last.interval[1] < first.interval[0] / 3
    assert "<svg" in Path("td_regret.svg").read_text(encoding="utf-8")
