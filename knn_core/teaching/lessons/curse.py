"""The curse of dimensionality, and why real digits escape it."""

from typing import NamedTuple

import numpy as np

from knn_core.data.catalog import load_dataset
from knn_core.knn.distances import l2_all_pairs

K, POINTS, QUERIES = 10, 1000, 100
DIMENSIONS = (1, 2, 3, 5, 10, 20, 50, 100, 300, 784)  # the last is MNIST's
BIN_EDGES = np.linspace(0, 3, 76)  # in mean distances


class Spread(NamedTuple):
    shares: np.ndarray  # of the distances, in each bin
    nearest: float  # a query's nearest distance over its mean distance, on average


class Curse(NamedTuple):
    uniform: list[Spread]  # for each of DIMENSIONS
    digits: Spread
    shuffled: Spread  # each pixel keeps its values, but takes them from different digits

    @property
    def digit_dimensions(self) -> float:
        """In how many dimensions uniform points have their nearest as near as digits do."""
        nearest = [spread.nearest for spread in self.uniform]
        return float(np.exp(np.interp(self.digits.nearest, nearest, np.log(DIMENSIONS))))


def box_width(dimensions: int) -> float:
    """The side of a box that holds K of the POINTS in the unit cube: its volume is their share."""
    return (K / POINTS) ** (1 / dimensions)


def measure() -> Curse:
    random = np.random.default_rng(0)
    cube = random.random((QUERIES + POINTS, DIMENSIONS[-1]))
    digits = load_dataset("mnist-sample").X_train[: QUERIES + POINTS].astype(np.float64)
    uniform = [spread_of(cube[:, :dimensions]) for dimensions in DIMENSIONS]
    return Curse(uniform, spread_of(digits), spread_of(random.permuted(digits, axis=0)))


def spread_of(rows: np.ndarray) -> Spread:
    """The distances from the first rows, as queries, to the others."""
    dists = l2_all_pairs(rows[:QUERIES], rows[QUERIES:])
    counts, _ = np.histogram(dists / dists.mean(), BIN_EDGES)
    return Spread(counts / dists.size, float(np.mean(dists.min(axis=1) / dists.mean(axis=1))))
