"""How a page gets work done: ask the store, or else wait for the scheduler."""

import time
from collections.abc import Callable, Hashable
from concurrent.futures import wait
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx

from knn_core.memo import Memo
from knn_ui.runtime import memory, turns, visitors
from knn_ui.runtime.scheduler import Abandoned, Cost, Job, Scheduler
from knn_ui.runtime.store import EVERYONE, STORE, holding

Result = TypeVar("Result")
Watch = Callable[[Job], None]
LIGHT = Cost()
BRIEF_SECONDS = 0.05  # a page keeps its turn for such a job, which would only compete with the next
POLL_SECONDS = 0.3
QUEUE_POLL_SECONDS = 1  # far back in the queue: hundreds who wait must not take the server's time
LONG_SECONDS = 5  # from here on, the time left is worth saying


def make_room(size: float, urgent: bool) -> bool:
    """Results go first, since they can be computed again. Uploads go only as a last resort."""
    short = size - memory.free()
    if short <= 0:
        return True
    if size > memory.BUDGET or (short > STORE.size and not urgent):
        return False
    if STORE.drop(lambda _, entry: entry.is_large, STORE.size - int(2 * short)) or urgent:
        memory.give_back()
    while urgent and 0 < size - memory.free() < _held_offline() and visitors.drop_longest_away():
        memory.give_back()
    return size <= memory.free()


def _held_offline() -> int:
    return sum(visitor.size for visitor in visitors.everyone() if visitor.seconds_away)


SCHEDULER = Scheduler(make_room)


def compute[Result](
    key: Hashable,
    work: Callable[[], Result],
    cost: Cost = LIGHT,
    memo: Memo = EVERYONE,
    watch: Watch | None = None,
) -> Result:
    """The result of `work`, which runs once for all who ask under that key in that memo."""
    if entry := STORE.find((memo, key)):
        return entry.value
    return run((memo, key), lambda: memo.get(key, lambda: work()), cost, watch)


def run[Result](
    key: Hashable,
    work: Callable[[], Result],
    cost: Cost = LIGHT,
    watch: Watch | None = None,
    persistent: bool = False,
) -> Result:
    """Like `compute`, but the result is not kept. `watch` is called while the page waits."""

    def held() -> Result:
        with holding():
            return work()

    while True:
        job = SCHEDULER.submit(Job(key, held, cost, persistent))
        try:
            return _wait_for(job, watch)
        except Abandoned:  # just before we joined it
            continue


def is_running(key: Hashable) -> bool:
    return SCHEDULER.find(key) is not None


def bar(label: str, slot: DeltaGenerator) -> Watch:
    """Shows a job's place in the queue, and then its progress, in an `st.empty`."""
    shown = None

    def show(job: Job) -> None:
        nonlocal shown
        if (state := (min(100, int(100 * job.done)), status(label, job))) != shown:
            slot.progress(*(shown := state))

    return show


def status(label: str, job: Job) -> str:
    if job.started is None:
        return f"The server is busy. You are number {max(1, SCHEDULER.place(job))} in the queue."
    spent = time.monotonic() - job.started
    left = spent * (1 - job.done) / job.done if job.done > 0.02 else 0
    if spent + left < LONG_SECONDS or not left:
        return f"{label}…"
    return f"{label}… about {f'{left / 60:.0f} min' if left > 100 else f'{left:.0f} s'} left"


def _wait_for(job: Job, watch: Watch | None) -> Any:
    job.waiters.add(waiter := object())
    try:
        is_brief = job.started and job.cost.seconds < BRIEF_SECONDS
        if not (is_brief and wait([job.future], BRIEF_SECONDS).done):
            with turns.giving_way():
                _keep_watch(job, watch)
        return job.future.result()
    finally:
        job.last_wanted = time.monotonic()
        job.waiters.discard(waiter)


def _keep_watch(job: Job, watch: Watch | None) -> None:
    pause = POLL_SECONDS
    while not wait([job.future], pause).done:
        if get_script_run_ctx(suppress_warning=True):
            st.session_state.get("visitor")  # here Streamlit ends a run that is not wanted
        if watch:
            watch(job)
        pause = QUEUE_POLL_SECONDS if SCHEDULER.place(job) > 3 else POLL_SECONDS
