"""Uses an installed copy of ur, with no extra, as a user would. Run it from outside the checkout."""

import importlib.metadata
import os
import re
import subprocess
import sysconfig
import tempfile
from pathlib import Path

import ur
from ur.learning import VectorEnv


def run(*words):
    command = Path(sysconfig.get_path("scripts"), "ur")
    return subprocess.run([command, *words], capture_output=True, encoding="utf-8", errors="replace", check=False)


package = Path(ur.__file__).parent
assert "site-packages" in package.parts, package
for name in "py.typed", "rules/state.pyi", "web/static/index.html", "web/static/vendor/js-sha256/sha256.min.js":
    assert (package / name).exists(), name

readme = importlib.metadata.metadata("royal-game-of-ur")["Description"]
assert "Royal Game of Ur" in readme
assert not re.findall(r"\]\((?!https://|#).*", readme), "PyPI cannot follow a relative link"

with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
    os.environ.update(UR_CACHE_DIR=scratch, UR_DATA_DIR=scratch)
    assert ur.perft(ur.State(), 2) == 28
    for variant in ur.Variant.presets():
        assert ur.best_move(ur.State(variant, light=[2, 6], dark=[7], roll=1), depth=5).capture
    assert abs(ur.solve("quick").win_chance(ur.State("quick")) - 0.516201) < 2e-5
    assert ur.match("expert", "random", "quick", games=200, seed=1).wins > 120
    assert VectorEnv("quick", 8, seed=1).reset().masks.any(axis=1).all()

    game = ur.Game("quick", seed=1)
    while not game.over:
        assert len(game.plies) < 10_000
        game.roll()
        game.play(game.state.legal_moves()[0])
    assert "<svg" in ur.review(game).html()

    assert "serve" in run("--help").stdout
    assert "captures" in run("best", "--me", "6", "--them", "7").stdout
    assert "[web]" in run("serve", "--no-browser").stderr
print("the installed package works")
