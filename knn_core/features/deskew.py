"""Digits with their slant taken out."""

from typing import TYPE_CHECKING

import numpy as np

from knn_core.data.dataset import Dataset

if TYPE_CHECKING:
    from knn_core.features.kinds import Features, Transform


def fit(data: Dataset, features: "Features") -> "Transform":
    shape = data.image_shape or ()
    return lambda rows: deskew(rows.reshape(-1, *shape)).reshape(len(rows), -1)


def deskew(images: np.ndarray) -> np.ndarray:
    """Shear each digit upright, and move its centre of mass to the middle column."""
    _, height, width = images.shape
    y, x = np.arange(height), np.arange(width)
    ink = images / np.maximum(1, images.sum(axis=(1, 2), keepdims=True))
    per_row, x_per_row = ink.sum(axis=2), ink @ x
    down = y - per_row @ y[:, None]  # from the centre of mass
    slant = np.vecdot(down, x_per_row) / np.maximum(1e-9, np.vecdot(down**2, per_row))
    shift = slant[:, None] * down + x_per_row.sum(axis=1, keepdims=True) - (width - 1) / 2
    # Each row of pixels slides sideways. Laid end to end with blanks between, all slide at once.
    line = np.pad(images, [(0, 0), (0, 0), (1, 1)]).ravel()
    starts = np.arange(1, len(line), width + 2).reshape(-1, height, 1)
    places = starts + (x + shift[..., None]).clip(-1, width)
    return np.rint(np.interp(places, np.arange(len(line)), line)).astype(np.uint8)
