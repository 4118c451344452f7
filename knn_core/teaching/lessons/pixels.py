"""What pixel distance misses: three very different changes to an image, all equally far from it."""

from typing import NamedTuple

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.knn.distances import METRICS

LEAST_WIDTH = 16  # one pixel in so many is a shift too small to change what an image shows
MOST_SHARE = 0.9  # of the way to a blank image, so that something is left to see
HALVINGS = 40
RIVAL_VALUES = 2_000_000  # of the first training rows, among which another class is looked for


class Copies(NamedTuple):
    rows: dict[str, np.ndarray]  # the original first
    distances: dict[str, float]
    shift: float  # in pixels
    brightness: float  # the share that the darkened copy keeps
    blotted: float  # the share of the pixels under the blot


def suits(data: Dataset) -> bool:
    return bool(data.image_shape and data.image_shape[1] >= LEAST_WIDTH and not data.is_regression)


def equally_far(data: Dataset, row: int, metric: str) -> Copies:
    """Shift a test image. Then darken it, and blot it, until it is as far off in L1 or L2."""
    assert data.image_shape
    height, width = data.image_shape[:2]
    image = data.X_test[row].reshape(height, width, -1).astype(np.float64)

    def distance(copy: np.ndarray) -> float:
        return float(METRICS[metric].distance(image.ravel(), copy.ravel()))

    step = max(1, width // LEAST_WIDTH)
    moved = image[:, np.maximum(np.arange(width) - step, 0)]
    ink = max(0, data.pixel_max, key=lambda value: distance(np.full_like(image, value)))
    down, across = np.indices((height, width))
    from_middle = np.hypot(down - 0.4 * height, across - 0.5 * width)
    turn = np.argsort(np.argsort(from_middle, axis=None)).reshape(height, width, 1)

    # Each change takes an amount from 0 to 1, and moves further from the image as that grows.
    changes = {
        "Shifted": lambda amount: image + amount * (moved - image),
        "Darkened": lambda amount: image * (1 - amount),
        "Blotted": lambda amount: image + np.clip(amount * turn.size - turn, 0, 1) * (ink - image),
    }
    target = min(distance(moved), MOST_SHARE * distance(0 * image))
    rows, amounts = {"Original": image}, []
    for name, change in changes.items():
        low, high = 0.0, 1.0
        for _ in range(HALVINGS):
            middle = (low + high) / 2
            low, high = (middle, high) if distance(change(middle)) < target else (low, middle)
        rows[name] = change(high)
        amounts.append(high)
    return Copies(
        {name: copy.ravel() for name, copy in rows.items()},
        {name: distance(copy) for name, copy in rows.items()},
        shift=step * amounts[0],
        brightness=1 - amounts[1],
        blotted=amounts[2],
    )


def nearest_of_another_class(data: Dataset, row: int, metric: str) -> tuple[int, float] | None:
    """That training row's number and its distance, if there is one."""
    labels = data.y_train[: max(1, RIVAL_VALUES // data.X_train.shape[1])]
    others = np.flatnonzero(labels != data.y_test[row])
    if not len(others):
        return None
    dists = METRICS[metric].distance(data.X_test[row].astype(np.float64), data.X_train[others])
    return int(others[dists.argmin()]), float(dists.min())
