"""The `ur` command. Each public module here is one subcommand, and holds it as `command`."""

import errno
import importlib
import pkgutil
from typing import Any

import click

from .. import __version__
from ..errors import UrError


class _Commands(click.Group):
    """Imports only the subcommand that runs, and reports bad input without a traceback."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        command.name = cmd_name
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UrError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            if error.errno == errno.EPIPE:  # Click ends quietly when the reader of its output has gone.
                raise
            message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise click.ClickException(message) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="ur")
def main() -> None:
    """The Royal Game of Ur: play it, analyse it, solve it."""
