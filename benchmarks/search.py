"""Exact search against its peers: `python -m benchmarks.search [row pattern] [seconds a row]`.

It prints each BLAS's kernel first. FAISS's does not know the newest processors: if it has fallen
back to an old kernel, name the right one, as in OPENBLAS_CORETYPE=SkylakeX.
"""

import re
import sys
import tracemalloc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from threadpoolctl import threadpool_info

from benchmarks.peers import PEERS, Query
from benchmarks.timing import header, in_turns, ms, row
from benchmarks.workloads import WORKS, Work
from knn_core import KNearestNeighbor
from knn_core.search.warm_up import warm_up

THREADS = 16  # that send single queries at once


def ours(train: np.ndarray, metric: str) -> Query:
    return KNearestNeighbor(metric).train(train, np.zeros(len(train), int)).kneighbors


def task(make: Callable[..., Query], work: Work, k: int) -> Callable[[], object]:
    """Training plus searching; for single queries, only the searches of a trained model."""
    train, queries = work.rows()
    if make is not ours:
        train, queries = train.astype(np.float32), queries.astype(np.float32)
    if work.visitors == 1:
        return partial(make(train, work.metric), queries[:1], k)
    if work.visitors:
        return partial(at_once, make(train, work.metric), queries[: work.visitors], k)
    return lambda: make(train, work.metric)(queries, k)


def at_once(search: Query, queries: np.ndarray, k: int) -> None:
    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(lambda query: search(query[None], k), queries))


def working_memory(work: Work, k: int) -> str:
    train, queries = work.rows()
    tracemalloc.start()
    ours(train, work.metric)(queries[:1] if work.visitors else queries, k)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.0f} MB"


def main(only: str = "", seconds: str = "10") -> None:
    warm_up()
    print({(pool.get("architecture"), pool["num_threads"]) for pool in threadpool_info()})
    header("Work", "k", "Ours", *PEERS, "Against the fastest", "Memory")
    for work in WORKS:
        for k in work.depths if re.search(only, work.name) else ():
            peers = {n: make for n, make in PEERS.items() if (n, work.metric) != ("NumPy", "l1")}
            tasks = [task(make, work, k) for make in (ours, *peers.values())]
            own, *times = in_turns(tasks, float(seconds))
            others = dict(zip(peers, times, strict=True))
            cells = (ms(others[name]) if name in others else "" for name in PEERS)
            ratio = f"{min(others.values()) / own:.1f}x"
            row(work.name, k, ms(own), *cells, ratio, working_memory(work, k))


if __name__ == "__main__":
    main(*sys.argv[1:])
