"""Options and arguments that several commands share."""

import functools
import re
from collections.abc import Callable
from typing import Any

import click

from ..agents import NAMES
from ..agents.loading import evaluator_named
from ..errors import UrError
from ..rules import Variant
from ..support.checks import shown

_Command = Callable[..., None]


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


def variant_argument(command: _Command) -> _Command:
    """Gives a command its `variant` from an argument, or from the option that the other commands take."""

    @click.argument("variant", type=VariantType(), required=False)
    @click.option("--variant", "-v", "by_option", type=VariantType(), help="The same as VARIANT.")
    @functools.wraps(command)
    def with_variant(variant: Variant | None, by_option: Variant | None, **options: Any) -> None:
        if variant and by_option and variant is not by_option:
            raise click.UsageError(f"give one variant, not both {variant} and {by_option}")
        command(variant or by_option or Variant(), **options)

    return with_variant


def read_depths(text: str) -> list[int]:
    """The depths in a range or a list."""
    depths: list[int] = []
    for part in text.split(","):
        found = re.fullmatch(r"\s*(\d{1,3})\s*(?:-\s*(\d{1,3})\s*)?", part)
        if not found or int(found[1]) > int(found[2] or found[1]):
            raise UrError(f"depths are written like 1-7 or 1,3,5, not {shown(text)}")
        depths += range(int(found[1]), int(found[2] or found[1]) + 1)
    return depths


def together(*options: Callable[[_Command], _Command]) -> Callable[[_Command], _Command]:
    """One decorator that gives a command all these options, in this order."""
    return lambda command: functools.reduce(lambda decorated, option: option(decorated), reversed(options), command)


workers_option = click.option(
    "--workers", type=int, help="Threads that play. By default one a core, but one alone for code of your own."
)
evaluator_option = click.option(
    "--evaluator",
    "-e",
    callback=lambda ctx, param, text: evaluator_named(text),
    help="classic, net, perfect, a network's or a table's file, or module:function. By default net where one ships.",
)


AGENT_HELP = (
    f"An agent is {', '.join(NAMES)}, level:1 to level:10, "
    "EVALUATOR:DEPTH (as in classic:3, or net:5s for a selective search), EVALUATOR@TIME (as in net@10ms), "
    "best-response:AGENT, or your own as module:function. EVALUATOR may be your own: module:function or FILE.urnet."
)
