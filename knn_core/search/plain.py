"""The teaching code, run in blocks. It needs no compiler, and does not mind how large k is."""

import numpy as np
from numpy.typing import ArrayLike

from knn_core.knn.algorithm import Neighbours
from knn_core.knn.distances import METRICS, no_loops, rounding_share
from knn_core.progress import track
from knn_core.sparse_rows import Matrix, dense

BLOCK_VALUES = 2_000_000  # in float64 at a time


def nearest(rows: np.ndarray, queries: np.ndarray, k: int, metric: str) -> Neighbours:
    table = Neighbours(np.empty((len(queries), k)), np.empty((len(queries), k), np.intp))
    tiles, step = _in_blocks(rows, rows.shape[1]), BLOCK_VALUES // max(rows.shape) + 1
    for start in track(range(0, len(queries), step), "Searching"):
        block = slice(start, start + step)
        test = queries[block].astype(np.float64)
        rough = np.hstack([no_loops(test, t.astype(np.float64), METRICS[metric]) for t in tiles])
        table.distances[block], table.indices[block] = settle(rough, test, rows, k, metric)
    return table


def settle(
    rough: np.ndarray, test: np.ndarray, rows: Matrix, k: int, metric: str, offsets: ArrayLike = 0
) -> Neighbours:
    """The exact table, from a matrix by `no_loops`.

    Its rounding can swap rows that are nearly as far, so those that may be among the first k are
    measured again, as the loops measure them. `offsets` add to each query's largest distance, as
    the scale of that rounding.
    """
    table = Neighbours(np.empty((len(test), k)), np.empty((len(test), k), np.intp))
    distance, width = METRICS[metric].distance, rows.shape[1]
    # An error in a square near zero grows to its root. Cosine's does not shrink with the distances.
    scales = rough.max(axis=1) + np.asarray(offsets)
    doubts = 16 * np.sqrt(rounding_share(width)) * scales + 4 * rounding_share(width)
    reaches = np.partition(rough, k - 1, axis=1)[:, k - 1] + doubts
    for i, query in enumerate(test):
        close = np.flatnonzero(rough[i] <= reaches[i])
        blocks = (dense(rows[some]) for some in _in_blocks(close, width))
        exact = np.concatenate([distance(query, block) for block in blocks])
        order = np.argsort(exact, kind="stable")[:k]
        table.distances[i], table.indices[i] = exact[order], close[order]
    return table


def _in_blocks(rows: np.ndarray, width: int) -> list[np.ndarray]:
    step = BLOCK_VALUES // width + 1
    return [rows[start : start + step] for start in range(0, len(rows), step)]
