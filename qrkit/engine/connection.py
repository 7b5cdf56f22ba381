"""A worker that is started on first need, shared between threads, and replaced when it fails."""

import os
import weakref
from collections import OrderedDict
from collections.abc import Callable
from typing import Any

from ..errors import QrkitError
from ..locks import ForkSafeLock
from ..theory import Theory
from .numbering import Numbering
from .worker import Worker, WorkerDied

KEPT_THEORIES = 16
KEPT_REPLIES = 1024
TIME_LIMIT = 120.0

_engines: "weakref.WeakSet[Engine]" = weakref.WeakSet()


class Engine:
    def __init__(self, time_limit: float = TIME_LIMIT) -> None:
        self._time_limit = time_limit
        self._lock = ForkSafeLock()
        self._worker: Worker | None = None
        self._stored: OrderedDict[int, Numbering] = OrderedDict()
        self._replies: dict[str, Any] = {}
        _engines.add(self)

    def ask(self, theory: Theory, request: Callable[[Numbering], str]) -> tuple[Any, Numbering]:
        """Send the request that `request` words, and return the reply with the numbering that decodes it."""
        with self._lock:
            try:
                return self._ask(theory, request)
            except WorkerDied:  # requests change nothing, so a new worker can be asked again
                return self._ask(theory, request)

    def close(self) -> None:
        with self._lock:
            self._drop_worker()

    def _ask(self, theory: Theory, request: Callable[[Numbering], str]) -> tuple[Any, Numbering]:
        numbering = self._store(theory)
        text = request(numbering)
        if not (text.startswith("compare(") and len(text) < 300):
            return self._exchange(text), numbering
        # Without their names, most short questions are one of a few requests, and a reply never varies.
        if text not in self._replies:
            if len(self._replies) >= KEPT_REPLIES:
                self._replies.clear()
            self._replies[text] = self._exchange(text)
        return self._replies[text], numbering

    def _store(self, theory: Theory) -> Numbering:
        if id(theory) not in self._stored:
            self._replies.clear()  # they name theories by a key that may now be reused
            if len(self._stored) >= KEPT_THEORIES:
                self._exchange(f"forget({self._stored.popitem(last=False)[1].key})")
            taken = {numbering.key for numbering in self._stored.values()}
            numbering = Numbering(theory, min({f"t{slot}" for slot in range(KEPT_THEORIES)} - taken))
            self._exchange(numbering.store_request())
            self._stored[id(theory)] = numbering
        self._stored.move_to_end(id(theory))
        return self._stored[id(theory)]

    def _exchange(self, request: str) -> Any:
        try:
            if self._worker is None:
                self._worker = Worker()
                self._worker.self_test(TIME_LIMIT)
            reply = self._worker.ask(request, self._time_limit)
            if reply == ["failed"]:
                raise QrkitError("the engine failed on this query; it may have run out of memory")
        except BaseException:  # Ctrl-C too: the unread reply would answer the next request
            self._drop_worker()
            raise
        return reply

    def _drop_worker(self) -> None:
        if self._worker is not None:
            self._worker.stop()
        self._worker = None
        self._stored.clear()


def _after_fork() -> None:
    for engine in _engines:
        engine._drop_worker()


os.register_at_fork(after_in_child=_after_fork)
