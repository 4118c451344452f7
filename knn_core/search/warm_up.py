"""Load and compile the tuned search. `python -m knn_core.search.warm_up` fills Numba's cache."""

import logging
import os
import subprocess
import sys
import threading
from functools import cache
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from knn_core.search.tuned import TunedSearch

AS_CHILD = "--as-child"
_started = threading.Lock()  # taken once, and never given back
_finished = threading.Event()


def in_background(delay: float = 0) -> None:
    """Start to get the tuned search ready, and return at once. Further calls do nothing.

    The work begins after `delay` seconds. Until it is done, searches that are quick anyway run
    plain, with the same answers.
    """
    if _started.acquire(blocking=False):
        timer = threading.Timer(delay, _warm_up_gently)
        timer.daemon = True
        timer.start()


def is_running() -> bool:
    return _started.locked() and not _finished.is_set()


def _warm_up_gently() -> None:
    """Compile in another process, since the compiler holds the GIL, then load from the cache."""
    try:
        _fill_cache_apart()
        warm_up()
    finally:
        _finished.set()


def _fill_cache_apart() -> None:
    command, root = [sys.executable, "-m", __name__, AS_CHILD], Path(__file__).parents[2]
    # Whatever goes wrong there goes wrong here next, so its messages would only come twice.
    with subprocess.Popen(command, cwd=root, stdin=PIPE, stderr=DEVNULL) as child:
        child.wait()


def _end_with_parent(pipe: int) -> None:
    os.read(pipe, 1)  # nothing is sent, so this returns when the pipe closes
    os._exit(0)


@cache
def tuned_search() -> type[TunedSearch] | None:
    """The tuned search, or None if Numba is missing or does not work here."""
    try:
        from knn_core.search import sums, tuned

        sums.squares(np.ones((1, sums.LANES)), sums.COSINE)
    except Exception as error:  # a compiler or a binary library can fail in any way
        logging.getLogger(__name__).warning(
            "The tuned search cannot load (%s). The plain one gives the same answers, more slowly.",
            error,
        )
        return None
    return tuned.TunedSearch


def warm_up() -> None:
    """Run every kernel once on each type of row that the datasets and features produce."""
    if not (search := tuned_search()):
        return
    for dtype in (np.uint8, np.float32, np.float64):
        rows = np.eye(3, dtype=dtype)
        search(rows, "cosine").nearest(rows, 2)
    from scipy.sparse import csr_array

    from knn_core.search.inverted import InvertedSearch

    InvertedSearch(sparse := csr_array(np.eye(2)), "l2").nearest(sparse, 1)


if __name__ == "__main__":
    if AS_CHILD in sys.argv:
        # The pipe moves aside. On Windows, SciPy's import hangs while a thread reads stdin.
        from_parent = os.dup(0)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        threading.Thread(target=_end_with_parent, args=[from_parent], daemon=True).start()
    warm_up()
