"""Holds what import-linter cannot: the layers in Cython and C, and the private members that other folders use."""

import re
import sys
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

PACKAGE = Path("ur").resolve()
ALLOWED = {("rules/state.pyx", "draw")}  # A State draws itself.


def folders_used(path: Path) -> Iterator[str]:
    """The first name below `ur` in each import, cimport and include. For another library's, it is of no layer."""
    text = path.read_text(encoding="utf-8")
    for dots, module, names in re.findall(r"^ *from (\.+|ur\b\.?)([\w.]*) c?import (.*)", text, re.MULTILINE):
        base = path.parents[len(dots) - 1] if dots.startswith(".") else PACKAGE
        for name in [module] if module else re.findall(r"\w+", names):
            yield (base / name.partition(".")[0]).relative_to(PACKAGE).parts[0]
    yield from re.findall(r"^ *c?import ur\.(\w+)", text, re.MULTILINE)
    for name in re.findall(r'^ *(?:# *include|include|cdef extern from) "(.+?)"', text, re.MULTILINE):
        found = path.parent / name if (path.parent / name).exists() else PACKAGE / name.removeprefix("ur/")
        yield found.resolve().relative_to(PACKAGE).parts[0]


def upward_imports() -> Iterator[str]:
    """A line for each use of a folder that is not below the user's. A file at the top may use only `errors`."""
    [contract] = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["tool"]["importlinter"]["contracts"]
    height = {name: -index for index, layer in enumerate(contract["layers"]) for name in layer.split(" | ")}
    for path in sorted(path for path in PACKAGE.rglob("*") if path.suffix in (".pyx", ".pxd", ".pxi", ".h")):
        inside = path.relative_to(PACKAGE)
        own = inside.parts[0]
        for used in set(folders_used(path)) & height.keys() - {own}:
            if height[used] >= height.get(own, min(height.values()) + 1) and (inside.as_posix(), used) not in ALLOWED:
                yield f"ur/{inside} may not use ur/{used}"


def undeclared_members() -> Iterator[str]:
    """A line for each use of another folder's private member that architecture.md does not list."""
    declared = set(re.findall(r"`(_\w+)`", Path("docs/architecture.md").read_text(encoding="utf-8")))
    declared.add("_fields")  # Every named tuple has it.
    sources = [path for path in PACKAGE.rglob("*") if path.suffix in (".py", ".pyx", ".pxd", ".pxi")]
    texts = {path.relative_to(PACKAGE): path.read_text(encoding="utf-8") for path in sorted(sources)}
    owners = defaultdict(set)
    for path, text in texts.items():
        for name in re.findall(r"(?:def |self\.|^ +(?:cdef .* )?)(_[a-z]\w*)", text, re.MULTILINE):
            owners[name].add(path.parts[0])
    for path, text in texts.items():
        code = re.sub(r"\bur\.[\w.]+", "", text)  # A module's full name is no member.
        for name in set(re.findall(r"[\w)\]]\.(_[a-z]\w*)", code)) & owners.keys() - declared:
            if path.parts[0] not in owners[name]:
                yield f"ur/{path} uses {name}, which is private to ur/{' or ur/'.join(sorted(owners[name]))}"


if __name__ == "__main__":
    sys.exit("\n".join([*upward_imports(), *undeclared_members()]) or None)
