"""The neighbour table, from which every vote, curve and picture is derived."""

from typing import NamedTuple

import numpy as np


class Neighbours(NamedTuple):
    """A row per query, nearest first. At equal distances the earlier training row comes first."""

    distances: np.ndarray
    indices: np.ndarray

    def first(self, k: int) -> Neighbours:
        return Neighbours(self.distances[:, :k], self.indices[:, :k])

    def of(self, query: int) -> Neighbours:
        """The table of one query alone."""
        return Neighbours(self.distances[[query]], self.indices[[query]])


def nearest_in(dists: np.ndarray, k: int) -> Neighbours:
    """Read the neighbour table off a full distance matrix."""
    indices = np.empty((len(dists), k), np.intp)
    for i, row in enumerate(dists):
        close = np.flatnonzero(row <= np.partition(row, k - 1)[k - 1])
        indices[i] = close[np.argsort(row[close], kind="stable")[:k]]
    return Neighbours(np.take_along_axis(dists, indices, axis=1), indices)


def without_self(table: Neighbours, own: np.ndarray) -> Neighbours:
    """For training rows as queries: drop each from its own list. `own` has their row numbers."""
    rows, k = table.indices.shape
    others = table.indices != own[:, None]
    others[others.all(axis=1), -1] = False  # earlier duplicates had already pushed it out
    return Neighbours(*(column[others].reshape(rows, k - 1) for column in table))
