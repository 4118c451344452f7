"""The server's one memory budget, measured as the system measures it."""

import ctypes
import gc
import inspect
import os
import sys
from typing import Any

import numpy as np
import psutil

MB = 1_000_000
BUDGET = int(os.environ.get("KNN_MEMORY_MB", 2000)) * MB
HEADROOM = 200 * MB  # for what no job accounts for: pages being drawn, and errors of estimates
M_ARENA_MAX = -8  # from glibc's malloc.h
# From macOS's sys/resource.h: `rusage_info_v0` as 64-bit words, and `ri_phys_footprint` among them.
RUSAGE_INFO_V0, RUSAGE_WORDS, FOOTPRINT_WORD = 0, 12, 9

_process = psutil.Process()
_libc = ctypes.CDLL(None) if sys.platform == "linux" else None


def free() -> int:
    """The bytes that work may still take."""
    return BUDGET - HEADROOM - used()


def used() -> int:
    """The bytes that the server holds now."""
    if sys.platform == "darwin":
        return _footprint(ctypes.CDLL(None))
    return _process.memory_info().rss


def _footprint(system: ctypes.CDLL) -> int:
    """Activity Monitor's figure. On macOS, the resident size goes on counting freed pages."""
    usage = (ctypes.c_uint64 * RUSAGE_WORDS)()
    system.proc_pid_rusage(os.getpid(), RUSAGE_INFO_V0, usage)
    return usage[FOOTPRINT_WORD]


def keep_compact() -> None:
    """By default glibc gives each thread a heap of its own, and Arrow hoards what it frees."""
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if _libc and hasattr(_libc, "malloc_trim"):
        _libc.mallopt(M_ARENA_MAX, 2)


def give_back(collect: bool = True) -> None:
    """Return what nothing uses any more to the system. Collecting cycles stops every visitor."""
    if collect:
        gc.collect()
    if _libc and hasattr(_libc, "malloc_trim"):
        _libc.malloc_trim(0)


def buffers(value: Any) -> dict[int, int]:
    """The size of each block of memory in `value`, by its id, so that a shared one counts once."""
    found: dict[int, int] = {}
    waiting = [value]
    while waiting:
        part = waiting.pop()
        while isinstance(part, np.ndarray) and isinstance(part.base, np.ndarray | bytes):
            part = part.base
        if id(part) in found or inspect.isroutine(part) or inspect.isclass(part):
            continue
        found[id(part)] = max(sys.getsizeof(part), _stated_size(part))
        if isinstance(part, dict):
            waiting += part.values()
        elif isinstance(part, tuple | list):
            waiting += part
        elif isinstance(part, np.ndarray):
            waiting += part.ravel().tolist() if part.dtype == object else []
        elif type(part).__module__.startswith(("knn_", "scipy.sparse")):
            waiting += getattr(part, "__dict__", {}).values()
    return found


def size_of(value: Any) -> int:
    return sum(buffers(value).values())


def _stated_size(part: Any) -> int:
    size = getattr(part, "nbytes", 0)
    return size if isinstance(size, int) else 0
