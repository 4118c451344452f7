"""The teaching code, run in blocks. It needs no compiler, and does not mind how large k is."""

import numpy as np

from knn_core.knn.distances import METRICS, no_loops, one_loop
from knn_core.knn.neighbours import Neighbours, nearest_in
from knn_core.progress import Progress

BLOCK_VALUES = 2_000_000


def nearest(
    rows: np.ndarray, queries: np.ndarray, k: int, metric: str, progress: Progress
) -> Neighbours:
    distances = no_loops if expands_exactly(rows, queries, metric) else one_loop
    tiles = np.array_split(rows, min(len(rows), rows.size // BLOCK_VALUES + 1))
    table = Neighbours(np.empty((len(queries), k)), np.empty((len(queries), k), np.intp))
    step = BLOCK_VALUES // max(rows.shape) + 1
    for start in range(0, len(queries), step):
        progress(start / len(queries))
        block = slice(start, start + step)
        test = queries[block].astype(np.float64)
        dists = [distances(test, tile.astype(np.float64), METRICS[metric]) for tile in tiles]
        table.distances[block], table.indices[block] = nearest_in(np.hstack(dists), k)
    return table


def expands_exactly(rows: np.ndarray, queries: np.ndarray, metric: str) -> bool:
    """Whether a matrix product gives the distances without rounding."""
    return metric != "l1" and rows.dtype == queries.dtype == np.uint8
