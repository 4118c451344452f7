"""Digits with their slant taken out."""

from typing import NamedTuple

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.data.paper import has_light_paper, ink_of
from knn_core.features.transform import Transform


class Moments(NamedTuple):
    """Where each image's ink lies, in pixels. Each field is a column, with a row per image."""

    y: np.ndarray  # its centre of mass
    x: np.ndarray
    y_variance: np.ndarray
    x_variance: np.ndarray
    slant: np.ndarray  # how far it moves right for each pixel down


def fit(data: Dataset) -> Transform:
    shape, light_paper = data.image_shape or (), has_light_paper(data)
    return lambda rows: deskew(ink_of(rows, shape, light_paper)).reshape(len(rows), -1)


def deskew(images: np.ndarray) -> np.ndarray:
    """Shear each digit upright, and move its centre of mass to the middle column."""
    _, height, width = images.shape
    ink = moments(images)
    middles = ink.x + ink.slant * (np.arange(height) - ink.y)
    places = middles[..., None] + np.arange(width) - (width - 1) / 2
    return np.rint(read_rows_at(images, places)).astype(np.uint8)


def moments(images: np.ndarray) -> Moments:
    _, height, width = images.shape
    y_powers, x_powers = (np.vander(np.arange(n), 3, increasing=True) for n in (height, width))
    sums = y_powers.T @ images.astype(np.float64) @ x_powers
    means = (sums / np.maximum(sums[:, :1, :1], 1e-9))[..., None]  # [:, i, j]: the mean of y^i x^j
    y, x = means[:, 1, 0], means[:, 0, 1]
    y_variance, x_variance = means[:, 2, 0] - y**2, means[:, 0, 2] - x**2
    slant = (means[:, 1, 1] - y * x) / np.maximum(y_variance, 1e-9)
    return Moments(y, x, y_variance, x_variance, slant)


def read_rows_at(images: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Each row of pixels at its own list of places, which may lie between pixels or outside."""
    count, height, width = images.shape
    # Laid end to end with blanks between, all rows are read at once.
    line = np.zeros((count, height, width + 3), np.float32)
    line[..., 1:-2] = images
    starts = np.arange(1, line.size, width + 3).reshape(count, height, 1)
    places = places.clip(-1, width)
    whole = np.floor(places)
    before = starts + whole.astype(np.intp)
    left, right = line.ravel()[before], line.ravel()[1:][before]
    return left + (places - whole) * (right - left)
