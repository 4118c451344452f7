"""Three ways to compute the same matrix: dists[i, j] is how far test row i is from training row j.

All take float64 rows, since uint8 would wrap around and float32 would lose the last pixel.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from knn_core.knn.algorithm import Distance, cosine, l1, l2, one_minus_cosine


def two_loops(test: np.ndarray, train: np.ndarray, metric: Metric) -> np.ndarray:
    dists = np.empty((len(test), len(train)))
    for i in range(len(test)):
        for j in range(len(train)):
            dists[i, j] = metric.distance(test[i], train[j])
    return dists


def one_loop(test: np.ndarray, train: np.ndarray, metric: Metric) -> np.ndarray:
    dists = np.empty((len(test), len(train)))
    for i in range(len(test)):
        dists[i, :] = metric.distance(test[i], train)
    return dists


def no_loops(test: np.ndarray, train: np.ndarray, metric: Metric) -> np.ndarray:
    return metric.all_pairs(test, train)


def l2_all_pairs(test: np.ndarray, train: np.ndarray) -> np.ndarray:
    # |a - b|² = |a|² - 2 a·b + |b|², which is most accurate near zero.
    a, b = test - train[0], train - train[0]
    lengths = np.sum(a**2, axis=1)[:, None] + np.sum(b**2, axis=1)
    squares = lengths - 2 * a @ b.T
    squares[squares < rounding_share(a.shape[1]) * lengths] = 0  # equal rows, but for rounding
    return np.sqrt(squares)


def l1_all_pairs(test: np.ndarray, train: np.ndarray) -> np.ndarray:
    # |a - b| has no square to expand, so SciPy runs the loops in C.
    from scipy.spatial.distance import cdist

    return cdist(test, train, "cityblock")


def cosine_all_pairs(test: np.ndarray, train: np.ndarray) -> np.ndarray:
    squares = np.outer(np.sum(test**2, axis=1), np.sum(train**2, axis=1))
    dists = one_minus_cosine(test @ train.T, squares)
    dists[dists < rounding_share(test.shape[1])] = 0  # equal directions, but for rounding
    return dists


def rounding_share(width: int) -> float:
    """A sum of so many products errs by no more than this share of their size."""
    return (width + 2) * float(np.finfo(np.float64).eps)


class Metric(NamedTuple):
    title: str
    distance: Distance
    all_pairs: Callable[[np.ndarray, np.ndarray], np.ndarray]


METRICS = {
    "l2": Metric("L2", l2, l2_all_pairs),
    "l1": Metric("L1", l1, l1_all_pairs),
    "cosine": Metric("Cosine", cosine, cosine_all_pairs),
}
BY_LOOPS = {2: two_loops, 1: one_loop, 0: no_loops}
