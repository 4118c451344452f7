"""The scheduler, the memory budget, the store, and what visitors hold."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from knn_core import InputError, budget
from knn_core.progress import report
from knn_ui.controls import share
from knn_ui.runtime import jobs, link, memory, scheduler, visitors
from knn_ui.runtime.memory import MB
from knn_ui.runtime.reservations import Reservations
from knn_ui.runtime.scheduler import Abandoned, Job, Lane, Scheduler
from knn_ui.runtime.store import Store, holding


@pytest.fixture
def go():
    """Jobs work until this is set, which is at the latest when the test ends."""
    yield (event := threading.Event())
    event.set()


@pytest.fixture
def queue():
    """A scheduler with 1,000 MB, none of which is in use."""
    return Scheduler(Reservations(lambda nbytes, urgent: None, lambda: 0, 1000 * MB))


def submit(to, until=None, megabytes=(0,)):
    def work(sizes=megabytes):
        if not sizes:
            while until and not until.wait(0.005):
                report("Working", 0.5)
            return True
        with budget.reserve(sizes[0] * MB):
            time.sleep(0.05)
            return work(sizes[1:])

    return to.submit(Job(object(), work, waiters={"somebody"}))


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def test_a_click_passes_jobs_that_have_run_longer_and_those_know_their_place(
    queue, go, monkeypatch
):
    monkeypatch.setattr(scheduler, "LANES", (Lane(0.05, 2), Lane(np.inf, 1)))
    long = [submit(queue, go) for _ in range(4)]
    assert eventually(
        lambda: [job.place for job in long] == [0, 1, 2, 3] and not long[-1].is_running
    )
    assert submit(queue).future.result(30) and not any(job.future.done() for job in long)
    go.set()
    assert all(job.future.result(30) for job in long)


def test_a_job_that_waits_for_memory_blocks_nobody_who_needs_less(queue, go):
    first = submit(queue, go, [600])
    assert eventually(lambda: first.reserved)
    waiting = [submit(queue, None, [600]) for _ in range(5)]
    assert eventually(lambda: all(job.is_short or job.was_short for job in waiting))
    assert submit(queue).future.result(30) and submit(queue, None, [300]).future.result(30)
    assert not any(job.future.done() for job in waiting)
    go.set()
    assert all(job.future.result(30) for job in waiting)


def test_of_two_jobs_that_each_hold_what_the_other_needs_one_makes_way(queue):
    starts = []

    def work():
        with budget.reserve(450 * MB):
            starts.append(1)
            assert eventually(lambda: len(starts) >= 2)
            with budget.reserve(450 * MB):
                return True

    older, newer = (queue.submit(Job(n, work, waiters={"somebody"})) for n in range(2))
    assert older.future.result(30) and newer.future.result(30) and len(starts) > 2


@pytest.mark.parametrize("megabytes", [1200, 2 * memory.BUDGET // MB])
def test_a_job_that_cannot_fit_is_refused(queue, monkeypatch, megabytes):
    monkeypatch.setattr(scheduler, "STUCK_SECONDS", 0)
    with pytest.raises(InputError, match=rf"{megabytes:,} MB.*KNN_MEMORY_MB"):
        submit(queue, None, [megabytes]).future.result(30)


def test_memory_that_was_promised_and_then_taken_counts_once():
    used = [100]
    ledger = Reservations(lambda nbytes, urgent: None, lambda: used[0], limit=1000)
    assert ledger.claim(500) and not ledger.claim(500)
    used[0] = 600
    assert ledger.claim(400) and not ledger.claim(1)
    ledger.release(500), ledger.release(400)
    assert ledger.claim(400) and not ledger.claim(1)  # the first kept what it took


def test_a_job_that_nobody_waits_for_stops(queue, go, monkeypatch):
    monkeypatch.setattr(scheduler, "GRACE_SECONDS", 0.05)
    running = submit(queue, go)
    time.sleep(0.2)
    assert not running.future.done()
    running.waiters.clear()
    assert isinstance(running.future.exception(30), Abandoned)


def test_thirty_visitors_share_one_job_and_a_failure_is_not_kept():
    calls = []

    def work(count):
        calls.append(time.sleep(0.1))
        if len(calls) == 1:
            raise InputError("no")
        return np.arange(count)

    with pytest.raises(InputError):
        jobs.compute(work, 5)
    with ThreadPoolExecutor(30) as pool:
        results = list(pool.map(lambda _: jobs.compute(work, 5), range(30)))
    assert len(calls) == 2 and all(result is results[0] for result in results)
    assert len(jobs.compute(work, 6)) == 6


def test_the_store_is_bounded_by_bytes_and_counts_shared_memory_once():
    store, shared = Store(10 * MB), np.zeros(4 * MB, np.uint8)
    for key in range(5):
        store.get(key, lambda key=key: {"view": (shared[key:],)})
    assert 4 * MB < store.size < 5 * MB
    store.get("small", lambda: "a scene")
    for key in "abcd":
        store.get(key, lambda: np.zeros(3 * MB, np.uint8))
    assert [key for key in [*range(5), "small", *"abcd"] if key in store] == ["small", *"bcd"]


def test_a_job_keeps_what_the_store_has_no_room_for():
    store = Store(MB)
    with holding():
        first, second = (store.get("huge", lambda: np.zeros(MB)) for _ in range(2))
    assert first is second and "huge" not in store and store.size == 0


def away_for(monkeypatch, *seconds):
    everyone = [visitors.Visitor(last_seen=time.monotonic() - ago) for ago in seconds]
    monkeypatch.setattr(visitors, "_visitors", {visitor.token: visitor for visitor in everyone})
    return everyone


def test_uploads_make_room_at_the_cost_of_whoever_has_been_away_longest(monkeypatch):
    early, late, new = away_for(monkeypatch, 900, 60, 0)
    monkeypatch.setattr(visitors, "UPLOADS_BYTES", 10 * MB)
    for visitor in (early, late, new):
        visitor.keep("file", bytes(4 * MB))
    assert visitors.everyone() == [late, new]
    with pytest.raises(InputError, match="no room"):
        new.keep("file", bytes(20 * MB))
    assert len(new.get("file")) == 4 * MB and late.held


def test_an_upload_waits_thirty_minutes(monkeypatch):
    back, gone = away_for(monkeypatch, 29 * 60, 31 * 60)
    for visitor in (back, gone):
        visitor.keep("file", b"rows")
    visitors.tidy_up()
    assert visitors.everyone() == [back] and back.get("file")


def test_an_heir_has_a_copy_of_its_own_and_the_earlier_visitor_goes(monkeypatch):
    earlier, heir = away_for(monkeypatch, 60, 0)
    earlier.keep("file", b"rows")
    heir.inherit(earlier.token)
    assert heir.get("file") == b"rows"
    heir.keep("file", b"other rows")
    assert earlier.get("file") == b"rows"
    visitors.tidy_up()
    assert visitors.everyone() == [heir]


def test_a_links_value_is_a_title_before_it_is_a_name(monkeypatch):
    monkeypatch.setattr(link, "_view", lambda: {"across": "1"})
    assert link.choice("across", {0: "age", 1: "0", 2: "1"}, 0) == 2


@pytest.mark.parametrize(
    "url, listening_on, expected",
    [
        ("http://localhost:8501/digit?k=3", "127.0.0.1", []),
        ("http://localhost:8501/digit?k=3", "0.0.0.0", ["http://192.0.2.7:8501/digit?k=3"]),
        ("https://course.example/knn/?k=3", "127.0.0.1", ["https://course.example/knn/?k=3"]),
    ],
)
def test_a_shared_link_names_an_address_that_others_can_reach(
    monkeypatch, url, listening_on, expected
):
    monkeypatch.setattr(share, "_own_addresses", lambda: ["192.0.2.7"])
    assert share.reachable(url, listening_on) == expected
