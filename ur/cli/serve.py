"""`ur serve`: the board in a browser."""

import contextlib
import threading
import webbrowser

import click

from ..errors import UrError
from ..support.extras import needs_extra
from ..web.limits import Limits


@click.command()
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. 0.0.0.0 lets friends on your network join.",
)
@click.option("--port", type=click.IntRange(0, 65535), default=8600, show_default=True, help="0 picks a free one.")
@click.option("--no-browser", is_flag=True, help="Do not open the board.")
@click.option(
    "--allow-host", metavar="NAME", multiple=True, help="Also answer to this name, such as a tunnel's. May be repeated."
)
@click.option(
    "--tables-gb",
    type=click.IntRange(0, 1_000_000),
    metavar="GB",
    default=round(Limits.table_bytes / 1e9),
    show_default=True,
    help="Disk for the tables that the server solves. The oldest make room, and your own are never removed.",
)
def command(host: str, port: int, no_browser: bool, allow_host: tuple[str, ...], tables_gb: int) -> None:
    """Play in a browser: against the computer, at one screen, or with a friend online.

    \b
      ur serve
      ur serve --host 0.0.0.0
    """
    with needs_extra("web", "ur serve"):
        from ..web.server import serve

    def ready(url: str, others: list[str]) -> None:
        click.echo(f"The board is at {url}")
        for other in others:
            click.echo(f"Other devices on your network can open {other}")
        click.echo("Ctrl-C stops the server. Games are kept.")
        if not no_browser:  # A browser that runs in the terminal returns only when it is closed.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    if not host.strip():
        raise UrError("--host is empty: give an address, such as 127.0.0.1, or 0.0.0.0 for all of them")
    with contextlib.suppress(KeyboardInterrupt):
        serve(host.strip().strip("[]"), port, allow_host, ready, Limits(table_bytes=tables_gb * 1e9))
