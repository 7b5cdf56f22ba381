"""The host's handle on one worker process."""

import json
import os
import re
import select
import subprocess
import sys
import time
import weakref
from contextlib import suppress
from typing import Any

from ..errors import MissingDependency, QrkitError
from . import worker_main

_ATOM = re.compile(rb"([a-z_]+)")
_INSTALL = (
    "SWI-Prolog is not installed, or cannot be loaded. Install it with `sudo apt-get install swi-prolog-core` "
    "(Debian, Ubuntu), `sudo dnf install pl` (Fedora) or `brew install swi-prolog` (macOS), and put `swipl` on PATH."
)


class WorkerDied(QrkitError):
    """The worker ended before it replied."""


class TimeLimit(QrkitError):
    """The worker took too long."""


class Worker:
    """Not thread-safe; `Engine` holds the lock. After any exception from `ask`, stop it."""

    def __init__(self) -> None:
        # Its own session keeps the terminal's Ctrl-C away: the host decides when it ends.
        self._process = subprocess.Popen(
            [sys.executable, "-P", worker_main.__file__, str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin.fileno(), self._process.stdout.fileno()
        os.set_blocking(self._requests, False)
        self.stop = weakref.finalize(self, _stop, self._process, os.getpid())

    def self_test(self, seconds: float) -> None:
        try:
            passed = self.ask("self_test", seconds) == ["ok", "answered"]
        except WorkerDied:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(2)
            if self._process.returncode == worker_main.NO_PROLOG:
                raise MissingDependency(_INSTALL) from None
            raise
        if not passed:
            raise MissingDependency("qrkit's rules do not run on this SWI-Prolog; install version 9 or later")

    def ask(self, request: str, seconds: float) -> Any:
        deadline = time.monotonic() + seconds
        unsent = memoryview(f"{request}.\n".encode("ascii"))
        while unsent:
            try:
                unsent = unsent[os.write(self._requests, unsent) :]
            except BlockingIOError:
                self._wait(self._requests, select.POLLOUT, deadline, seconds)
            except BrokenPipeError:
                raise WorkerDied("the Prolog worker stopped") from None
        reply = bytearray()
        while not reply.endswith(b"\n"):
            self._wait(self._replies, select.POLLIN, deadline, seconds)
            if not (chunk := os.read(self._replies, 1 << 16)):
                raise WorkerDied("the Prolog worker stopped")
            reply += chunk
        # A reply is nested lists of integers and atoms: JSON, once the atoms are quoted.
        return json.loads(b'"'.join(_ATOM.split(reply)))

    def _wait(self, descriptor: int, event: int, deadline: float, seconds: float) -> None:
        poller = select.poll()
        poller.register(descriptor, event)
        while not poller.poll(min(0.5, max(0, deadline - time.monotonic())) * 1000):
            if time.monotonic() >= deadline:
                raise TimeLimit(f"the engine did not finish within {seconds:g} seconds")
            # A forked child can keep a dead worker's pipe open, and a suspended worker keeps its own.
            if self._process.poll() is not None or os.waitpid(self._process.pid, os.WUNTRACED | os.WNOHANG)[0]:
                raise WorkerDied("the Prolog worker stopped")


def _stop(process: "subprocess.Popen[bytes]", owner: int) -> None:
    if os.getpid() == owner:
        process.kill()
        process.wait()
    else:  # after a fork it is still the parent's worker
        process.returncode = 0
    assert process.stdin and process.stdout
    process.stdin.close()
    process.stdout.close()
