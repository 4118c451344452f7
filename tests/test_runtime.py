"""The scheduler, the store, the visitors' things, and what jobs are thought to cost."""

import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from knn_core import Experiment, InputError, load_dataset
from knn_core.data.dataset import Rows
from knn_core.progress import report
from knn_ui.controls import share
from knn_ui.runtime import costs, jobs, link, memory, scheduler, visitors
from knn_ui.runtime.memory import MB
from knn_ui.runtime.scheduler import Abandoned, Cost, Job, Scheduler
from knn_ui.runtime.store import Shelf, Store, holding

SHORT, MEDIUM, LONG = Cost(0.01), Cost(1), Cost(100)


@pytest.fixture
def go():
    """Jobs wait for this, which is set at the latest when the test ends."""
    yield (event := threading.Event())
    event.set()


def submit(to, cost, until=None):
    job = Job(object(), lambda: until is None or until.wait(), cost, waiters={"somebody"})
    return to.submit(job)


def test_short_jobs_pass_long_ones_and_the_rest_know_their_place(go):
    queue = Scheduler(lambda size, urgent: True)
    long = [submit(queue, LONG, go) for _ in range(4)]
    medium = [submit(queue, MEDIUM, go) for _ in range(3)]
    assert submit(queue, SHORT).future.result(10)
    assert [queue.place(job) for job in long + medium] == [0, 0, 1, 2, 0, 1, 2]
    go.set()
    assert all(job.future.result(10) for job in long + medium)


def test_a_job_waits_for_memory_and_one_that_cannot_fit_is_refused(go, monkeypatch):
    monkeypatch.setattr(scheduler, "STUCK_SECONDS", 0)
    queue = Scheduler(lambda size, urgent: size <= 1000 * MB)
    first, second = (submit(queue, Cost(100, 600 * MB), go) for _ in range(2))
    assert first.started and not second.started
    assert submit(queue, SHORT).future.result(10)
    go.set()
    assert second.future.result(10)
    with pytest.raises(InputError, match=r"1,500 MB.*KNN_MEMORY_MB"):
        submit(queue, Cost(1, 1500 * MB)).future.result(10)


def test_a_job_that_is_short_of_memory_lets_those_who_hold_it_finish():
    free = [100 * MB]
    queue = Scheduler(lambda size, urgent: size <= free[0])
    large = submit(queue, Cost(1, 600 * MB))
    assert not large.started and not large.future.done()
    queue.submit(Job("holder", lambda: free.insert(0, 700 * MB), Cost(1, 50 * MB)))
    assert large.future.result(10)


def test_a_job_that_can_never_fit_does_not_wait_to_hear_it(go):
    queue = Scheduler(lambda size, urgent: size <= 1000 * MB)
    submit(queue, Cost(1, 600 * MB), go)
    assert submit(queue, Cost(1, 2 * memory.BUDGET)).future.exception(0)


def test_jobs_that_nobody_waits_for_stop_or_never_start(monkeypatch):
    monkeypatch.setattr(scheduler, "GRACE_SECONDS", 0.05)

    def endless():
        while True:
            report("Waiting", time.sleep(0.01) or 0)

    queue, started = Scheduler(lambda size, urgent: True), []
    running = queue.submit(Job("running", endless, MEDIUM, waiters={"somebody"}))
    waiting = queue.submit(Job("waiting", started.append, MEDIUM))
    time.sleep(0.1)
    assert not running.future.done()
    running.waiters.clear()
    assert all(isinstance(job.future.exception(10), Abandoned) for job in (running, waiting))
    assert not started


def test_thirty_visitors_share_one_job_and_a_failure_is_not_kept():
    shelf, calls = Shelf("thirty"), []

    def work():
        calls.append(time.sleep(0.1))
        return np.arange(5)

    def fail():
        raise InputError("no")

    with pytest.raises(InputError):
        jobs.compute("key", fail, memo=shelf)
    with ThreadPoolExecutor(30) as pool:
        results = list(pool.map(lambda _: jobs.compute("key", work, memo=shelf), range(30)))
    assert len(calls) == 1 and all(result is results[0] for result in results)
    assert jobs.compute("key", lambda: "their own", memo=Shelf("another")) == "their own"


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


def test_uploads_make_room_at_the_cost_of_whoever_has_been_away_longest(monkeypatch):
    early, late, new = (visitors.Visitor(last_seen=time.monotonic() - s) for s in (900, 60, 0))
    monkeypatch.setattr(visitors, "_visitors", {v.token: v for v in (early, late, new)})
    monkeypatch.setattr(visitors, "UPLOADS_BYTES", 10 * MB)
    for visitor in (early, late, new):
        visitor.keep("file", bytes(4 * MB))
    assert visitors.everyone() == [late, new] and not early.things
    with pytest.raises(InputError, match="no room"):
        new.keep("file", bytes(20 * MB))
    assert len(new.get("file")) == 4 * MB and late.things


def test_an_upload_waits_thirty_minutes(monkeypatch):
    back, gone = (visitors.Visitor(last_seen=time.monotonic() - 60 * m) for m in (29, 31))
    monkeypatch.setattr(visitors, "_visitors", {v.token: v for v in (back, gone)})
    for visitor in (back, gone):
        visitor.keep("file", b"rows")
        visitor.shelf.get("result", list)
    visitors.tidy_up()
    assert visitors.everyone() == [back] and back.get("file") and "result" not in gone.shelf


@pytest.mark.parametrize("features", ["raw", "standardised", "pca", "hog", "strokes"])
def test_an_estimate_covers_the_memory_and_knows_what_is_kept(features):
    digits, shelf = load_dataset("mnist-sample"), Shelf(f"estimate {features}")
    Experiment(digits.subsample(200, 20), features).score()  # so that no import is counted
    run = Experiment(digits, features, rows=Rows(3000, 500, seed=1), memo=shelf)
    before = costs.neighbours(run, 100)
    tracemalloc.start()
    run.scores(range(1, 101))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < before.bytes + scheduler.SMALL_BYTES
    shelf.clear()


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
