"""Results that are kept: computed once however many ask, and bounded by bytes."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from knn_ui.runtime import memory, scheduler

CAPACITY = int(0.4 * memory.BUDGET)  # the rest is for the libraries, uploads and running jobs
LARGE_BYTES = 2 * memory.MB  # dropping anything smaller gains too little to be worth redoing it

_in_use: ContextVar[dict[Hashable, Any]] = ContextVar("results in use")


@dataclass
class Entry:
    value: Any
    buffers: dict[int, int]  # their sizes, by id
    last_used: float

    @property
    def is_large(self) -> bool:
        return sum(self.buffers.values()) > LARGE_BYTES


class Store:
    def __init__(self, capacity: int = CAPACITY) -> None:
        self.capacity, self.size = capacity, 0
        self._entries: dict[Hashable, Entry] = {}  # the least recently used comes first
        self._holders: Counter[tuple[int, int]] = Counter()  # per buffer, the entries that hold it
        self._computing: dict[Hashable, threading.Event] = {}
        self._lock = threading.RLock()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._entries

    def find(self, key: Hashable) -> Entry | None:
        with self._lock:
            if entry := self._entries.pop(key, None):
                self._entries[key], entry.last_used = entry, time.monotonic()
            return entry

    def get[Result](self, key: Hashable, work: Callable[[], Result]) -> Result:
        """The kept result. If another thread is computing it, wait; if none is, compute it."""
        in_use = _in_use.get({})
        while key not in in_use:
            with self._lock:
                entry, other = self.find(key), self._computing.get(key)
                if not entry and not other:
                    self._computing[key] = threading.Event()
            if entry:
                in_use[key] = entry.value
            elif other:
                with scheduler.waiting_for("result"):
                    other.wait()  # if it fails or is stopped, the next round takes over
            else:
                in_use[key] = self._compute(key, work)
        return in_use[key]

    def drop(self, unwanted: Callable[[Any, Entry], bool], down_to: int = 0) -> bool:
        """Drop such entries, the least recently used first. Says whether there were any."""
        with self._lock:
            before = len(self._entries)
            for key, entry in list(self._entries.items()):
                if self.size > down_to and unwanted(key, entry):
                    self._count(self._entries.pop(key), -1)
            return len(self._entries) < before

    def _compute[Result](self, key: Hashable, work: Callable[[], Result]) -> Result:
        try:
            value = work()
            entry = Entry(value, memory.buffers(value), time.monotonic())
            with self._lock:
                self._entries[key] = entry
                self._count(entry, +1)
                if self.size > self.capacity:
                    self.drop(lambda _, entry: entry.is_large, self.capacity)
                    self.drop(lambda _, entry: True, self.capacity)
            return value
        finally:
            with self._lock:
                self._computing.pop(key).set()

    def _count(self, entry: Entry, step: int) -> None:
        for buffer in entry.buffers.items():
            self._holders[buffer] += step
            if self._holders[buffer] == 0:
                del self._holders[buffer]
                self.size -= buffer[1]
            elif self._holders[buffer] == step:
                self.size += buffer[1]


@contextmanager
def holding() -> Iterator[None]:
    """For one job: what it has fetched stays within its reach, even if the store drops it."""
    token = _in_use.set({})
    try:
        yield
    finally:
        _in_use.reset(token)


STORE = Store()


@dataclass(frozen=True)
class Cache:
    """One owner's part of the store. It is the `Memo` of the pages' experiments."""

    owner: str

    def get[Result](self, key: Hashable, work: Callable[[], Result]) -> Result:
        return STORE.get((self, key), work)

    def clear(self) -> bool:
        return STORE.drop(lambda key, _: key[0] == self)


SHARED = Cache("everyone")
