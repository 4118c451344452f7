"""Gradient histograms of whole batches of images, for HOG and for stroke directions."""

from collections.abc import Callable

import numpy as np

BATCH_PIXELS = 64_000  # at a time, so that the planes of all directions stay in the cache


def in_batches(compute: Callable[[np.ndarray], np.ndarray], images: np.ndarray) -> np.ndarray:
    step = BATCH_PIXELS // (images.shape[1] * images.shape[2]) + 1
    return np.concatenate([compute(images[i : i + step]) for i in range(0, len(images), step)])


def histograms(
    down: np.ndarray,
    across: np.ndarray,
    cells: tuple[np.ndarray, np.ndarray],
    directions: int,
    *,
    signed: bool,
    shared: bool,
) -> np.ndarray:
    """How much gradient each cell has in each direction, as (image, row, column, direction).

    Parameters
    ----------
    down, across : the gradient's two parts, as (image, y, x).
    cells : the weight of each y in each row of cells, and of each x in each column.
    directions : how many to tell apart.
    signed : whether dark-to-light differs from light-to-dark, so that they span a full turn.
    shared : whether a pixel shares its gradient between the nearest two, or falls into one bin.
    """
    count, height, width = down.shape
    strength = np.sqrt(down * down + across * across).ravel()
    # Counted from the opposite direction, the angle is never negative.
    place = np.arctan2(down, across).ravel() + np.float32(np.pi)
    place /= np.float32(2 * np.pi if signed else np.pi)
    place -= np.floor(place)
    place *= directions
    lower = np.floor(place)

    planes = np.zeros(strength.size * directions, np.float32)
    first = np.arange(0, planes.size, directions, dtype=np.int32)
    direction = lower.astype(np.int32)
    if shared:
        passed_on = strength * (place - lower)
        strength -= passed_on
        following = (direction + 1) * (direction < directions - 1)
        planes[(first + following).astype(np.intp)] = passed_on
    planes[(first + direction).astype(np.intp)] = strength

    rows, columns = cells
    bands = rows @ planes.reshape(count, height, width * directions)
    return columns @ bands.reshape(count, len(rows), width, directions)


def unit_length(vectors: np.ndarray) -> np.ndarray:
    """Each vector along the last axis at length 1. A blank one stays blank."""
    return vectors / np.sqrt(np.vecdot(vectors, vectors)[..., None] + np.float32(1e-10))
