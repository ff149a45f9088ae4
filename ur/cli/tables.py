"""`ur tables`: the cache of solved tables."""

import os
from collections.abc import Sequence

import click

from ..display.tables import text_lines
from ..errors import UrError
from ..rules import Variant
from ..solver import Solution, cache
from ..support import mapped
from ..support.folders import cache_dir
from ..support.memory import size_in_words
from ..support.text import without_controls
from ._options import VariantType


@click.group(invoke_without_command=True)
@click.pass_context
def command(ctx: click.Context) -> None:
    """List, verify or delete the cached tables.

    With no command, list them. UR_CACHE_DIR moves their folder.

    \b
      ur tables verify quick
      ur tables delete --all
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_tables)


@command.command("list")
def list_tables() -> None:
    """Show each table's rules and size."""
    _show_cached(cache.tables(), verify=False)


@command.command()
@click.argument("names", nargs=-1, metavar="[VARIANT | FILE]...")
def verify(names: Sequence[str]) -> None:
    """Check every value of these tables, or of all in the cache.

    A FILE is one of ours or RoyalUr's .rgu.
    """
    files = [name for name in names if _is_file(name)]
    variants = [VariantType()(name) for name in names if name not in files]
    bad = _show_cached(_paths(variants) if names else cache.tables(), verify=True) if variants or not names else 0
    if files:
        bad += _show("Files", files, verify=True, named=True)
    if bad:
        remedy = "ur solve VARIANT -o FILE" if files else "ur solve VARIANT"
        raise UrError(f"{bad} of the tables cannot be used: `{remedy}` replaces one")


@command.command()
@click.argument("variants", type=VariantType(), nargs=-1, metavar="[VARIANT]...")
@click.option("--all", "everything", is_flag=True, help="Delete every table, and what killed solves left.")
def delete(variants: Sequence[Variant], everything: bool) -> None:
    """Delete these tables, in both precisions."""
    if everything == bool(variants):
        raise click.UsageError("name the variants to delete, or else give --all")
    paths = cache.tables() + cache.partial_files() if everything else _paths(variants)
    for path in paths:
        size = _size(path)
        mapped.delete(path)
        click.echo(f"Deleted {without_controls(path)} ({size})")
    if not paths:
        click.echo(f"No tables in {without_controls(cache_dir())}")


def _is_file(name: str) -> bool:
    """Whether `name` is meant as a file. A variant's name never is."""
    try:
        Variant.named(name)
    except UrError:
        return os.path.lexists(name) or "." in name or os.sep in name
    return False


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
    return size_in_words(os.lstat(path).st_size if not os.path.exists(path) else os.path.getsize(path))


def _show_cached(paths: Sequence[str], verify: bool) -> int:
    folder = without_controls(cache_dir())
    if not paths:
        click.echo(f"No tables in {folder}: `ur solve VARIANT` makes one.")
        return 0
    return _show(f"Tables in {folder}", paths, verify)


def _show(heading: str, paths: Sequence[str], verify: bool, named: bool = False) -> int:
    """Prints a line for each table, and gives the number that are no good."""
    rows, problems = [], []
    for path in paths:
        try:
            solution = Solution.load(path)
            if verify:
                solution.verified_table()
            title = f"{without_controls(path)}: {solution.variant}" if named else str(solution.variant)
            rows.append(
                (title, solution.precision, f"{solution.size:,} positions", _size(path), "ok" if verify else "")
            )
        except OSError as error:
            problems.append(without_controls(f"cannot load {path}: {error.strerror}"))
        except UrError as error:
            problems.append(without_controls(str(error)))
    click.echo(heading)
    for line in (*text_lines(sorted(rows)), *problems):
        click.echo(f"  {line}")
    return len(problems)
