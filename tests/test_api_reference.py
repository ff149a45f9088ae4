import importlib
import re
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


@pytest.mark.parametrize("name", main.list_commands(None))
def test_every_command_has_examples_that_use_its_own_options(name):
    command = main.get_command(None, name)
    examples = re.findall(rf"^ +ur {name}\b.*", command.help, re.MULTILINE)
    assert examples
    commands = [command, *getattr(command, "commands", {}).values()]
    options = {option for each in commands for parameter in each.params for option in parameter.opts}
    assert {word for line in examples for word in line.split() if word.startswith("-")} <= options
