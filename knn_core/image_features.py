"""Features that use the layout of an image. Each takes a stack of images."""

import numpy as np
from scipy import ndimage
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
    upright = np.empty(images.shape, np.uint8)
    for image, result in zip(images, upright, strict=True):
        ink = image / max(1, image.sum())
        mean_y, mean_x = ink.sum(axis=1) @ y, ink.sum(axis=0) @ x
        slant = (y - mean_y) @ ink @ (x - mean_x) / max(1e-9, ink.sum(axis=1) @ (y - mean_y) ** 2)
        shift = (0, mean_x - (width - 1) / 2 - slant * mean_y)
        shear = np.array([[1, 0], [slant, 1]])
        ndimage.affine_transform(image, shear, shift, output=result, order=1, mode="grid-constant")
    return upright
