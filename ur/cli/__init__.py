"""The `ur` command. Each public module here is one subcommand, and holds it as `command`."""

import errno
import importlib
import io
import pkgutil
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from .. import __version__
from ..errors import UrError
from ..solver import Solution, on_demand
from ..support.cpu import build_of
from ..support.text import without_controls


@contextmanager
def _plain_warnings() -> Iterator[None]:
    """Shows our warnings without a line of source. One from the user's own code keeps its place."""
    package, show_in_full = Path(__file__).parents[1], warnings.showwarning

    def show(message: Warning | str, category: type[Warning], filename: str, *rest: Any, **named: Any) -> None:
        if filename == "ur" or Path(filename).is_relative_to(package):
            click.echo(f"Warning: {without_controls(str(message))}", err=True)
        else:
            show_in_full(message, category, filename, *rest, **named)

    with warnings.catch_warnings():
        warnings.showwarning = show
        yield


def _attempt_with_bar(*request: Any) -> Solution | None:
    from ..console.solving import attempt_with_bar  # Only now, so that a command with no bar starts quickly.

    return attempt_with_bar(*request)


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

    def main(self, *arguments: Any, **options: Any) -> Any:
        if sys.platform == "win32":  # Its console shows colours only when asked to.
            importlib.import_module("colorama").just_fix_windows_console()
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        with _plain_warnings(), on_demand.provided_by(_attempt_with_bar):
            return super().main(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            sys.exit(130)
        except UrError as error:
            raise click.ClickException(without_controls(str(error))) from error
        except click.UsageError as error:
            error.message = without_controls(error.message)  # type: ignore[misc, unused-ignore]
            raise
        except OSError as error:
            if sys.platform == "win32" and error.errno == errno.EINVAL and not (error.filename or error.winerror):
                error.errno = errno.EPIPE  # So its C library reports a broken pipe.
            if error.errno == errno.EPIPE:  # Click ends quietly when the reader of its output has gone.
                raise
            # A failure to write any other file carries that file's name.
            name = error.filename or ("standard output" if error.errno in (errno.ENOSPC, errno.EFBIG) else None)
            message = f"{name}: {error.strerror}" if name else str(error)
            raise click.ClickException(without_controls(message)) from error


def _show_version(ctx: click.Context, param: click.Parameter, asked: bool) -> None:
    if asked:
        click.echo(f"ur, version {__version__}\nKernel: {build_of('ur.search._tree')}")
        ctx.exit()


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version and the build in use: v3 (AVX2) or portable.",
)
def main() -> None:
    """The Royal Game of Ur: play it, analyse it, solve it."""
