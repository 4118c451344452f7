"""How a dataset's images look: whether they are writing on plain paper, and in which shades."""

from typing import NamedTuple

import numpy as np

from knn_core.data.dataset import Dataset

SAMPLE = 200  # images are enough to tell
PAPER_SHARE = 0.55  # of the pixels, at least; even optdigits' bold digits leave more blank
PLAIN_RIM = 0.75  # of the rim has the background's shade, even if some images reach it


class Look(NamedTuple):
    """What a new picture must be made to resemble. It comes from pixels alone, never labels."""

    shape: tuple[int, ...]
    pixel_max: int
    digit_style: str | None
    has_paper: bool  # a plain background, which a query must share
    has_light_paper: bool
    paper: np.ndarray  # its value in each channel
    ink: np.ndarray
    extent: float  # the usual longer side of what is written, in pixels


def look_of(data: Dataset) -> Look:
    shape, light_paper = data.image_shape or (), has_light_paper(data)
    rows = _sample(data.X_train)
    ink = ink_of(rows, shape, light_paper)
    pixels, each = rows.reshape(len(rows), shape[0] * shape[1], -1), np.arange(len(rows))
    marked = ink > ink.max(axis=(1, 2), keepdims=True) / 10
    is_plain = np.mean(rim(ink) < data.pixel_max / 10) > PLAIN_RIM
    return Look(
        shape,
        data.pixel_max,
        data.digit_style,
        has_paper=bool(data.digit_style) or (len(shape) == 2 and bool(is_plain)),
        has_light_paper=light_paper,
        paper=np.median(pixels[ink.reshape(len(rows), -1) == 0], axis=0),
        ink=np.median(pixels[each, ink.reshape(len(rows), -1).argmax(axis=1)], axis=0),
        extent=max(1, np.median(np.maximum(marked.any(1).sum(1), marked.any(2).sum(1)))),
    )


def rim(images: np.ndarray) -> np.ndarray:
    """The outermost pixels of an image, or of each image in a stack."""
    sides = images[..., 0, :], images[..., -1, :], images[..., 0], images[..., -1]
    return np.concatenate(sides, axis=-1)


def grey_images(rows: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    images = rows.reshape(-1, *shape).astype(np.float32)
    return images.mean(axis=3) if len(shape) == 3 else images


def has_light_paper(data: Dataset) -> bool:
    """Whether the training images are dark on light, unlike MNIST's."""
    images = grey_images(_sample(data.X_train, SAMPLE // 4), data.image_shape or ())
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
    """Whether most of each image has the shade of its rim."""
    images = grey_images(_sample(X), shape)
    marks = np.abs(images - np.median(rim(images), axis=1)[:, None, None])
    return bool(np.mean(marks <= marks.max(axis=(1, 2), keepdims=True) / 4) > PAPER_SHARE)


def _sample(X: np.ndarray, count: int = SAMPLE) -> np.ndarray:
    return X[:: len(X) // count + 1]
