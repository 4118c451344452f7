"""Exact search against its peers: `python -m benchmarks.search [pattern of row names]`."""

import re
import sys
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from threadpoolctl import threadpool_info

from benchmarks.peers import PEERS, Query
from benchmarks.timing import header, in_turns, ms, row
from benchmarks.workloads import full_size_cifar
from knn_core import Dataset, KNearestNeighbor, load_dataset
from knn_core.search.warm_up import warm_up

Work = tuple[str, np.ndarray, np.ndarray, str]  # name, training rows, queries, metric


def ours(train: np.ndarray, metric: str) -> Query:
    return KNearestNeighbor(metric).train(train, np.zeros(len(train), int)).kneighbors


def works() -> Iterator[Work]:
    def of(name: str, data: Dataset, metric: str = "l2") -> Work:
        return name, data.X_train, data.X_test, metric

    cifar, random = load_dataset("cifar10").subsample(5000, 500), np.random.default_rng(0)
    tables = {
        f"Floats {size:,}x{width}": random.standard_normal((size + 2000, width), np.float32)
        for size, width in ((100_000, 20), (20_000, 300))
    }
    batches = [
        of("optdigits", load_dataset("optdigits")),
        of("CIFAR-10 5,000/500", cifar),
        of("MNIST", load_dataset("mnist")),
        of("Fashion-MNIST", load_dataset("fashion-mnist")),
        of("CIFAR-10 50,000/10,000", full_size_cifar()),
        of("L1, CIFAR-10 5,000/500", cifar, "l1"),
        of("Cosine, CIFAR-10 5,000/500", cifar, "cosine"),
        *((name, X[2000:], X[:2000], "l2") for name, X in tables.items()),
        *((f"Cosine, {name}", X[2000:], X[:2000], "cosine") for name, X in tables.items()),
    ]
    yield from batches
    for name, train, queries, metric in (batches[i] for i in (0, 2, 7, 8)):
        yield f"One query, {name}", train, queries[:1], metric


def task(make: Callable[..., Query], work: Work, k: int) -> Callable[[], object]:
    """Training plus searching; for a single query, only the search of a trained model."""
    _, train, queries, metric = work
    if make is not ours:
        train, queries = train.astype(np.float32), queries.astype(np.float32)
    if len(queries) == 1:
        return partial(make(train, metric), queries, k)
    return lambda: make(train, metric)(queries, k)


def working_memory(work: Work, k: int) -> str:
    _, train, queries, metric = work
    tracemalloc.start()
    ours(train, metric)(queries, k)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.0f} MB"


def main(only: str = "") -> None:
    warm_up()
    print({(pool.get("architecture"), pool["num_threads"]) for pool in threadpool_info()})
    header("Work", "k", "Ours", *PEERS, "Against the fastest", "Memory")
    for work in works():
        for k in (10, 100) if re.search(only, work[0]) else ():
            peers = {n: make for n, make in PEERS.items() if (n, work[3]) != ("NumPy", "l1")}
            own, *times = in_turns([task(make, work, k) for make in (ours, *peers.values())])
            others = dict(zip(peers, times, strict=True))
            cells = (ms(others[name]) if name in others else "" for name in PEERS)
            ratio = f"{min(others.values()) / own:.1f}x"
            row(work[0], k, ms(own), *cells, ratio, working_memory(work, k))


if __name__ == "__main__":
    main(*sys.argv[1:])
