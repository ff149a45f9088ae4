"""What tests, benchmarks and the examples in the docs share: none of them touches the user's own files."""

import os
import signal
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A run in the background inherits an ignored Ctrl-C, and the tests that send one would wait for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)

ROOT = Path(__file__).resolve().parent


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """An empty table cache and data folder, and this checkout on the path of child processes."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("UR_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("UR_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        patch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
        yield


@pytest.fixture(autouse=True)
def examples_run_in_a_scratch_folder(request):
    if request.node.path.suffix == ".md":
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))


@pytest.fixture(autouse=True)
def examples_stop_at_openspiel_where_it_has_no_wheel(request):
    if request.node.path.suffix == ".md" and not find_spec("pyspiel"):
        patch = request.getfixturevalue("monkeypatch")
        patch.setattr("ur.learning.openspiel_game", lambda variant: pytest.importorskip("pyspiel"))


@pytest.fixture(scope="session")
def reference_data():
    """RoyalUr-Java's moves, games and table, which are not part of this repository."""
    folder = Path(os.environ.get("UR_REFERENCE_DATA", ROOT.parent / "shared" / "reference" / "data"))
    if not folder.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("RoyalUr-Java's reference data is absent: set UR_REFERENCE_DATA to its folder")
    return folder


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """A table cache of this test's own, which does not exist yet."""
    monkeypatch.setenv("UR_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"
