"""`help()` is enough to use each public name, and its examples run."""

import doctest
import importlib
import inspect
import re

import pytest

import ur

MODULES = ["ur", "ur.draw", "ur.learning", "ur.solver", "ur.training"]
PUBLIC = {
    thing: f"{module.__name__}.{name}"
    for module in map(importlib.import_module, reversed(MODULES))
    for name in module.__all__
    if inspect.isclass(thing := getattr(module, name)) or inspect.isroutine(thing)
}
CLASSES = [thing for thing in PUBLIC if inspect.isclass(thing)]
NOT_CALLED = {"Agent", "Evaluator"}


def members(kind):
    """The public members that this package gave the class."""
    ours = (base for base in kind.__mro__ if base.__module__.partition(".")[0] == "ur")
    return {name: getattr(kind, name) for base in ours for name in vars(base) if not name.startswith("_")}


def is_called(thing):
    """Whether users call it themselves, and are not merely handed one."""
    handed = inspect.isclass(thing) and (issubclass(thing, Exception) or "Attributes\n" in inspect.getdoc(thing))
    return thing.__name__ not in NOT_CALLED and (not handed or "Parameters\n" in inspect.getdoc(thing))


@pytest.mark.parametrize("kind", CLASSES, ids=PUBLIC.get)
def test_a_class_goes_by_its_public_name(kind):
    assert f"{kind.__module__}.{kind.__qualname__}" == PUBLIC[kind]


@pytest.mark.parametrize("thing", list(filter(is_called, PUBLIC)), ids=PUBLIC.get)
def test_what_users_call_describes_its_parameters_and_has_an_example(thing):
    text = inspect.getdoc(thing)
    assert "Examples\n--------\n" in text and ">>> " in text
    if thing not in (ur.Side, ur.Solution):  # Their constructors' arguments are not for users.
        headings = [line.partition(" :")[0] for line in text.partition("Parameters\n")[2].splitlines()]
        described = {name.lstrip("*") for line in headings for name in line.split(", ")}
        assert set(inspect.signature(thing).parameters) <= described


@pytest.mark.parametrize("kind", CLASSES, ids=PUBLIC.get)
def test_every_member_is_described(kind):
    for name, member in members(kind).items():
        if inspect.isroutine(member) or inspect.isdatadescriptor(member):
            text = inspect.getdoc(member) or ""
            assert "Alias for field" not in text, name
            assert text or name in inspect.getdoc(kind), name


@pytest.mark.parametrize("kind", CLASSES, ids=PUBLIC.get)
def test_every_attribute_has_a_description(kind):
    section = re.search(r"Attributes\n-+\n(.*?)(?:\n\n\w+\n---|\Z)", inspect.getdoc(kind), re.DOTALL)
    entries = re.findall(r"^(\S.*)(\n +\S)?", section[1], re.MULTILINE) if section else []
    assert [heading for heading, description in entries if not description] == []


@pytest.mark.parametrize("thing", PUBLIC, ids=PUBLIC.get)
def test_the_examples_run(thing, tmp_path, monkeypatch):
    if thing is ur.learning.openspiel_game:
        pytest.importorskip("pyspiel")
    monkeypatch.chdir(tmp_path)
    parts = [thing, *members(thing).values()] if inspect.isclass(thing) else [thing]
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for part in parts:
        runner.run(doctest.DocTestParser().get_doctest(part.__doc__ or "", {"ur": ur}, PUBLIC[thing], None, 0))
    assert runner.failures == 0


def test_signatures_name_numpys_types_and_do_not_spell_them_out():
    routines = [*PUBLIC, *(member for kind in CLASSES for member in members(kind).values())]
    signatures = [str(inspect.signature(routine)) for routine in routines if inspect.isfunction(routine)]
    assert [text for text in signatures if "numpy." in text] == []
    assert "ArrayLike" in str(inspect.signature(ur.learning.Batch.step))
