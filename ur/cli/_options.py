"""Options and arguments that several commands share."""

import importlib
import os
import sys
from typing import Any

import click

from ..errors import UrError
from ..variant import Variant


class VariantType(click.ParamType):  # type: ignore[type-arg, unused-ignore]
    """A preset's name, with any changes."""

    name = "variant"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Variant:
        try:
            return Variant.named(value)
        except UrError as error:
            self.fail(str(error), param, ctx)


VARIANT_HELP = f"The rules: {', '.join(map(str, Variant.presets()))}, or with changes, as in finkel,pieces=4."

variant_option = click.option("--variant", "-v", type=VariantType(), default="finkel", help=VARIANT_HELP)


def imported(path: str) -> Any:
    """The user's own function, from `module:name` or `module.name`. The current directory is searched too."""
    module, _, name = path.rpartition(":" if ":" in path else ".")
    if not all(part.isidentifier() for part in (*module.split("."), *name.split("."))):
        raise UrError(f"{path!r} is not an import path, such as mybot:choose")
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        found: Any = importlib.import_module(module)
        for part in name.split("."):
            found = getattr(found, part)
    except Exception as error:
        raise UrError(f"cannot import {path}: {type(error).__name__}: {error}") from error
    return found


def evaluator_named(text: str | None) -> Any:
    """What `--evaluator` names: a built-in evaluator, or the user's own by its import path."""
    return imported(text) if text and (":" in text or "." in text) else text


evaluator_option = click.option(
    "--evaluator",
    "-e",
    callback=lambda ctx, param, text: evaluator_named(text),
    help="classic, net, perfect, or your own as module:function. By default net where it has weights, else classic.",
)
