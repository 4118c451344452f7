"""The one scheduler. It guesses nothing: a job starts as a click, and the time that it has really
run moves it on to the slower lanes.

Each lane lets its first few jobs run, and the others pause at their next report of progress. A job
that waits for memory or for another's result has no place in any lane, so it holds up nobody.
"""

import math
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from knn_core import budget
from knn_core.errors import InputError
from knn_core.progress import watched_by
from knn_ui.runtime.memory import BUDGET, MB
from knn_ui.runtime.reservations import SMALL_BYTES, Reservations


class Lane(NamedTuple):
    longest: float  # seconds
    places: int


LANES = (Lane(0.15, 2), Lane(4, 1), Lane(math.inf, 2))  # clicks, searches, and long work
TICK_SECONDS = 0.03
GRACE_SECONDS = 0.7  # a page that reruns is back for its job sooner than this
SILENT_SECONDS = 2  # a job that reports nothing for so long may be waiting for a paused one's lock
YIELD_SECONDS = 1  # when all jobs wait for memory, the newest starts afresh after this
STUCK_SECONDS = 8  # and after this, with all results dropped, the memory is not going to come
LARGEST_BYTES = BUDGET - 500 * MB  # the libraries and the headroom take the rest

_current: ContextVar[Job | None] = ContextVar("the job of this thread", default=None)


class Abandoned(Exception):
    """Ends a job that nobody waits for, or that must make way. Whoever wants it asks again."""


@dataclass(eq=False)
class Job:
    key: Hashable
    work: Callable[[], Any]
    is_download: bool = False  # it needs no core, and goes on without its visitor
    future: Future[Any] = field(default_factory=Future)
    waiters: set[object] = field(default_factory=set)
    last_wanted: float = field(default_factory=time.monotonic)
    # What it has reported.
    doing: str = "Working"
    done: float = 0
    step_began: float = 0  # as a value of `seconds`
    last_report: float = 0
    # What the scheduler has seen.
    seconds: float = 0  # for which it has been allowed to run
    may_run: threading.Event = field(default_factory=threading.Event)
    has_begun: bool = False
    place: int = 0  # in its lane's queue; 0 while it may run
    waits: list[str] = field(default_factory=list)  # "memory" or "result", for each of its threads
    reserved: list[float] = field(default_factory=list)

    @property
    def lane(self) -> Lane:
        return next(lane for lane in LANES if self.seconds <= lane.longest)

    def report(self, doing: str, done: float) -> None:
        """Note the progress. Here the job pauses while it has no place, and ends if unwanted."""
        if doing != self.doing or done < self.done / 2:
            self.step_began = self.seconds
        self.doing, self.done = doing, done
        self.pause()

    def pause(self) -> None:
        while True:
            self.last_report = time.monotonic()
            if self.is_abandoned:
                raise Abandoned
            if self.may_run.wait(GRACE_SECONDS):
                return

    def leave(self, waiter: object) -> None:
        self.last_wanted = time.monotonic()
        self.waiters.discard(waiter)

    @property
    def is_abandoned(self) -> bool:
        unwanted = not self.waiters and time.monotonic() - self.last_wanted > GRACE_SECONDS
        return unwanted and not self.is_download


@contextmanager
def waiting_for(what: str) -> Iterator[None]:
    """Meanwhile this thread's job, if it has one, leaves its place to others."""
    waits = job.waits if (job := _current.get()) else []
    waits.append(what)
    try:
        yield
    finally:
        waits.remove(what)


