"""Whether a dataset's images are writing on plain paper, and whether that paper is light."""

import numpy as np

from knn_core.data.dataset import Dataset

SAMPLE = 200  # images are enough to tell
PAPER_SHARE = 0.55  # of the pixels; MNIST's digits leave 0.85 blank and Fashion-MNIST's clothes 0.6


def rim(images: np.ndarray) -> np.ndarray:
    """The outermost pixels of an image, or of each image in a stack."""
    sides = images[..., 0, :], images[..., -1, :], images[..., 0], images[..., -1]
    return np.concatenate(sides, axis=-1)


def grey_images(rows: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    images = rows.reshape(-1, *shape).astype(np.float32)
    return images.mean(axis=3) if len(shape) == 3 else images


def has_light_paper(data: Dataset) -> bool:
    """Whether the training images are dark on light, unlike MNIST's."""
    images = _sample(data.X_train, data.image_shape or ())
    return bool(np.median(rim(images), axis=1).mean() > images.mean())


def ink_of(rows: np.ndarray, shape: tuple[int, ...], light_paper: bool) -> np.ndarray:
    """The rows as images in which paper is 0 and ink is more."""
    images = grey_images(rows, shape)
    if light_paper:
        np.negative(images, out=images)
    edge = np.sort(rim(images))
    images -= edge[:, edge.shape[1] // 3, None, None]  # paper, even if a bold digit lines the rim
    return np.maximum(images, 0, out=images)


def is_writing(X: np.ndarray, shape: tuple[int, ...]) -> bool:
    """Whether most of each image has the shade of its rim, and the rest is strokes, not areas."""
    images = _sample(X, shape)
    marks = np.abs(images - np.median(rim(images), axis=1)[:, None, None])
    return bool(np.mean(marks <= marks.max(axis=(1, 2), keepdims=True) / 4) > PAPER_SHARE)


def _sample(X: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    return grey_images(X[:: len(X) // SAMPLE + 1], shape)
