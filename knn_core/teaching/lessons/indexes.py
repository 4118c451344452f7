"""When a KD-tree beats looking at every point."""

import time
from typing import NamedTuple

import numpy as np

from knn_core.progress import report

K, POINTS, QUERIES = 5, 10_000, 10
DIMENSIONS = (1, 2, 4, 8, 12, 16, 32, 64)
RUNS = 6  # each so short that the quickest has had a core to itself, even on a busy server


class Trial(NamedTuple):
    tree_seconds: float  # per query
    brute_seconds: float
    same: bool  # whether both found the same neighbours in the same order


def trials() -> list[Trial]:
    results: list[Trial] = []
    for dimensions in DIMENSIONS:
        report("Timing", len(results) / len(DIMENSIONS))
        results.append(trial(dimensions))
    return results


def trial(dimensions: int) -> Trial:
    """Time both on uniform random points.

    Brute force is a tree of one leaf. So both run the same compiled code on one thread, and differ
    only in what they skip.
    """
    from scipy.spatial import KDTree

    random = np.random.default_rng(dimensions)
    points, queries = random.random((POINTS, dimensions)), random.random((QUERIES, dimensions))
    found, seconds = [], []
    for search in (KDTree(points), KDTree(points, leafsize=POINTS)):
        times = []
        for _ in range(RUNS):
            start = time.perf_counter()
            _, indices = search.query(queries, K)
            times.append(time.perf_counter() - start)
        found.append(indices)
        seconds.append(min(times) / QUERIES)
    return Trial(seconds[0], seconds[1], np.array_equal(*found))
