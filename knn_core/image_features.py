"""Features that use the layout of an image. Each takes a stack of images."""

import numpy as np
from scipy import ndimage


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