class Scheduler:
    def __init__(self, reservations: Reservations) -> None:
        self._reservations = reservations
        self._jobs: dict[Hashable, Job] = {}  # the oldest first
        self._lock = threading.Condition()
        self._last_dispatch = time.monotonic()
        threading.Thread(target=self._keep_time, name="scheduler", daemon=True).start()

    def find(self, key: Hashable) -> Job | None:
        return self._jobs.get(key)

    def submit(self, job: Job) -> Job:
        """Queue the job or, if one with its key is on its way already, give that one."""
        with self._lock:
            job = self._jobs.setdefault(job.key, job)
            job.last_wanted = time.monotonic()
            self._dispatch()
            self._lock.notify()
        return job

    def stop(self) -> None:
        """For the server's end: every job stops at its next report."""
        for job in list(self._jobs.values()):
            job.is_download, job.waiters, job.last_wanted = False, set(), -math.inf

    # Time.

    def _keep_time(self) -> None:
        while True:
            time.sleep(TICK_SECONDS)
            with self._lock:
                self._lock.wait_for(lambda: self._jobs)
                self._dispatch()

    def _dispatch(self) -> None:
        """Count the time that has passed, and give each lane's places to its oldest jobs."""
        now, queued = time.monotonic(), dict.fromkeys(LANES, 0)
        for job in list(self._jobs.values()):
            if not job.has_begun and job.is_abandoned:
                del self._jobs[job.key]
                job.future.set_exception(Abandoned())
                continue
            if job.may_run.is_set() and not job.waits:
                job.seconds += now - self._last_dispatch
            is_silent = job.has_begun and now - job.last_report > SILENT_SECONDS
            job.place = 0
            if not (job.waits or job.is_download or is_silent):
                queued[job.lane] += 1
                job.place = max(0, queued[job.lane] - job.lane.places)
            if job.place:
                job.may_run.clear()
            else:
                self._let_run(job)
        self._last_dispatch = now

    def _let_run(self, job: Job) -> None:
        job.may_run.set()
        if not job.has_begun:
            job.has_begun, job.last_report = True, time.monotonic()
            threading.Thread(target=self._run, args=[job], name="job").start()

    def _run(self, job: Job) -> None:
        try:
            keeper = partial(self._reserve, job)
            with _current.set(job), watched_by(job.report), budget.keeper.set(keeper):
                outcome = partial(job.future.set_result, job.work())
        except Abandoned:
            outcome = partial(job.future.set_exception, Abandoned())  # a new one holds no arrays
        except Exception as error:
            outcome = partial(job.future.set_exception, error)
        with self._lock:
            del self._jobs[job.key]
            self._dispatch()
        outcome()

    # Memory.

    @contextmanager
    def _reserve(self, job: Job, nbytes: float) -> Iterator[None]:
        if nbytes <= SMALL_BYTES:
            yield
            return
        if sum(job.reserved) + nbytes > LARGEST_BYTES:
            raise _too_large(sum(job.reserved) + nbytes)
        if not self._reservations.claim(nbytes):
            with waiting_for("memory"):
                self._wait_for_memory(job, nbytes)
        job.reserved.append(nbytes)
        try:
            yield
        finally:
            job.reserved.remove(nbytes)
            self._reservations.release(nbytes)

    def _wait_for_memory(self, job: Job, nbytes: float) -> None:
        """Jobs that all wait may each hold what another needs. Then the newest lets go of its."""
        stuck, is_urgent = 0.0, False
        while not self._reservations.claim(nbytes, is_urgent):
            job.pause()
            time.sleep(10 * TICK_SECONDS)
            jobs = list(self._jobs.values())
            is_urgent = not any(other.reserved and not other.waits for other in jobs)
            stuck = stuck + 10 * TICK_SECONDS if is_urgent else 0
            short = [other for other in jobs if "memory" in other.waits]
            if stuck > STUCK_SECONDS and job is short[0]:
                raise _too_large(sum(job.reserved) + nbytes)
            if stuck > YIELD_SECONDS and job is not short[0]:
                raise Abandoned


def _too_large(nbytes: float) -> InputError:
    return InputError(
        f"This needs about {nbytes / MB:,.0f} MB of memory, more than is left of the server’s "
        f"{BUDGET // MB:,} MB. Use fewer rows, or start the server with a larger KNN_MEMORY_MB."
    )
