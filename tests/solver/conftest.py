import pytest


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """A table cache of this test's own, which does not exist yet."""
    monkeypatch.setenv("UR_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"
