"""Uses an installed copy of ur, with no extra, as a user would. `.ci/wheel-test` runs this outside the checkout."""

import subprocess
import sys
from pathlib import Path

import ur

package = Path(ur.__file__).parent
assert "site-packages" in package.parts, package
assert (package / "py.typed").exists() and (package / "state.pyi").exists()

assert ur.perft(ur.State(), 2) == 28
for variant in ur.Variant.presets():
    state = ur.State(variant, light=[2, 6], dark=[7], roll=1)
    assert ur.best_move(state, depth=5) in state.legal_moves()

command = Path(sys.executable).with_name("ur")
listing = subprocess.run([command, "--help"], capture_output=True, text=True, check=True).stdout
assert "best" in listing
advice = subprocess.run([command, "best", "--me", "6", "--them", "7"], capture_output=True, text=True, check=True)
assert "captures" in advice.stdout
print("the installed package works")
