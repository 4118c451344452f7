"""Tell ink from paper: ink is what is much darker, or much lighter, than its surroundings.

Wiping out everything narrower than a window leaves the bare paper, with its shadows and the desk
around it. What was wiped out is the ink. Any pen fits that window in a small enough copy of the
picture, so each size, dark and light, gives one guess at the ink. `marks.py` judges the guesses.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops
from scipy import ndimage

from knn_core.data.paper import rim
from knn_core.digit import windows
from knn_core.digit.redraw import resized

WINDOW = 21  # pixels; two strokes that cross must fit in it
FINEST_PEN, BOLDEST_PEN = 3, 13  # pixels; other pens show better in a larger or a smaller copy
SHRINK = 2.5  # from one copy to the next
SMALLEST_COPY = 48  # pixels; the window then holds the boldest pen of the closest crop
FAINTEST = 0.035  # ink differs from its paper by at least this share
ABOVE_GRAIN = 2.5  # and by this many times the paper's own unevenness
GRAIN_STEP = 8  # pixels between the places where that is measured
DIMMEST_PAPER = 0.3  # darker paper counts as this bright, or noise would pass for ink
PAPER_END = 0.15  # so abrupt a change of the bare paper's brightness is the sheet's edge
BLUR = 5  # pixels, within which a stroke ends; or 3 of an enlarged picture's own
GREY_ODDS = 2  # grey has the least noise, so a colour must show edges this many times as strong
BROADEST = 0.2  # of a drawing; a broader patch is a sheet and not a stroke


class Ink(NamedTuple):
    """One guess at the ink, in a copy of the picture."""

    amount: np.ndarray  # how much darker than its paper each pixel is, as a share; 0 on paper
    colours: np.ndarray  # the copy itself
    paper_ends: np.ndarray  # True along the edges of the sheet
    shade: np.ndarray | None = None  # the brightness, with the ink dark. A drawing needs none.
    edges: np.ndarray | None = None  # how much the brightness changes abruptly at each pixel
    is_shrunk: bool = False

    def suits(self, pen: float) -> bool:
        """Whether this is a copy in which to look for a pen of that width."""
        is_too_bold = pen > BOLDEST_PEN and max(self.amount.shape) > SMALLEST_COPY
        return not is_too_bold and not (self.is_shrunk and pen < FINEST_PEN)


def drawn_ink(picture: Image.Image) -> Ink | None:
    """In a drawing, the ink is whatever differs from the flat background. None for a photo."""
    background = Image.new("RGB", picture.size, picture.getpixel((0, 0)))
    red, green, blue = map(np.asarray, ImageChops.difference(picture, background).split())
    ink = np.maximum(np.maximum(red, green), blue)
    if rim(ink).any() or windows.smallest(ink, int(BROADEST * max(picture.size))).any():
        return None
    amount = ink * np.float32(1 / 255)
    return Ink(amount * (amount > FAINTEST), np.asarray(picture), np.zeros(ink.shape, bool))


def guesses(picture: Image.Image, is_dark: bool) -> Iterator[Ink]:
    """The dark or the light ink in ever smaller copies, the first of which may be enlarged."""
    side = largest = max(*picture.size, 2 * SMALLEST_COPY)
    band = _copy(_clearest_band(picture), side)
    blur = max(BLUR, round(3 * side / max(picture.size)))
    edges = windows.contrast(np.asarray(band), blur)
    while True:
        shade = np.asarray(_copy(band, side)) * np.float32(1 / 255)
        shade = ndimage.gaussian_filter(shade if is_dark else 1 - shade, 0.6, truncate=2)
        amount, paper_ends = _wiped(shade)
        sharpest = windows.largest(edges, round(largest / side))
        sharpest = resized(sharpest, shade.shape[::-1], Image.Resampling.NEAREST) / 255
        colours = np.asarray(picture.resize(shade.shape[::-1], Image.Resampling.HAMMING))
        yield Ink(amount, colours, paper_ends, shade, sharpest, is_shrunk=side < largest)
        if side == SMALLEST_COPY:
            return
        side = max(SMALLEST_COPY, round(side / SHRINK))


def _wiped(shade: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ink, and where the bare paper ends."""
    paper = windows.smallest(windows.largest(shade, WINDOW), WINDOW)
    brightness = np.maximum(paper, DIMMEST_PAPER)
    depth = (paper - shade) / brightness
    grain = np.zeros((1, 1))
    if min(shade.shape) > SMALLEST_COPY:  # then most of any neighbourhood is grain, and not ink
        samples = depth[GRAIN_STEP // 2 :: GRAIN_STEP, GRAIN_STEP // 2 :: GRAIN_STEP]
        grain = windows.largest(ndimage.percentile_filter(samples, 40, size=7), 3)
    grain = resized(grain, shade.shape[::-1])
    amount = depth - grain
    amount *= amount > np.maximum(FAINTEST, ABOVE_GRAIN * grain)
    return amount, windows.contrast(paper, 2 * BLUR) > PAPER_END * brightness


def _clearest_band(picture: Image.Image) -> Image.Image:
    """Grey, unless one colour shows the writing far better, as blue shows yellow ink."""
    bands = [picture.convert("L"), *picture.split()]
    edges = [windows.contrast(np.asarray(band.reduce(2))).astype(np.float32) for band in bands]
    strengths = [np.mean(np.square(one * one)) ** 0.25 for one in edges]  # the strongest count most
    strengths[0] *= GREY_ODDS
    return bands[int(np.argmax(strengths))]


def _copy(picture: Image.Image, side: int) -> Image.Image:
    width, height = (max(1, round(one * side / max(picture.size))) for one in picture.size)
    return picture.resize((width, height), Image.Resampling.HAMMING)
