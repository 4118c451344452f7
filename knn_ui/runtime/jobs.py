"""How a page gets work done: it looks in the store, or else waits for the scheduler."""

from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any

from streamlit.delta_generator import DeltaGenerator

from knn_ui import keys
from knn_ui.runtime import insides, memory, turns, visitors
from knn_ui.runtime.reservations import Reservations
from knn_ui.runtime.scheduler import Abandoned, Job, Scheduler
from knn_ui.runtime.store import STORE, holding

type Watch = Callable[[Job], None]
BRIEF_SECONDS = 0.03  # a page keeps its turn so long, or its job would compete with the next page
POLL_SECONDS = 0.3
QUEUE_POLL_SECONDS = 1  # far back in the queue: hundreds who wait must not take the server's time
LONG_SECONDS = 5  # from here on, the time left is worth saying

bar_slot: ContextVar[DeltaGenerator | None] = ContextVar("the place of the bar", default=None)


def _make_room(nbytes: float, urgent: bool) -> None:
    """Results go first, since they can be computed again. Uploads go only as a last resort."""
    if nbytes > STORE.size and not urgent:
        return
    goal = memory.used() - nbytes
    if STORE.drop(lambda _, entry: entry.is_large, STORE.size - int(2 * nbytes)) or urgent:
        memory.give_back(collect=urgent)
    while urgent and 0 < memory.used() - goal < visitors.held_offline():
        visitors.drop_longest_away()
        memory.give_back()


RESERVATIONS = Reservations(_make_room)
SCHEDULER = Scheduler(RESERVATIONS)


def compute[*Arguments, Result](
    function: Callable[[*Arguments], Result], *arguments: *Arguments, doing: str = ""
) -> Result:
    """`function(*arguments)`, computed once for all who ask, and then kept.

    Meanwhile a bar shows what it is `doing`. If an argument is private, so is the result.
    """
    cache = visitors.cache_for(keys.is_private(arguments))
    key = function, keys.key_of(arguments)
    if entry := STORE.find((cache, key)):
        return entry.value
    return run((cache, key), partial(cache.get, key, partial(function, *arguments)), doing)


def run[Result](
    key: Hashable,
    work: Callable[[], Result],
    doing: str = "",
    watch: Watch | None = None,
    is_download: bool = False,
) -> Result:
    """Like `compute`, but the result is not kept. `watch` takes the place of the bar."""

    def held() -> Result:
        with holding():
            return work()

    queued_at = turns.queued_at()
    with _bar(doing) as show:
        while True:
            job = SCHEDULER.submit(Job(key, held, is_download, queued_at))
            try:
                return _wait_for(job, watch or show)
            except Abandoned:  # just before we joined it
                continue


def is_running(key: Hashable) -> bool:
    return SCHEDULER.find(key) is not None


def status(job: Job, doing: str = "") -> str:
    """What the job is at, in words for the visitor."""
    if job.place:
        return f"The server is busy. You are number {job.place} in the queue."
    if job.is_short or job.was_short:
        return "The server is busy. This starts when it has the memory."
    doing, spent = doing or job.doing, job.seconds - job.step_began
    left = spent * (1 - job.done) / job.done if job.done > 0.02 else 0
    if spent + left < LONG_SECONDS or not left:
        return f"{doing}…"
    return f"{doing}… about {f'{left / 60:.0f} min' if left > 100 else f'{left:.0f} s'} left"


@contextmanager
def _bar(doing: str) -> Iterator[Watch]:
    slot, shown = bar_slot.get(), None

    def show(job: Job) -> None:
        nonlocal shown
        state = min(100, int(100 * job.done)), status(job, doing)
        if slot is not None and state != shown:
            slot.progress(*state)
            shown = state

    try:
        yield show
    finally:
        if slot is not None and shown:
            slot.empty()


def _wait_for(job: Job, watch: Watch) -> Any:
    job.waiters.add(waiter := object())
    try:
        if job.seconds > BRIEF_SECONDS or job.place or not wait([job.future], BRIEF_SECONDS).done:
            with turns.giving_way():
                _keep_watch(job, watch)
        return job.future.result()
    finally:
        job.leave(waiter)


def _keep_watch(job: Job, watch: Watch) -> None:
    pause = POLL_SECONDS
    while not wait([job.future], pause).done:
        insides.stop_if_unwanted()
        watch(job)
        pause = QUEUE_POLL_SECONDS if job.place > 3 else POLL_SECONDS
