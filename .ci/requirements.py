"""Prints what installing an extra (by default `dev`) would bring, one a line, without compiling the package."""

import sys
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = project["optional-dependencies"]
for need in project["dependencies"] + extras[sys.argv[1] if sys.argv[1:] else "dev"]:
    name, _, named = need.rstrip("]").partition("[")
    needs = [each for extra in named.split(",") for each in extras[extra]] if name == project["name"] else [need]
    print(*needs, sep="\n")
