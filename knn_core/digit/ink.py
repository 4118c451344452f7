"""Tell ink from paper, whatever their colours and the light."""

from typing import Literal

import numpy as np
from PIL import Image, ImageFilter
from scipy import ndimage

from knn_core.digit.rules import without_rules
from knn_core.errors import InputError

NO_INK = "No ink found. Write one digit, larger or darker, and try again."
FAINTEST = 0.05  # ink differs from its paper by at least this share


def find_ink(picture: Image.Image) -> np.ndarray:
    """How much ink each pixel has, from 0 to about 1, with shadows and ruled lines taken out."""
    grey = _dark_on_light(picture)
    grain = _grain(grey)
    grey = ndimage.gaussian_filter(
        grey, np.clip(60 * grain, 0.3, 1.5) * min(1, max(grey.shape) / 150)
    )
    ink = _depth(grey, is_photo=grain > 0)
    low, level = np.percentile(ink[::2, ::2], [10, 40])  # paper, even under a bold digit
    noise = min(level - low, 2 * grain + 0.01)
    faintest = max(FAINTEST, 9 * noise)
    ink = np.maximum(ink - level, 0)
    ink = without_rules(ink, max(faintest / 2, ink.max() / 10))
    if ink.max() < faintest:
        raise InputError(NO_INK)
    return np.where(ink > faintest / 2, ink / ink.max(), 0)


def _dark_on_light(picture: Image.Image) -> np.ndarray:
    """The colour channel, or its negative, in which the ink stands out darkest."""
    small = picture.reduce(max(picture.size) // 220 + 1)
    pixels = _channels(small)
    paper = _paper(pixels)
    # Ink differs from its surroundings and from the paper, has edges, and tends to the middle.
    around = small.resize((32, 32), Image.Resampling.BOX).filter(ImageFilter.MedianFilter(13))
    low, high = (
        _channels(around.filter(extreme(3)).resize(small.size))
        for extreme in (ImageFilter.MinFilter, ImageFilter.MaxFilter)
    )
    darker, lighter = np.minimum(low, paper) - pixels, pixels - np.maximum(high, paper)
    if max(small.size) >= 100 and _grain(pixels[..., 3]) > 0:  # in a photo, ink is also narrow
        darker = np.minimum(darker, ndimage.black_tophat(pixels, (15, 15, 1)) + darker / 8)
        lighter = np.minimum(lighter, ndimage.white_tophat(pixels, (15, 15, 1))) / 2
        lighter -= 255 * FAINTEST  # or the corners of a sheet on a table would count as chalk
    edges = ndimage.morphological_gradient(pixels.sum(axis=2), 3)
    weight = edges**2 * np.outer(*(np.hanning(side + 2)[1:-1] + 0.02 for side in edges.shape))
    evidence = np.array([np.tensordot(weight, side.clip(0) ** 2) for side in (darker, lighter)])
    evidence[:, 3] *= 2  # grey has less noise than one colour
    negative, channel = np.unravel_index(evidence.argmax(), evidence.shape)
    chosen = picture.convert("L") if channel == 3 else picture.getchannel(int(channel))
    grey = np.asarray(chosen, np.float32) / 255
    return 1 - grey if negative else grey


def _channels(image: Image.Image) -> np.ndarray:
    return np.dstack([np.asarray(image), np.asarray(image.convert("L"))]).astype(np.float32)


def _paper(pixels: np.ndarray) -> np.ndarray:
    """The colour at the edges, if the middle has it too. If not, that is a table or a border."""
    height, width = pixels.shape[:2]
    middle = pixels[height // 6 : height - height // 6 : 2, width // 6 : width - width // 6 : 2]
    edge, corners = np.median(rim(pixels), axis=0), pixels[[0, 0, -1, -1], [0, -1, 0, -1]]
    touched = np.mean(np.abs(rim(pixels) - corners[0]).max(axis=1) > 100) > 0.05
    if touched and np.ptp(corners, axis=0).max() < 10:
        return corners[0]  # a digit that is cropped so tightly that it lines the edges
    shared = np.mean(np.abs(middle - edge).max(axis=2) < 25) > 0.25
    return edge if shared else np.median(middle, axis=(0, 1))


def rim(pixels: np.ndarray) -> np.ndarray:
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def _grain(grey: np.ndarray) -> float:
    return float(np.median(np.abs(np.diff(grey[::4], prepend=grey[::4, :1]))))


def _depth(grey: np.ndarray, is_photo: bool) -> np.ndarray:
    """How much darker than the paper each pixel is. Closing over the strokes gives the paper.

    A narrow window follows shadows closely, but only a wide one closes over a broad pen.
    """
    side = max(grey.shape)
    narrow = _closed(grey, int(0.08 * side) | 1, "edge" if is_photo else "reflect")
    wide = ndimage.grey_closing(grey, side // 2 | 1)
    fine, coarse = ((paper - grey) / np.maximum(paper, 0.4) for paper in (narrow, wide))
    if side < 150 or not fine.any():
        return coarse
    if is_photo and _is_scenery(coarse):
        return fine
    marks = fine > fine.max() / 2
    # Beside a fine stroke there is paper. Beside the corner of a broad one there is more ink.
    beside = ndimage.minimum_filter(narrow, 7)[marks] - grey[marks]
    closed = np.mean(beside > 0.6 * (narrow - grey)[marks]) > 0.95
    deep = np.mean(fine[marks] > 0.5 * coarse[marks]) > 0.5
    cluttered = np.count_nonzero(coarse > fine.max() / 4) > 1.5 * np.count_nonzero(
        fine > fine.max() / 4
    )
    return fine if closed and deep and cluttered else coarse


def _closed(grey: np.ndarray, window: int, beyond: Literal["edge", "reflect"]) -> np.ndarray:
    padded = np.pad(grey, window, beyond)
    return ndimage.grey_closing(padded, window)[window:-window, window:-window]


def _is_scenery(depth: np.ndarray) -> bool:
    """Whether the darkest part is a shadow or a table: it runs off the picture, or is too broad."""
    dark = depth[::2, ::2] > depth.max() / 2
    runs_off = rim(dark).mean() > (0 if depth.max() < 0.75 else 0.25)
    return bool(runs_off or ndimage.minimum_filter(dark, max(dark.shape) // 5).any())
