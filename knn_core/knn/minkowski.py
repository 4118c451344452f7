"""The family of distances to which L1 and L2 belong: (Σ |a − b|^p)^(1/p)."""

import math

import numpy as np

from knn_core.errors import InputError
from knn_core.knn.distances import METRICS, Metric

TINY = np.finfo(np.float64).tiny


def minkowski(p: float) -> Metric:
    """The Minkowski distance of order p.

    Parameters
    ----------
    p : from 1, which is L1, to `math.inf`, where only the largest difference counts.

    Examples
    --------
    >>> [float(minkowski(p).distance(np.zeros(2), np.array([3, 4]))) for p in (1, 2, math.inf)]
    [7.0, 5.0, 4.0]
    """
    if not p >= 1:
        raise InputError(f"p must be at least 1, or a detour could be shorter. It is {p}.")
    if p in (1, 2):
        return METRICS[f"l{p:g}"]

    def distance(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        differences = np.abs(a - b)
        largest = differences.max(axis=-1)
        if p == math.inf:
            return largest
        shares = differences / np.maximum(largest, TINY)[..., None]  # so that no power overflows
        return largest * np.sum(shares**p, axis=-1) ** (1 / p)

    title = "L∞" if p == math.inf else f"Minkowski p = {p:g}"
    return Metric(title, distance, lambda test, train: distance(test[:, None], train))
