"""Histograms of oriented gradients: which way the edges run, region by region."""

from typing import TYPE_CHECKING

import numpy as np

from knn_core.data.dataset import Dataset

if TYPE_CHECKING:
    from knn_core.features.kinds import Features, Transform


def fit(data: Dataset, features: "Features") -> "Transform":
    shape = data.image_shape or ()
    return lambda rows: hog(rows.reshape(-1, *shape)).reshape(len(rows), -1)


def hog(images: np.ndarray) -> np.ndarray:
    """Histograms of edge directions in about 5x5 cells, normalised in blocks and kept as bytes."""
    from skimage import feature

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
