"""Keeps other sites away from the server, and keeps the page from loading anything from elsewhere."""

import ipaddress
import socket
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


def host_name(url: str) -> str:
    """The host in a URL or a Host header, in lower case and without the port. Empty if it has none."""
    try:
        return (urlsplit(url if "//" in url else f"//{url}").hostname or "").removesuffix(".")
    except ValueError:
        return ""


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


class Guard:
    """Checks Host against DNS rebinding, which needs a name, and Origin against sockets opened by other sites."""

    def __init__(self, app: ASGIApp, host: str, allowed: Iterable[str]) -> None:
        self._app = app
        self._allowed = set(map(host_name, allowed)) - {""}
        machine = socket.gethostname().lower()
        self._names = {"localhost", host.lower(), machine, f"{machine.partition('.')[0]}.local", *self._allowed}

    def _objection(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin", "").lower()
        if host_name(host) not in self._names and not _is_address(host_name(host)):
            return "This server does not answer to that name. To allow it, start it with: ur serve --allow-host NAME"
        if not origin and scope["type"] == "http":
            return None
        if origin in (f"http://{host}", f"https://{host}") or host_name(origin) in self._allowed:
            return None
        return "This server takes requests from its own page only."

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        objection = None if scope["type"] == "lifespan" else self._objection(scope)
        if objection is None:
            await self._app(scope, receive, send_with_headers if scope["type"] == "http" else send)
        elif scope["type"] == "http":
            await PlainTextResponse(objection, 403)(scope, receive, send_with_headers)
        else:
            await send({"type": "websocket.close"})
