"""Spread work that releases the interpreter's lock over the cores."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context

from knn_core.progress import report

MOST_THREADS = 8  # each holds a task's memory


def in_tasks[Item, Result](
    work: Callable[[Sequence[Item]], Result], items: Sequence[Item], per_task: int, doing: str
) -> Iterator[Result]:
    """The results of `work` on a few items at a time, in order.

    Only a few tasks are queued ahead, so little is left to finish when a watcher stops the work.
    """
    import joblib  # it knows a container's share of the cores

    threads = min(joblib.cpu_count(), MOST_THREADS)
    tasks: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for start in range(0, len(items), per_task):
            report(doing, max(0, start - len(tasks) * per_task) / len(items))
            tasks.append(pool.submit(copy_context().run, work, items[start : start + per_task]))
            if len(tasks) > threads:
                yield tasks.popleft().result()
        for task in tasks:
            yield task.result()
