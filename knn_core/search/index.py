"""Exact search in blocks."""

import numpy as np
from numpy.typing import ArrayLike

from knn_core.distances import METRICS
from knn_core.errors import InputError, check_choice, check_k, check_rows
from knn_core.neighbours import Neighbours, nearest_in
from knn_core.progress import Progress, silent


class Index:
    def __init__(self, rows: ArrayLike, metric: str = "l2") -> None:
        check_choice("metric", metric, METRICS)
        self.rows, self.metric = check_rows("X", rows), metric
        if not len(self.rows):
            raise InputError("X has 0 rows. Train on at least one.")

    def align(self, queries: ArrayLike) -> np.ndarray:
        return check_rows("X", queries, self.rows.shape[1])

    def nearest(self, queries: ArrayLike, k: int, progress: Progress = silent) -> Neighbours:
        queries, k = self.align(queries), check_k(k, len(self.rows))
        found, all_pairs = [], METRICS[self.metric].all_pairs
        for start in range(0, len(queries), 256):
            block = queries[start : start + 256].astype(np.float64)
            tiles = np.array_split(self.rows, len(self.rows) // 1024 + 1)
            dists = np.hstack([all_pairs(block, tile.astype(np.float64)) for tile in tiles])
            found.append(nearest_in(dists, k))
            progress(start / len(queries))
        return Neighbours(*map(np.vstack, zip(*found, strict=True)))
