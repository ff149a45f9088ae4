"""Servers for the tests to talk to: one in a thread, and `ur serve` itself."""

import re
import subprocess
import sys
import threading
from subprocess import PIPE

from ur.web.limits import Limits
from ur.web.server import listen, make_server

PATIENCE = 60  # Seconds. Every wait is for a condition, so this matters only when a test fails.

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
