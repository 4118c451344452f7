"""Write the digit again as a dataset's writers did: with their pen, in their frame."""

from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage
from skimage.morphology import skeletonize

WORKING_SIDE = 96
DRAFTS = 128
USUAL_SLANT = 0.02
USUAL_WIDTH = 0.64  # the spread of a digit's ink across, over its spread down
NARROW = (0.4, 0.55)  # below these it is surely, or perhaps, a 1, and is not widened


class Style(NamedTuple):
    side: int  # of the frame, in pixels
    digit: int  # the digit's longer side
    pen: float  # the stroke's width
    fills_height: bool  # stretched to the frame's height, or else centred on its mass
    broad: float  # how many times broader than the pen its 1s often are


STYLES = {"mnist": Style(28, 20, 2.4, False, 1), "optdigits": Style(32, 32, 4.8, True, 1.7)}


def centre_line(digit: np.ndarray) -> np.ndarray:
    """The path of the pen, one pixel wide."""
    zoom = WORKING_SIDE / max(digit.shape)
    if zoom < 1:  # thicken first, so that a fine line survives the shrinking
        digit = ndimage.maximum_filter(digit, int(1 / zoom) + 1)
    size = [max(1, round(side * zoom)) for side in digit.shape[::-1]]
    resized = Image.fromarray(digit.astype(np.float32)).resize(size, Image.Resampling.BICUBIC)
    grey = ndimage.gaussian_filter(np.pad(np.asarray(resized), 4), 0.8)
    ridge = ndimage.maximum_filter(grey, 11)  # a faint stretch is judged by its own darkest ink
    return skeletonize((grey > ridge / 2) & (grey > 0.25 * grey.max()))


def drafts(line: np.ndarray, style: Style) -> np.ndarray:
    """The line in the frame, DRAFTS times over, as hands vary: leaning, wider, narrower, bent."""
    y, x = _upright(line)
    breadths = np.resize([1, style.broad if x.std() < NARROW[0] * y.std() else 1], DRAFTS)
    slant, widen, turn, bend, taper, curve, right, down = _variations().T[:, :, None]
    x, y = (
        x * np.exp(0.36 * widen) * (1 + 0.3 * taper * y)
        - (USUAL_SLANT + 0.35 * slant) * y
        + 0.05 * curve * y**2,
        y + 0.07 * turn * x + 0.25 * bend * y**2,
    )
    height, width = (np.ptp(values, axis=1, keepdims=True) + 1e-3 for values in (y, x))
    room, longer = style.digit - style.pen, np.maximum(height, width)
    if style.fills_height:
        x = (x - x.min(axis=1, keepdims=True) - width / 2) * room / longer + (style.side - 1) / 2
        y = (y - y.min(axis=1, keepdims=True)) * room / height + (style.pen - 1) / 2
    else:
        x = (x - x.mean(axis=1, keepdims=True)) * room / longer + style.side / 2
        y = (y - y.mean(axis=1, keepdims=True)) * room / longer + style.side / 2 + down / 2
    return np.array([_inked(*path, style) for path in zip(y, x + right / 2, breadths, strict=True)])


def block_counts(bitmaps: np.ndarray) -> np.ndarray:
    """How optdigits was made: the ink in each 4x4 block of a 32x32 bitmap, from 0 to 16."""
    return bitmaps.reshape(-1, 8, 4, 8, 4).sum(axis=(2, 4))


def _upright(line: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Points along the line, one unit high, with no slant and closer to the usual width."""
    points = np.argwhere(line)
    points = points[np.unique(points // 2.5, axis=0, return_index=True)[1]]
    y, x = (points - points.mean(axis=0)).T / (np.ptp(points[:, 0]) + 1)
    x = x - np.clip(np.mean(x * y) / max(y.var(), 1e-3), -1, 1) * y
    width = x.std() / max(y.std(), 1e-3) + 0.01
    return y, x * (USUAL_WIDTH / width) ** np.interp(width, NARROW, (0, 0.7))


def _variations() -> np.ndarray:
    """Eight amounts from -1 to 1 per draft, spread evenly by steps of irrational length."""
    return 2 * ((0.5 + np.outer(np.arange(DRAFTS), np.sqrt([2, 3, 5, 7, 11, 13, 17, 19]))) % 1) - 1


def _inked(y: np.ndarray, x: np.ndarray, breadth: float, style: Style) -> np.ndarray:
    """From 0 to 1: full ink within half a pen of any point, with a soft edge."""
    grid = np.arange(style.side, dtype=np.float32)
    down, across = ((grid - values.astype(np.float32)[:, None]) ** 2 for values in (y, x))
    distance = np.sqrt((down[:, :, None] + across[:, None] / float(breadth) ** 2).min(axis=0))
    return np.clip((style.pen / 2 - distance) / 1.2 + 0.5, 0, 1)
