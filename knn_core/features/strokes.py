"""Stroke directions: which way a digit's outline runs, region by region, once it stands upright.

The settings were chosen by leave-one-out error on MNIST's training rows.
"""

from functools import cache

import numpy as np
from PIL import Image

from knn_core.data.dataset import Dataset
from knn_core.data.paper import has_light_paper, ink_of
from knn_core.features.deskew import moments, read_rows_at
from knn_core.features.gradients import histograms, in_batches, unit_length
from knn_core.features.transform import Transform

SIDE = 28  # of the frame in which every digit is measured
SPREADS = 4.3  # the frame's height, in standard deviations of the ink
STRAIGHTEN = 0.8  # of the slant is taken out; the rest helps to tell a 7 from a 1
WIDEST = 0.9  # the ink's spread across, over its spread down, for a round digit
GRID = 7
MARGIN = 1.5  # pixels between the grid and the frame, where there is little ink
DIRECTIONS = 12
LENGTH = 900  # of every row of features, so that its values fill a byte


def fit(data: Dataset) -> Transform:
    shape, light_paper = data.image_shape or (), has_light_paper(data)
    return lambda rows: in_batches(directions, upright(ink_of(rows, shape, light_paper)))


def upright(images: np.ndarray) -> np.ndarray:
    """Each digit centred, straightened and scaled to the frame. A narrow one is partly widened."""
    if images.shape[1:] != (SIDE, SIDE):
        images = _resized(images)
    ink = moments(images)
    shear = STRAIGHTEN * ink.slant
    x_variance = ink.x_variance - (2 * ink.slant - shear) * shear * ink.y_variance  # once sheared
    # A pixel has a variance of its own, so even a dot has a size.
    height, width = np.sqrt(ink.y_variance + 1 / 12), np.sqrt(x_variance + 1 / 12)
    aspect = WIDEST * np.sqrt(np.sin(np.minimum(width / height, 1) * np.pi / 2))

    steps = (np.arange(SIDE) - (SIDE - 1) / 2) * SPREADS / SIDE
    ys, middles = ink.y + height * steps, ink.x + shear * height * steps
    ys, middles, xs = np.array([ys, middles, width / aspect * steps], np.float32)
    row_weights = np.maximum(0, 1 - np.abs(ys[..., None] - np.arange(SIDE, dtype=np.float32)))
    return read_rows_at(row_weights @ images, middles[..., None] + xs[:, None])


def directions(images: np.ndarray) -> np.ndarray:
    """Each image's gradient by cell and direction, as a row of bytes."""
    before, same, after = (np.eye(SIDE, k=k, dtype=np.float32) for k in (-1, 0, 1))
    difference, smooth = after - before, before + 2 * same + after  # Sobel's filter
    down, across = difference @ images @ smooth, smooth @ images @ difference.T.copy()
    counts = histograms(down, across, (_cells(), _cells()), DIRECTIONS, signed=True, shared=True)
    # After the cube root, that a stroke is there counts for more than how long or dark it is.
    rows = unit_length(np.cbrt(counts.reshape(len(images), -1)))
    return np.rint(np.minimum(LENGTH * rows, 255)).astype(np.uint8)


def segments(row: np.ndarray) -> np.ndarray:
    """One row of features as lines to draw, each (x1, y1, x2, y2) in a square of side 1.

    Each crosses its cell's middle and runs along the outline, which is square to the gradient.
    """
    amounts = (row.reshape(GRID, GRID, 2, DIRECTIONS // 2) / max(1, row.max())) ** 3
    amounts = amounts.sum(axis=2)  # a stroke's two sides have opposite gradients
    y, x, direction = np.indices(amounts.shape)
    angle, reach = 2 * np.pi * direction / DIRECTIONS, amounts / max(amounts.max(), 1e-9) * 0.6
    across, down = reach * np.sin(angle), -reach * np.cos(angle)
    lines = np.stack([x - across, y - down, x + across, y + down], axis=-1)[reach > 0.08]
    return (MARGIN + (lines + 0.5) * (SIDE - 2 * MARGIN) / GRID) / SIDE


@cache
def _cells() -> np.ndarray:
    """Each pixel's weight in each cell. The bells overlap, so a small shift changes little."""
    middles = MARGIN + (np.arange(GRID) + 0.5) * (SIDE - 2 * MARGIN) / GRID - 0.5
    away = (np.arange(SIDE) - middles[:, None]) / (SIDE / GRID / 2)
    return np.exp(-(away**2) / 2).astype(np.float32)


def _resized(images: np.ndarray) -> np.ndarray:
    """Scaled smoothly to fit the frame, with a blank margin."""
    longer = max(images.shape[1:])
    down, across = _resizing(longer)[:, : images.shape[1]], _resizing(longer)[:, : images.shape[2]]
    return np.maximum(down @ images @ across.T.copy(), 0)


@cache
def _resizing(side: int) -> np.ndarray:
    """Resizing is linear, so what it makes of the identity matrix is its matrix."""
    identity = Image.fromarray(np.eye(side + 2, dtype=np.float32))
    return np.asarray(identity.resize((side + 2, SIDE), Image.Resampling.BICUBIC))[:, 1:-1]
