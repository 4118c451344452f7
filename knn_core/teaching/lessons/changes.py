"""Which changes to all the data leave every point its neighbours."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from knn_core.knn.algorithm import Neighbours, nearest_in
from knn_core.knn.distances import METRICS
from knn_core.knn.evaluation import without_self

K, POINTS = 5, 30
TURN = np.array([[1, 1], [-1, 1]]) / np.sqrt(2)


class Change(NamedTuple):
    title: str
    words: str
    apply: Callable[[np.ndarray], np.ndarray]
    why: str


CHANGES = {
    "rotate": Change(
        "Rotate",
        "a 45° turn",
        lambda X: X @ TURN,
        "L2’s circle looks the same from every side. L1’s diamond is tied to the axes.",
    ),
    "shift": Change(
        "Shift",
        "a shift",
        lambda X: X + np.array([0.3, 0.2]),
        "Both use only differences, so subtracting the mean image changes nothing either.",
    ),
    "scale": Change(
        "Scale",
        "a shrinking",
        lambda X: 0.6 * X,
        "All distances shrink by one factor, so their order stays.",
    ),
    "stretch": Change(
        "Scale one axis",
        "a squashing",
        lambda X: X * np.array([1, 0.4]),
        "One axis now counts for less. So standardising each column does change the neighbours.",
    ),
}


class Effect(NamedTuple):
    points: np.ndarray  # after the change
    before: Neighbours
    after: Neighbours

    @property
    def kept(self) -> np.ndarray:
        """For each point, whether the same K are nearest, in whatever order."""
        return np.all(np.sort(self.before.indices) == np.sort(self.after.indices), axis=1)


def points() -> np.ndarray:
    """Uniform in the unit disc, so that they stay in view when turned."""
    area, turns = np.random.default_rng(0).random((2, POINTS))
    angles = 2 * np.pi * turns
    return np.sqrt(area)[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


def effect(change: str, metric: str) -> Effect:
    before = points()
    after = CHANGES[change].apply(before)
    return Effect(after, _neighbours(before, metric), _neighbours(after, metric))


def telling_point() -> int:
    """The most central of the points that show every change which matters."""
    cases = [("rotate", "l1"), ("stretch", "l1"), ("stretch", "l2")]
    unmoved = np.sum([effect(*case).kept for case in cases], axis=0)
    return int(np.lexsort([np.hypot(*points().T), unmoved])[0])


def _neighbours(X: np.ndarray, metric: str) -> Neighbours:
    return without_self(nearest_in(METRICS[metric].all_pairs(X, X), K + 1), np.arange(len(X)))
