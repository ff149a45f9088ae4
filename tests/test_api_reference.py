import importlib
import inspect
import re
from pathlib import Path

import pytest

from ur.cli import main

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "api.md").read_text()


@pytest.mark.parametrize("name", ["ur", "ur.learning", "ur.draw"])
def test_every_public_name_is_listed_with_its_arguments(name):
    module = importlib.import_module(name)
    for public in module.__all__:
        entry = re.search(rf"`{name}\.{public}(?:\((.*?)\))?`", PAGE)
        assert entry, public
        if entry[1] and inspect.isfunction(getattr(module, public)):
            assert re.findall(r"\w+", entry[1]) == list(inspect.signature(getattr(module, public)).parameters)


def test_every_command_is_listed():
    assert [name for name in main.list_commands(None) if f"`ur {name}`" not in PAGE] == []
