"""Listening: the routes, the socket, and the addresses at which the board can be opened."""

import asyncio
import contextlib
import ipaddress
import mimetypes
import socket
import sqlite3
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from pathlib import Path

import psutil
import uvicorn
import websockets  # noqa: F401  # Without it, uvicorn would start and then refuse every socket.
from starlette.applications import Starlette
from starlette.routing import Mount, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket

from ..errors import UrError
from ..support.folders import data_dir
from ._connection import Connection
from ._dispatcher import Dispatcher
from ._guard import Guard
from .limits import Limits
from .online.lobby import Lobby
from .online.store import Store

PROTOCOL = 4

_TRY_LATER = 1013  # A WebSocket close code, whose reason the page shows.
_EXPIRY_SECONDS = 60

# Windows takes these from its registry, where they are often wrong, and browsers then refuse the modules.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")


def make_server(limits: Limits, host: str, allowed_hosts: Sequence[str], addresses: Sequence[str]) -> uvicorn.Server:
    """The whole server. `addresses` are the URLs at which other devices can reach it."""
    store = Store(data_dir() / "online.sqlite3", limits)
    dispatcher = Dispatcher(Lobby(store, limits), limits, addresses)
    connections: set[Connection] = set()

    async def connect(websocket: WebSocket) -> None:
        await websocket.accept()
        if websocket.path_params["protocol"] != PROTOCOL:
            await websocket.close(_TRY_LATER, "The server has been upgraded. Reload this page.")
        elif len(connections) >= limits.connections:
            await websocket.close(_TRY_LATER, f"The server is full: it takes {limits.connections} pages at a time.")
        else:
            connection = Connection(websocket, dispatcher)
            connections.add(connection)
            try:
                await connection.serve()
            finally:
                connections.remove(connection)

    async def expire_rooms() -> None:
        while True:
            with contextlib.suppress(sqlite3.Error):  # The next round tries again.
                dispatcher.lobby.expire()
            await asyncio.sleep(min(_EXPIRY_SECONDS, limits.idle_seconds))

    @contextlib.asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        expiry = asyncio.create_task(expire_rooms())
        yield
        expiry.cancel()
        dispatcher.close()
        store.close()

    page = StaticFiles(directory=Path(__file__).with_name("static"), html=True)
    routes = [WebSocketRoute("/socket/{protocol:int}", connect), Mount("/", page)]
    config = uvicorn.Config(
        Guard(Starlette(routes=routes, lifespan=lifespan), host, allowed_hosts),
        log_level="warning",
        server_header=False,
        ws_max_size=2 * limits.message_bytes,  # Up to here, a message gets a refusal. Past it, the socket closes.
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)


def serve(
    host: str, port: int, allowed_hosts: Sequence[str], ready: Callable[[str, list[str]], None], limits: Limits
) -> None:
    """Runs until it is interrupted. `ready` gets this computer's URL and those for other devices."""
    with listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        others = [_url(found, port) for found in _reachable(address)]
        server = make_server(limits, host, allowed_hosts, others)
        sys.setswitchinterval(0.001)  # A worker that runs Python hands the event loop the GIL this soon.
        everywhere = ipaddress.ip_address(address).is_unspecified
        ready(_url(("::1" if ":" in address else "127.0.0.1") if everywhere else address, port), others)
        server.run([listener])


def listen(host: str, port: int) -> socket.socket:
    """A listening socket, or a `UrError` that says why there is none."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError, ValueError) as error:
        reason = str(getattr(error, "strerror", None) or "no such address").partition(" (")[0]
        raise UrError(f"cannot listen on {host} port {port}: {reason}. Choose another --host or --port") from None
    # Connections inherit this. Without it, the news that follows a reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _reachable(address: str) -> list[str]:
    """The addresses at which other devices can reach a socket bound to `address`, the likeliest first."""
    bound = ipaddress.ip_address(address)
    if not bound.is_unspecified:
        return [] if bound.is_loopback else [address]
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    family = socket.AF_INET6 if bound.version == 6 else socket.AF_INET
    entries = (entry for name, listed in psutil.net_if_addrs().items() if name in up for entry in listed)
    found = (ipaddress.ip_address(entry.address) for entry in entries if entry.family == family)
    usable = [str(ip) for ip in found if not (ip.is_loopback or ip.is_link_local)]
    return sorted(usable, key=lambda ip: (not ip.startswith("192.168."), not ip.startswith("10.")))


def _url(address: str, port: int) -> str:
    return f"http://[{address}]:{port}/" if ":" in address else f"http://{address}:{port}/"
