"""Made-up data in one or two dimensions, where kNN can be seen whole."""

from collections.abc import Callable
from string import ascii_uppercase

import numpy as np

from knn_core.data.dataset import Dataset

REACH = 1.5  # the plane runs from -REACH to REACH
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
    """`count` training points, and 500 test points from the same source."""
    random, y = np.random.default_rng(seed), np.arange(count + 500) % classes
    places = SHAPES[shape](y, random.random(len(y)), classes)
    X = np.c_[places.real, places.imag] + noise * random.standard_normal((len(y), 2))
    X, names = X.clip(-0.98 * REACH, 0.98 * REACH), list(ascii_uppercase[:classes])
    return Dataset(
        shape, X[:count], y[:count], X[count:], y[count:], names, feature_names=["x", "y"]
    )


def grid(side: int) -> np.ndarray:
    """The centres of side x side cells that cover the plane, row by row from the top left."""
    steps = ((np.arange(side) + 0.5) / side * 2 - 1) * REACH
    return np.stack(np.meshgrid(steps, steps[::-1]), axis=-1).reshape(-1, 2)


def ball(centre: np.ndarray, radius: float, metric: str) -> np.ndarray:
    """The outline of all within `radius`: a circle, a diamond or, for cosine, a wedge."""
    if metric == "cosine":
        opening = np.arccos(np.clip(1 - radius, -1, 1))
        angles = np.arctan2(centre[1], centre[0]) + np.linspace(-opening, opening, 60)
        return np.vstack([[0, 0], 2 * REACH * np.c_[np.cos(angles), np.sin(angles)], [0, 0]])
    angles = np.linspace(0, 2 * np.pi, 121)
    directions = np.c_[np.cos(angles), np.sin(angles)]
    lengths = np.linalg.norm(directions, 1 if metric == "l1" else 2, axis=1, keepdims=True)
    return centre + radius * directions / lengths


def true_curve(x: np.ndarray) -> np.ndarray:
    return np.sin(3.5 * x) + 0.3 * x


def noisy_curve(count: int, noise: float, seed: int = 0) -> Dataset:
    random = np.random.default_rng(seed)
    X = random.uniform(-REACH, REACH, (count + 500, 1))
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
