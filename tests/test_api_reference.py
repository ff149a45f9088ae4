import importlib
from pathlib import Path

import pytest

from ur.cli import main

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "api.md").read_text()


@pytest.mark.parametrize("name", ["ur", "ur.learning", "ur.draw"])
def test_every_public_name_is_listed(name):
    assert [public for public in importlib.import_module(name).__all__ if f"`{name}.{public}`" not in PAGE] == []


def test_every_command_is_listed():
    assert [name for name in main.list_commands(None) if f"`ur {name}`" not in PAGE] == []
