"""Features that use the layout of an image. Each takes a stack of images."""

import numpy as np
from skimage import feature


def hog(images: np.ndarray) -> np.ndarray:
    """Histograms of edge directions in about 5x5 cells, normalised in blocks and kept as bytes."""
    side = min(images.shape[1:3])
    cell = max(2, side // 5)
    histograms = [
        feature.hog(
            image.astype(np.float32),
            orientations=9,
            pixels_per_cell=(cell, cell),
            cells_per_block=(4, 4),
            channel_axis=-1 if image.ndim == 3 else None,
        )
        for image in images
    ]
    return np.rint(255 * np.array(histograms)).astype(np.uint8)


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
