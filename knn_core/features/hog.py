"""Histograms of oriented gradients: which way the edges run, region by region."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from knn_core.data.dataset import Dataset
from knn_core.features.gradients import histograms, in_batches, unit_length
from knn_core.features.transform import Transform

CELLS = 5  # along the image's shorter side, roughly
BLOCK = 4  # cells along each side of the blocks in which contrast is evened out
DIRECTIONS = 9
STRONGEST = 0.2  # Dalal and Triggs' cap, so that one hard edge does not drown the rest


def fit(data: Dataset) -> Transform:
    shape = data.image_shape or ()
    return lambda rows: in_batches(hog, rows.reshape(-1, *shape))


def hog(images: np.ndarray) -> np.ndarray:
    """Histograms of edge directions in cells, normalised in blocks and kept as bytes."""
    height, width = images.shape[1:3]
    side = max(2, min(height, width) // CELLS)
    cells = _cells(height, side), _cells(width, side)
    counts = histograms(*_gradients(images), cells, DIRECTIONS, signed=False, shared=False)
    blocks = np.moveaxis(sliding_window_view(counts, (BLOCK, BLOCK), axis=(1, 2)), 3, -1)
    blocks = unit_length(blocks.reshape(len(images), -1, BLOCK * BLOCK * DIRECTIONS))
    blocks = unit_length(np.minimum(blocks, STRONGEST))
    return np.rint(255 * blocks).astype(np.uint8).reshape(len(images), -1)


def _cells(pixels: int, side: int) -> np.ndarray:
    """For each cell, 1 at its own pixels. Those left over at the end belong to none."""
    return (np.arange(pixels) // side == np.arange(pixels // side)[:, None]).astype(np.float32)


def _gradients(images: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Down and across. In colour, each pixel takes those of the channel that changes most."""
    if images.ndim == 3:
        return _differences(images)
    down, across = _differences(images[..., 0])
    for channel in range(1, images.shape[3]):
        other_down, other_across = _differences(images[..., channel])
        stronger = other_down**2 + other_across**2 > down**2 + across**2
        down += stronger * (other_down - down)  # several times as fast as np.where
        across += stronger * (other_across - across)
    return down, across


def _differences(images: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The next pixel minus the one before, and 0 at the rim."""
    width, pixels = images.shape[2], images.astype(np.float32).ravel()
    down, across = np.empty((2, *images.shape), np.float32)
    # With all rows laid end to end, each difference is one long subtraction.
    np.subtract(pixels[2 * width :], pixels[: -2 * width], out=down.ravel()[width:-width])
    np.subtract(pixels[2:], pixels[:-2], out=across.ravel()[1:-1])
    down[:, [0, -1]] = across[:, :, [0, -1]] = 0
    return down, across
