"""Compile the kernels ahead of need. `python -m knn_core.search.warm_up` fills Numba's cache."""

import subprocess
import sys
import threading
from pathlib import Path

import numpy as np

_started = threading.Lock()  # taken once, and never given back
_finished = threading.Event()


def in_background() -> None:
    """Start to get the tuned search ready, and return at once. Further calls do nothing.

    Until it is ready, searches that are quick anyway run plain, with the same answers.
    """
    if _started.acquire(blocking=False):
        threading.Thread(target=_warm_up_gently, name="warm-up", daemon=True).start()


def is_running() -> bool:
    return _started.locked() and not _finished.is_set()


def _warm_up_gently() -> None:
    """Compile in another process, since the compiler holds the GIL, then load from the cache."""
    try:
        subprocess.run([sys.executable, "-m", __name__], cwd=Path(__file__).parents[2], check=False)
        warm_up()
    finally:
        _finished.set()


def warm_up() -> None:
    """Run every kernel once on each type of row that the datasets and features produce."""
    from knn_core.search.tuned import TunedSearch

    for dtype, width in ((np.uint8, 8), (np.uint8, 128), (np.float32, 8), (np.float64, 8)):
        rows = np.eye(16, width, dtype=dtype)
        for metric in ("l2", "l1", "cosine"):
            TunedSearch(rows, metric).nearest(rows, 2)


if __name__ == "__main__":
    warm_up()
