"""The search's own threads, and the limit that keeps BLAS's from competing with them."""

import math
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeVar

import numba
from threadpoolctl import ThreadpoolController

from knn_core.progress import report

Item = TypeVar("Item")
# The cores that this process may use, or NUMBA_NUM_THREADS. The cap bounds the tiles' memory.
COUNT: int = min(vars(numba.config)["NUMBA_NUM_THREADS"], 12)

_blas = ThreadpoolController().select(user_api="blas")
_lock, _limit, _searches = threading.Lock(), ExitStack(), 0


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """The limit holds for the whole process: the first search sets it and the last lifts it."""
    global _searches
    with _lock:
        _searches += 1
        if _searches == 1:
            _in_passing(lambda: _limit.enter_context(_blas.limit(limits=1)))
    try:
        yield
    finally:
        with _lock:
            _searches -= 1
            if _searches == 0:
                _in_passing(_limit.close)


def _in_passing(change: Callable[[], object]) -> None:
    """While the thread that set a limit lives, threadpoolctl lets no other one lift it."""
    thread = threading.Thread(target=change)
    thread.start()
    thread.join()


def run_all[Item](work: Callable[[Item], object], items: Sequence[Item], count: int) -> None:
    """Share the items among `count` threads. The caller's is one, and reports the progress.

    Each call has helpers of its own, so a short search never queues behind a long one.
    """
    waiting = deque(items)
    report("Searching", 0)  # its chance to stop the work, even if the other threads take every item

    def take_turns() -> None:
        try:
            while (item := _next(waiting)) is not None:
                work(item)
                report("Searching", 1 - len(waiting) / len(items))
        finally:
            waiting.clear()  # after an error, the others stop too

    if min(count, len(items)) == 1:
        return take_turns()
    with ThreadPoolExecutor(count - 1) as pool:
        helpers = [pool.submit(take_turns) for _ in range(min(count, len(items)) - 1)]
        take_turns()
    for helper in helpers:
        helper.result()


def _next[Item](waiting: deque[Item]) -> Item | None:
    with suppress(IndexError):
        return waiting.popleft()
    return None


def slices(count: int, most: int, parts: int = 1) -> list[slice]:
    """Cut range(count) into even slices of at most `most`, a multiple of `parts` of them."""
    if count <= most and parts == 1:
        return [slice(0, count)]
    pieces = min(count, math.ceil(count / (most * parts)) * parts)
    return [slice(count * i // pieces, count * (i + 1) // pieces) for i in range(pieces)]
