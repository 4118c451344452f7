"""The one scheduler. It guesses nothing: a job starts as a click, and the time that it has really
run moves it on to the slower lanes.

A job that finds its new lane full is postponed at its next report of progress. It lets go of its
memory, and starts again when its turn comes; the steps that it had finished are in the store. A job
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


# Clicks, clicks that met a busy server, searches, and long work.
LANES = (Lane(0.3, 2), Lane(1.5, 2), Lane(6, 1), Lane(math.inf, 2))
TICK_SECONDS = 0.03
GRACE_SECONDS = 0.7  # a page that reruns is back for its job sooner than this
HUSH_SECONDS = 0.5  # slower jobs stand still for clicks, but no longer than this at a stretch
RETRY_SECONDS = 0.2  # for memory
STUCK_SECONDS = 8  # with nothing running and all results dropped, the memory is not going to come
LARGEST_BYTES = BUDGET - 500 * MB  # the libraries and the headroom take the rest

_current: ContextVar[Job | None] = ContextVar("the job of this thread", default=None)


class Abandoned(BaseException):
    """Ends a job that nobody waits for. Like Ctrl+C, it passes every `except Exception`."""


class Postponed(BaseException):
    """Ends a job that must make way. It stays in the queue."""


@dataclass(eq=False)
class Job:
    key: Hashable
    work: Callable[[], Any]
    is_download: bool = False  # it needs no core, and goes on without its visitor
    queued_at: float = field(default_factory=time.monotonic)
    future: Future[Any] = field(default_factory=Future)
    waiters: set[object] = field(default_factory=set)
    last_wanted: float = field(default_factory=time.monotonic)
    # What it has reported.
    doing: str = "Working"
    done: float = 0
    step_began: float = 0  # as a value of `seconds`
    # What the scheduler has seen.
    seconds: float = 0  # for which it has run
    is_running: bool = False
    holds: Lane | None = None  # the lane in which it has a place
    place: int = 0  # in its lane's queue; 0 if it need not queue
    waits: list[str] = field(default_factory=list)  # for "memory" or a "result", by each thread
    reserved: list[float] = field(default_factory=list)
    was_short: bool = False  # of memory, and so has been postponed

    @property
    def is_short(self) -> bool:
        return "memory" in self.waits

    @property
    def lane(self) -> Lane:
        return next(lane for lane in LANES if self.seconds <= lane.longest)

    @property
    def is_abandoned(self) -> bool:
        unwanted = not self.waiters and time.monotonic() - self.last_wanted > GRACE_SECONDS
        return unwanted and not self.is_download

    def leave(self, waiter: object) -> None:
        self.last_wanted = time.monotonic()
        self.waiters.discard(waiter)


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
        self._jobs: dict[Hashable, Job] = {}
        self._lock = threading.Condition()
        self._last_dispatch = self._last_without_clicks = time.monotonic()
        self._slow_jobs_may_run = threading.Event()
        threading.Thread(target=self._keep_time, name="scheduler", daemon=True).start()

    def find(self, key: Hashable) -> Job | None:
        return self._jobs.get(key)

    def submit(self, job: Job) -> Job:
        """Queue the job or, if one with its key is on its way already, give that one."""
        with self._lock:
            if not self._jobs:
                self._dispatch()  # the clock has stood still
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
        """Count the time that has passed, and share out the places."""
        now = time.monotonic()
        for job in list(self._jobs.values()):
            if job.is_running and not job.waits:
                job.seconds += now - self._last_dispatch
            elif not job.is_running and job.is_abandoned:
                del self._jobs[job.key]
                job.future.set_exception(Abandoned())
        self._last_dispatch = now

        # Whoever has a place keeps it, and the free ones go to the oldest.
        queued = dict.fromkeys(LANES, 0)
        is_tight = any(job.is_short for job in self._jobs.values())
        for job in sorted(self._jobs.values(), key=lambda j: (j.holds != j.lane, j.queued_at)):
            job.holds, job.place = None, 0
            if job.was_short and is_tight:
                continue
            if not (job.waits or job.is_download):
                queued[job.lane] += 1
                job.place = max(0, queued[job.lane] - job.lane.places)
                job.holds = None if job.place else job.lane
            if not (job.place or job.is_running):
                job.is_running, job.was_short = True, False
                threading.Thread(target=self._run, args=[job], name="job").start()

        if not queued[LANES[0]]:
            self._last_without_clicks = now
        if 0 < now - self._last_without_clicks < HUSH_SECONDS:
            self._slow_jobs_may_run.clear()
        else:
            self._slow_jobs_may_run.set()

    def _run(self, job: Job) -> None:
        watcher, keeper = partial(self._hear, job), partial(self._reserve, job)
        outcome = None
        try:
            with _current.set(job), watched_by(watcher), budget.keeper.set(keeper):
                outcome = partial(job.future.set_result, job.work())
        except Postponed:
            pass
        except Abandoned:
            outcome = partial(job.future.set_exception, Abandoned())  # a new one holds no arrays
        except Exception as error:
            outcome = partial(job.future.set_exception, error)
        with self._lock:
            job.is_running = False
            if outcome:
                del self._jobs[job.key]
                outcome()
            self._dispatch()

    def _hear(self, job: Job, doing: str, done: float) -> None:
        """A job reports its progress. Only here can it be stopped."""
        if doing != job.doing or done < job.done / 2:
            job.step_began = job.seconds
        job.doing, job.done = doing, done
        if job.is_abandoned:
            raise Abandoned
        if job.place:
            raise Postponed
        if job.holds in LANES[1:]:
            self._slow_jobs_may_run.wait(HUSH_SECONDS)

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
        """Jobs that wait may each hold what another needs. So only the oldest waits where it is."""
        stuck = 0.0
        while not self._reservations.claim(nbytes, urgent=stuck > 0):
            time.sleep(RETRY_SECONDS)
            jobs = list(self._jobs.values())
            if job.is_abandoned:
                raise Abandoned
            if any(other.is_short and other.queued_at < job.queued_at for other in jobs):
                job.was_short = True
                raise Postponed
            will_be_freed = any(other.reserved and not other.waits for other in jobs)
            stuck = 0 if will_be_freed else stuck + RETRY_SECONDS
            if stuck > STUCK_SECONDS:
                raise _too_large(sum(job.reserved) + nbytes)


def _too_large(nbytes: float) -> InputError:
    return InputError(
        f"This needs about {nbytes / MB:,.0f} MB of memory, more than is left of the server’s "
        f"{BUDGET // MB:,} MB. Use fewer rows, or start the server with a larger KNN_MEMORY_MB."
    )
