"""`ur tables`: the cache of solved tables."""

import os
from collections.abc import Sequence

import click

from ..errors import UrError
from ..rules import Variant
from ..solver import Solution, cache
from ..support.folders import cache_dir
from ..support.memory import in_words
from ..support.text import without_controls
from ._options import VariantType

_variants = click.argument("variants", type=VariantType(), nargs=-1, metavar="[VARIANT]...")


@click.group(invoke_without_command=True)
@click.pass_context
def command(ctx: click.Context) -> None:
    """List, verify or delete the cached tables.

    With no command, list them. UR_CACHE_DIR moves their folder.
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_tables)


@command.command("list")
def list_tables() -> None:
    """Show each table's rules and size."""
    _show(cache.tables(), verify=False)


@command.command()
@_variants
def verify(variants: Sequence[Variant]) -> None:
    """Compare every block of these tables, or of all, with its checksum."""
    if bad := _show(_paths(variants) if variants else cache.tables(), verify=True):
        raise UrError(f"{bad} of the tables cannot be used: `ur solve VARIANT` replaces one")


@command.command()
@_variants
@click.option("--all", "everything", is_flag=True, help="Delete every table, and what killed solves left.")
def delete(variants: Sequence[Variant], everything: bool) -> None:
    """Delete these tables, in both precisions."""
    if everything == bool(variants):
        raise click.UsageError("name the variants to delete, or else give --all")
    paths = cache.tables() + cache.partial_files() if everything else _paths(variants)
    for path in paths:
        size = _size(path)
        os.unlink(path)
        click.echo(f"Deleted {without_controls(path)} ({size})")
    if not paths:
        click.echo(f"No tables in {without_controls(cache_dir())}")


def _paths(variants: Sequence[Variant]) -> list[str]:
    """The files of these variants, each of which must have one."""
    paths = []
    for variant in dict.fromkeys(variants):
        possible = (cache.path_of(variant, precision) for precision in cache.PRECISIONS)
        found = list(filter(os.path.lexists, possible))
        if not found:
            raise UrError(f"there is no table of {variant} in {cache_dir()}")
        paths += found
    return paths


def _size(path: str) -> str:
    return in_words(os.lstat(path).st_size if not os.path.exists(path) else os.path.getsize(path))


def _show(paths: Sequence[str], verify: bool) -> int:
    """Prints a line for each table, and gives the number that are no good."""
    folder = without_controls(cache_dir())
    if not paths:
        click.echo(f"No tables in {folder}: `ur solve VARIANT` makes one.")
        return 0
    rows, problems = [], []
    for path in paths:
        try:
            solution = Solution.load(path)
            if verify:
                solution._verify()
            rows.append((str(solution.variant), solution.precision, f"{solution.size:,}", _size(path), "ok" * verify))
        except (OSError, UrError) as error:
            problems.append(without_controls(str(error)))
    click.echo(f"Tables in {folder}")
    width = max((len(row[0]) for row in rows), default=0)
    for variant, precision, positions, size, verdict in sorted(rows):
        click.echo(f"  {variant:<{width}}  {precision}  {positions:>11} positions  {size:>7}  {verdict}".rstrip())
    for problem in problems:
        click.echo(f"  {problem}")
    return len(problems)
