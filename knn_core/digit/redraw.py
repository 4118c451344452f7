"""Write the digit again as a dataset's writers did: with their pen, in their frame."""

import numpy as np
from PIL import Image
from scipy import ndimage

WORKING_SIDE = 80  # the digit's longer side while its pen is changed
PENS = {"mnist": 8.5, "optdigits": 11}  # their usual stroke widths at that size
FAINTEST = 0.2  # of the darkest ink; anything fainter is the blur beside a stroke


def with_pen(digit: np.ndarray, pen: float) -> np.ndarray:
    """The digit as a cropped bitmap, with its strokes thickened or thinned to the pen's width."""
    zoom = WORKING_SIDE / max(digit.shape)
    size = max(1, round(zoom * digit.shape[1])), max(1, round(zoom * digit.shape[0]))
    grey = np.pad(resized(digit, size, Image.Resampling.BICUBIC), int(pen))
    darkest_near = ndimage.maximum_filter(grey, int(pen) | 1)  # judges a faint stretch by itself
    ink = (grey > darkest_near / 2) & (grey > FAINTEST * grey.max())
    width = stroke_width(ink)
    if width < pen:
        return cropped(ndimage.distance_transform_edt(~ink) <= (pen - width) / 2 + 0.1)
    depth = ndimage.distance_transform_edt(ink)
    spare = ndimage.maximum_filter(depth, int(width) | 1) - pen / 2  # a thin stretch has none
    return cropped(depth > np.clip(spare, 0, (width - pen) / 2))


def as_mnist(digit: np.ndarray) -> np.ndarray:
    """The digit with MNIST's pen and in its frame, from 0 to 1."""
    return centred(with_pen(digit, PENS["mnist"]), (28, 28), 20)


def stroke_width(ink: np.ndarray) -> float:
    """A stroke's area is its length times its width, and its outline is twice its length."""
    steps = np.count_nonzero(np.diff(ink, axis=0)) + np.count_nonzero(np.diff(ink, axis=1))
    outline = steps * np.pi / 4  # a staircase is longer than the curve that it follows
    return float(2 * np.count_nonzero(ink) / outline)


def centred(bitmap: np.ndarray, shape: tuple[int, int], extent: float) -> np.ndarray:
    """As in MNIST: the longer side `extent` pixels long, and the centre of mass in the middle."""
    zoom = max(bitmap.shape) / extent
    centre = np.argwhere(bitmap).mean(axis=0) + 0.5 - zoom / 2  # it falls on pixel 14, not 13.5
    margin = int(zoom * max(shape)) // 2 + int(zoom) + 2
    top, left = centre + margin - zoom * np.array(shape) / 2
    box = left, top, left + zoom * shape[1], top + zoom * shape[0]
    page = Image.fromarray(np.pad(bitmap, margin).astype(np.float32))
    return np.asarray(page.resize(shape[::-1], Image.Resampling.BOX, box))


def full_height(bitmap: np.ndarray) -> np.ndarray:
    """As in optdigits: a 32x32 bitmap that the digit fills from top to bottom."""
    width = int(np.clip(round(32 * bitmap.shape[1] / bitmap.shape[0]), 1, 32))
    left = (32 - width) // 2
    return np.pad(resized(bitmap, (width, 32)) > 0.5, [(0, 0), (left, 32 - width - left)])


def block_counts(bitmap: np.ndarray) -> np.ndarray:
    """How optdigits was made: the ink in each 4x4 block of a 32x32 bitmap, from 0 to 16."""
    return bitmap.reshape(8, 4, 8, 4).sum(axis=(1, 3))


def cropped(ink: np.ndarray) -> np.ndarray:
    rows, columns = np.flatnonzero(ink.any(axis=1)), np.flatnonzero(ink.any(axis=0))
    return ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]


def resized(
    values: np.ndarray, size: tuple[int, int], how: Image.Resampling = Image.Resampling.BILINEAR
) -> np.ndarray:
    """`size` is (width, height)."""
    return np.asarray(Image.fromarray(values.astype(np.float32)).resize(size, how))
