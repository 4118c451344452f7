"""The search's own threads."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context

import numba

# The cores that this process may use, or NUMBA_NUM_THREADS. The cap bounds their memory.
COUNT: int = min(vars(numba.config)["NUMBA_NUM_THREADS"], 12)


def run_all[Item](work: Callable[[Item], object], items: Sequence[Item], count: int) -> None:
    """Share the items among `count` threads. The caller's is one, and all have its context.

    Each call has helpers of its own, so a short search never queues behind a long one.
    """
    waiting = deque(items)

    def take_turns() -> None:
        try:
            while (item := _next(waiting)) is not None:
                work(item)
        finally:
            waiting.clear()  # after an error, the others stop too

    count = min(count, len(items))
    if count == 1:
        return take_turns()
    with ThreadPoolExecutor(count - 1) as pool:
        helpers = [pool.submit(copy_context().run, take_turns) for _ in range(count - 1)]
        take_turns()
    for helper in helpers:
        helper.result()


def _next[Item](waiting: deque[Item]) -> Item | None:
    with suppress(IndexError):
        return waiting.popleft()
    return None


def slices(count: int, about: int, multiple: int) -> list[slice]:
    """Cut range(count) into slices of about one length, which is rounded up to a multiple."""
    step = -(-about // multiple) * multiple
    return [slice(start, start + step) for start in range(0, count, step)]
