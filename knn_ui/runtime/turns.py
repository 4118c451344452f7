"""Pages take turns. Python runs one thread at a time anyway, and two hundred that all try at once
spend their time on handing over locks, until the first is served no sooner than the last.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

LONGEST_WAIT_SECONDS = 5  # then a page goes ahead, in case the one whose turn it is has got stuck
NEWCOMER_SECONDS = 30  # by which a first page queues later, so no click waits for a whole class

# Those who arrive queue apart from those who are here, so a click never waits for a whole class.
_arriving, _here = threading.Semaphore(1), threading.Semaphore(1)
_mine = threading.local()


@contextmanager
def taking() -> Iterator[None]:
    """For one run of a page."""
    is_first = "visitor" not in st.session_state
    _mine.queued_at = time.monotonic() + (NEWCOMER_SECONDS if is_first else 0)
    _take(_arriving if is_first else _here)
    try:
        yield
    finally:
        _give_back()


@contextmanager
def giving_way() -> Iterator[None]:
    """For a page that waits for a job."""
    queue = _give_back()
    yield
    if queue:
        _take(_here)


def queued_at() -> float:
    """All of a page's jobs queue from its start. Otherwise a crowd would take every step together,
    and each would find the result of its last step dropped for lack of room."""
    return getattr(_mine, "queued_at", time.monotonic())


def _take(queue: threading.Semaphore) -> None:
    _mine.queue = queue if queue.acquire(timeout=LONGEST_WAIT_SECONDS) else None


def _give_back() -> threading.Semaphore | None:
    queue, _mine.queue = getattr(_mine, "queue", None), None
    if queue:
        queue.release()
    return queue
