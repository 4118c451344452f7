"""The teaching code, run in blocks. It needs no compiler, and does not mind how large k is."""

import numpy as np
from numpy.typing import ArrayLike

from knn_core.knn.algorithm import Neighbours
from knn_core.knn.distances import METRICS, no_loops, rounding_share
from knn_core.progress import track
from knn_core.sparse_rows import Matrix, dense, is_sparse

BLOCK_VALUES = 2_000_000  # in float64 at a time


def nearest(rows: Matrix, queries: Matrix, k: int, metric: str) -> Neighbours:
    count, step = queries.shape[0], BLOCK_VALUES // max(rows.shape) + 1
    table = Neighbours(np.empty((count, k)), np.empty((count, k), np.intp))
    search = _of_sparse if is_sparse(rows) else _of_dense
    for start in track(range(0, count, step), "Searching"):
        block = slice(start, start + step)
        table.distances[block], table.indices[block] = search(rows, queries[block], k, metric)
    return table


def _of_dense(rows: Matrix, queries: Matrix, k: int, metric: str) -> Neighbours:
    test, tiles = dense(queries), _in_blocks(rows, rows.shape[1])
    rough = np.hstack([no_loops(test, dense(tile), METRICS[metric]) for tile in tiles])
    return settle(rough, test, rows, k, metric)


def _of_sparse(rows: Matrix, queries: Matrix, k: int, metric: str) -> Neighbours:
    from sklearn.metrics import pairwise_distances

    rough = pairwise_distances(queries.astype(np.float64), rows.astype(np.float64), metric)
    test = dense(queries)
    # It does not centre the rows, so its rounding grows with their distance from zero.
    offsets = 0 if metric == "cosine" else np.linalg.norm(test, axis=1)
    return settle(rough, test, rows, k, metric, offsets)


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
