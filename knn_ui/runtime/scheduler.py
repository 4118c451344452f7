"""The one scheduler. A job joins the lane that its estimated time fits, and starts when that lane
has a free worker and its estimated memory is there.

Within a lane, first come is first served. A visitor waits for one job at a time, and a job that
nobody waits for is dropped, so nobody can fill a lane.
"""

import math
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from knn_core.errors import InputError
from knn_core.progress import watched_by
from knn_ui.runtime.memory import BUDGET, MB

GRACE_SECONDS = 0.7  # a page that reruns is back for its job sooner than this
STUCK_SECONDS = 8  # long enough for what others hold in passing to be let go
LARGEST_BYTES = BUDGET - 500 * MB  # the libraries and the headroom take the rest
SMALL_BYTES = 30 * MB  # such a job fits in the budget's headroom, so it never waits for memory


@dataclass(frozen=True)
class Cost:
    seconds: float = 0.02
    bytes: float = 2 * MB  # at its peak, with its result

    def __add__(self, other: Cost) -> Cost:
        return Cost(self.seconds + other.seconds, self.bytes + other.bytes)


class Abandoned(Exception):
    """Raised inside a job that nobody waits for."""


@dataclass(eq=False)
class Job:
    key: Hashable
    work: Callable[[], Any]
    cost: Cost
    persistent: bool = False  # it goes on without its visitor, as a download does
    future: Future[Any] = field(default_factory=Future)
    done: float = 0.0
    started: float | None = None
    stuck_since: float | None = None  # for lack of memory, with no job running to free any
    waiters: set[object] = field(default_factory=set)
    last_wanted: float = field(default_factory=time.monotonic)

    @property
    def is_abandoned(self) -> bool:
        unwanted = not self.waiters and time.monotonic() - self.last_wanted > GRACE_SECONDS
        return unwanted and not self.persistent

    def report(self, doing: str, done: float) -> None:
        self.done = done
        if self.is_abandoned:
            raise Abandoned


@dataclass
class Lane:
    longest: float  # seconds
    workers: int
    waiting: list[Job] = field(default_factory=list)
    running: list[Job] = field(default_factory=list)


class Scheduler:
    """`make_room(bytes, urgent)` frees memory if it can, and says whether that much is free.

    It is urgent when no running job will free any.
    """

    def __init__(self, make_room: Callable[[float, bool], bool]) -> None:
        # A click, a search, and what takes long enough to need a progress bar and its own workers.
        self._lanes = [Lane(0.15, workers=2), Lane(4, workers=1), Lane(math.inf, workers=2)]
        self._pool = ThreadPoolExecutor(sum(lane.workers for lane in self._lanes), "job")
        self._jobs: dict[Hashable, Job] = {}
        self._lock = threading.RLock()
        self._make_room = make_room

    def find(self, key: Hashable) -> Job | None:
        return self._jobs.get(key)

    def submit(self, job: Job) -> Job:
        """Queue the job or, if one with its key is on its way already, give that one."""
        if job.cost.bytes > max(LARGEST_BYTES, SMALL_BYTES):
            job.future.set_exception(_too_large(job.cost))
            return job
        with self._lock:
            if job.key not in self._jobs:
                self._jobs[job.key] = job
                self._lane_of(job).waiting.append(job)
            job = self._jobs[job.key]
            job.last_wanted = time.monotonic()
            self.dispatch()
        return job

    def place(self, job: Job) -> int:
        """1 for the next to start, and 0 once it has."""
        waiting = list(self._lane_of(job).waiting)
        return waiting.index(job) + 1 if job in waiting else 0

    @property
    def reserved(self) -> float:
        """The memory promised to running jobs."""
        running = (job for lane in self._lanes for job in list(lane.running))
        return sum(job.cost.bytes for job in running if job.cost.bytes > SMALL_BYTES)

    def dispatch(self) -> None:
        """Start whatever can start."""
        with self._lock:
            for lane in self._lanes:
                for job in [job for job in lane.waiting if job.is_abandoned]:
                    self._end(job, lane.waiting, error=Abandoned())
                while len(lane.running) < lane.workers and (chosen := self._next_in(lane)):
                    chosen.started = time.monotonic()
                    lane.waiting.remove(chosen)
                    lane.running.append(chosen)
                    self._pool.submit(self._run, chosen, lane)

    def _next_in(self, lane: Lane) -> Job | None:
        if not lane.waiting:
            return None
        first = lane.waiting[0]
        if self._fits(first):
            return first
        if self.reserved:  # a running job is about to free memory
            first.stuck_since = None
            return None
        # The memory may be held by pages that wait behind it, so their jobs go first.
        if other := next(filter(self._fits, lane.waiting[1:]), None):
            return other
        if self._make_room(first.cost.bytes, True):
            return first
        first.stuck_since = first.stuck_since or time.monotonic()
        if time.monotonic() - first.stuck_since < STUCK_SECONDS:
            return None
        self._end(first, lane.waiting, error=_too_large(first.cost))
        return self._next_in(lane)

    def _fits(self, job: Job) -> bool:
        size = job.cost.bytes
        return size <= SMALL_BYTES or self._make_room(size + self.reserved, False)

    def stop(self) -> None:
        """For the server's end: every job stops at its next report."""
        for job in list(self._jobs.values()):
            job.persistent, job.waiters, job.last_wanted = False, set(), -math.inf

    def _lane_of(self, job: Job) -> Lane:
        return next(lane for lane in self._lanes if job.cost.seconds <= lane.longest)

    def _run(self, job: Job, lane: Lane) -> None:
        try:
            with watched_by(job.report):
                result = job.work()
        except Abandoned:
            self._end(job, lane.running, error=Abandoned())  # a new one holds no arrays
        except Exception as error:
            self._end(job, lane.running, error=error)
        else:
            self._end(job, lane.running, result)
        self.dispatch()

    def _end(
        self, job: Job, among: list[Job], result: Any = None, error: Exception | None = None
    ) -> None:
        with self._lock:
            among.remove(job)
            del self._jobs[job.key]
        if error:
            job.future.set_exception(error)
        else:
            job.future.set_result(result)


def _too_large(cost: Cost) -> InputError:
    return InputError(
        f"This needs about {cost.bytes / MB:,.0f} MB of memory, more than is left of the server’s "
        f"{BUDGET // MB:,} MB. Use fewer rows, or start the server with a larger KNN_MEMORY_MB."
    )
