"""A cache that is bounded by bytes, and does each job once however many visitors ask for it.

A job runs in a thread of its own. So it survives a rerun of the page that started it, and it
stops only when nobody has waited for it for a while.
"""

import gc
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from cachetools import LRUCache

from knn_core.progress import Progress

Result = TypeVar("Result")
POLL_SECONDS = 0.2
PATIENCE_SECONDS = 2
SWEEP_BYTES = 150_000_000


class Abandoned(Exception):
    """Raised inside a job that nobody waits for."""


@dataclass
class Job:
    keep: bool
    future: Future[Any] = field(default_factory=Future)
    done: float = 0.0
    last_wanted: float = field(default_factory=time.monotonic)

    def report(self, done: float) -> None:
        self.done = done
        if self.keep and time.monotonic() - self.last_wanted > PATIENCE_SECONDS:
            raise Abandoned


class Cache:
    def __init__(self, most_bytes: int) -> None:
        self._results: LRUCache[Hashable, Any] = LRUCache(most_bytes, getsizeof=size_of)
        self._jobs: dict[Hashable, Job] = {}
        self._lock = threading.Lock()
        self._unswept = 0

    def __contains__(self, key: Hashable) -> bool:
        """Whether the result is there or on its way."""
        with self._lock:
            return key in self._results or key in self._jobs

    def is_running(self, key: Hashable) -> bool:
        return key in self._jobs

    def get(self, key: Hashable, work: Callable[[Progress], Result], progress: Progress) -> Result:
        return self._join(key, work, progress, keep=True)

    def run(self, key: Hashable, work: Callable[[Progress], Result], progress: Progress) -> Result:
        """For work that keeps its own result, such as a download. It is never abandoned."""
        return self._join(key, work, progress, keep=False)

    def _join(
        self, key: Hashable, work: Callable[[Progress], Any], progress: Progress, keep: bool
    ) -> Any:
        while True:
            with self._lock:
                if key in self._results:
                    return self._results[key]
                if not (job := self._jobs.get(key)):
                    job = self._jobs[key] = Job(keep)
                    threading.Thread(target=self._do, args=(key, job, work), daemon=True).start()
                job.last_wanted = time.monotonic()
            while not wait([job.future], POLL_SECONDS).done:
                job.last_wanted = time.monotonic()
                progress(job.done)
            if not isinstance(job.future.exception(), Abandoned):
                return job.future.result()

    def _do(self, key: Hashable, job: Job, work: Callable[[Progress], Any]) -> None:
        try:
            result = work(job.report)
        except Exception as error:
            with self._lock:
                del self._jobs[key]
            job.future.set_exception(error)
            return
        size = size_of(result) if job.keep else 0
        with self._lock:
            del self._jobs[key]
            if job.keep and size <= self._results.maxsize:
                self._results[key] = result
        job.future.set_result(result)
        self._sweep(size)

    def _sweep(self, added: int) -> None:
        """A page that has run holds its data in a reference cycle, evicted or not."""
        self._unswept += added
        if self._unswept > SWEEP_BYTES:
            self._unswept = 0
            gc.collect()


def size_of(value: object) -> int:
    """The bytes in its arrays, and a little for everything else."""
    if isinstance(value, np.ndarray):
        return value.nbytes + 200
    if isinstance(value, tuple | list):
        return sum(map(size_of, value)) + 200
    if isinstance(value, dict):
        return size_of(list(value.values()))
    return 200 + (size_of(vars(value)) if hasattr(value, "__dict__") else 0)


SHARED = Cache(600_000_000)
