"""Ctrl-C for a call that is under way, however long that call takes to begin."""

import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

BUSY_SECONDS = 0.05


@contextmanager
def ctrl_c_once_busy():
    """Sends it when the main thread has stayed at one instruction while the process works: in compiled code, or
    waiting for threads that are. A slow or crowded machine only delays it."""
    main, left = threading.main_thread().ident, threading.Event()

    def watch():
        last, since = None, 0
        while not left.wait(0.005):
            frame = sys._current_frames()[main]
            if (place := (frame.f_code, frame.f_lasti)) != last:
                last, since = place, time.process_time()
            elif time.process_time() - since > BUSY_SECONDS:
                # Only a signal to the main thread itself ends its wait for a lock. On Windows none does.
                if hasattr(signal, "pthread_kill"):
                    signal.pthread_kill(main, signal.SIGINT)
                else:
                    signal.raise_signal(signal.SIGINT)
                return

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        left.set()
        watcher.join()


def stops_on_ctrl_c(call):
    """Whether this call of one of `ur`'s functions, made in a new process, ends in a KeyboardInterrupt."""
    code = f"import interrupts; from ur import {call.partition('(')[0]}\nwith interrupts.ctrl_c_once_busy(): {call}"
    child = subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parent, capture_output=True, timeout=300)
    return child.returncode != 0 and child.stderr.rstrip().endswith(b"KeyboardInterrupt")
