"""Pages take turns. Python runs one thread at a time anyway, and two hundred that all try at once
spend their time on handing over locks, until the first is served no sooner than the last.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

LONGEST_WAIT_SECONDS = 5  # then a page goes ahead, in case the one whose turn it is has got stuck

# Those who arrive queue apart from those who are here, so a click never waits for a whole class.
_arriving, _here = threading.Semaphore(1), threading.Semaphore(1)
_mine = threading.local()


@contextmanager
def taking() -> Iterator[None]:
    """For one run of a page."""
    _mine.is_first = "visitor" not in st.session_state
    _take(_arriving if _mine.is_first else _here)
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


def is_first() -> bool:
    """Whether this thread draws a visitor's first page."""
    return getattr(_mine, "is_first", False)


def _take(queue: threading.Semaphore) -> None:
    _mine.queue = queue if queue.acquire(timeout=LONGEST_WAIT_SECONDS) else None


def _give_back() -> threading.Semaphore | None:
    queue, _mine.queue = getattr(_mine, "queue", None), None
    if queue:
        queue.release()
    return queue
