"""Made-up data in one or two dimensions, where kNN can be seen whole."""

from collections.abc import Callable
from string import ascii_uppercase

import numpy as np

from knn_core.data.dataset import Dataset

REACH = 1.5  # the plane runs from -REACH to REACH
EDGE = 0.98 * REACH  # noise takes no point further out than this, so that all are in sight
TEST_POINTS = 500  # they measure an error to about two percentage points
Shape = Callable[[np.ndarray, np.ndarray, int], np.ndarray]
"""From labels, positions from 0 to 1 and the number of classes, to points as complex numbers."""


def _blobs(y: np.ndarray, t: np.ndarray, classes: int) -> np.ndarray:
    sunflower = np.sqrt(t) * np.exp(2.4j * np.arange(len(t)))
    return 0.7 * np.exp(2j * np.pi * y / classes + 0.5j) + 0.3 * sunflower


def _moons(y: np.ndarray, t: np.ndarray, classes: int) -> np.ndarray:
    up = 1 - 2 * (y % 2)
    moon = np.exp(1j * np.pi * t * up) + y - (classes - 1) / 2 - 0.25j * up
    return moon * 2.4 / (classes + 1)


def _circles(y: np.ndarray, t: np.ndarray, classes: int) -> np.ndarray:
    return 1.15 * (y + 0.6) / (classes - 0.4) * np.exp(2j * np.pi * t)


def _spirals(y: np.ndarray, t: np.ndarray, classes: int) -> np.ndarray:
    radius = 0.1 + 1.15 * np.sqrt(t)
    return radius * np.exp(2j * np.pi * (y + 2.2 * radius) / classes)


SHAPES: dict[str, Shape] = {
    "moons": _moons,
    "blobs": _blobs,
    "circles": _circles,
    "spirals": _spirals,
}


def points(shape: str, count: int, classes: int, noise: float, seed: int = 0) -> Dataset:
    """`count` training points, and TEST_POINTS more from the same source."""
    random, y = np.random.default_rng(seed), np.arange(count + TEST_POINTS) % classes
    places = SHAPES[shape](y, random.random(len(y)), classes)
    X = np.c_[places.real, places.imag] + noise * random.standard_normal((len(y), 2))
    X, names = X.clip(-EDGE, EDGE), list(ascii_uppercase[:classes])
    return Dataset(
        shape, X[:count], y[:count], X[count:], y[count:], names, feature_names=["x", "y"]
    )


def true_curve(x: np.ndarray) -> np.ndarray:
    return np.sin(3.5 * x) + 0.3 * x


def noisy_curve(count: int, noise: float, seed: int = 0) -> Dataset:
    """`count` training points around `true_curve`, and TEST_POINTS more."""
    random = np.random.default_rng(seed)
    X = random.uniform(-REACH, REACH, (count + TEST_POINTS, 1))
    y = true_curve(X[:, 0]) + noise * random.standard_normal(len(X))
    return Dataset(
        "curve",
        X[:count],
        y[:count],
        X[count:],
        y[count:],
        [],
        feature_names=["x"],
        target_name="y",
    )
