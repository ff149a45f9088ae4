"""Servers for the tests to talk to: one in a thread, `ur serve` itself, and a host for the static site."""

import os
import re
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from subprocess import PIPE

from ur.web.limits import Limits
from ur.web.server import listen, make_server

PATIENCE = 60  # Seconds. Every wait is for a condition, so this matters only when a test fails.

SITE = Path(os.environ["UR_TEST_SITE"]).resolve() if os.environ.get("UR_TEST_SITE") else None
"""The built static site, if the browser tests are to use it in place of a server."""

# The command, which gets a Ctrl-C when a line comes. On Windows, one from outside would reach the tests as well.
UR = """
import os, signal, threading
from ur.cli import main
threading.Thread(target=lambda: os.read(0, 1) and signal.raise_signal(signal.SIGINT), daemon=True).start()
main()
"""


class ThreadServer:
    def __init__(self, allowed_hosts=(), addresses=(), port=0, **limits):
        limits.setdefault("small_solve_seconds", PATIENCE)
        self._server = make_server(Limits(**limits), "127.0.0.1", allowed_hosts, addresses)
        listener = listen("127.0.0.1", port)
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/"
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()

    def stop(self):
        self._server.should_exit = True
        self._thread.join(PATIENCE)


class ProcessServer:
    def __init__(self, port=0, host=None):
        command = [sys.executable, "-c", UR, "serve", "--no-browser", "--port", str(port)]
        command += ["--host", host] if host else []
        self.process = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=subprocess.STDOUT, text=True)
        line = self.process.stdout.readline()
        found = re.search(r"http://127\.0\.0\.1:(\d+)/", line)
        assert found, line + self.stop()
        self.url, self.port = found[0], int(found[1])

    def ctrl_c(self):
        print(file=self.process.stdin, flush=True)

    def stop(self):
        """Kills it, as a crash would, and returns what it printed."""
        self.process.kill()
        return "" if self.process.stdout.closed else self.process.communicate()[0]


class StaticHost(ThreadingHTTPServer):
    """Serves a `folder` under a sub-path, with no compression or caching. It logs what it has `sent`, with the sizes.

    `alter(path, content)` gives the content to send, an error's status, or None to drop the connection.
    """

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _StaticFiles)
        self.folder, self.sent, self.alter = folder, [], lambda path, content: content
        self.url = f"http://127.0.0.1:{self.server_port}{_StaticFiles.PREFIX}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()


class _StaticFiles(SimpleHTTPRequestHandler):
    PREFIX = "/games/ur/"

    def do_GET(self):
        path = self.path.partition("?")[0].removeprefix(self.PREFIX) or "index.html"
        if path.startswith("/") or not (self.server.folder / path).is_file():
            return self.send_error(404)
        content = self.server.alter(path, (self.server.folder / path).read_bytes())
        if isinstance(content, int):
            self.send_error(content)
        elif content is not None:
            self.server.sent.append((path, len(content)))
            self.send_response(200)
            self.send_header("Content-Type", self.guess_type(path))
            self.send_header("Content-Length", len(content))
            with suppress(ConnectionError):
                self.end_headers()
                self.wfile.write(content)

    def log_message(self, *arguments):
        pass
