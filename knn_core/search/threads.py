"""The search's own threads. BLAS is held to one thread while any search runs."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from numba.core import config
from threadpoolctl import ThreadpoolController

from knn_core.progress import Progress, silent

Item = TypeVar("Item")
# The cores that this process may use, or NUMBA_NUM_THREADS. The cap bounds the tiles' memory.
COUNT: int = min(vars(config)["NUMBA_NUM_THREADS"], 12)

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


def run_all(
    work: Callable[[Item], None], items: Sequence[Item], progress: Progress = silent
) -> None:
    """Each call has a pool of its own, so a short search never queues behind a long one."""
    if len(items) == 1:
        return work(items[0])
    with ThreadPoolExecutor(COUNT) as pool:
        try:
            for done, _ in enumerate(pool.map(work, items), 1):
                progress(done / len(items))
        finally:
            pool.shutdown(cancel_futures=True)


def slices(count: int, most: int, parts: int = 1) -> list[slice]:
    """Cut range(count) into even slices of at most `most`, a multiple of `parts` of them."""
    pieces = min(count, -(-count // (most * parts)) * parts)
    return [slice(count * i // pieces, count * (i + 1) // pieces) for i in range(pieces)]
