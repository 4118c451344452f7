"""Tell ink from paper, whatever their colours and the light.

One idea does it: wipe out everything narrow, and the bare paper is left, with its shadows. What
was wiped out is the ink.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops
from scipy import ndimage

from knn_core.data.paper import rim
from knn_core.digit import windows
from knn_core.digit.redraw import resized

FAINTEST = 0.05  # ink differs from its paper by at least this share
ABOVE_NOISE = 8  # and by this many times the paper's own unevenness
PURE = 0.03  # this near to black or white
PENS = (0.025, 0.06, 0.14, 0.3)  # the stroke widths that are tried, as shares of the picture
TRIAL_SIDE = 200  # in a copy of this size
BROAD = 0.1  # of a photo; a wider window may wipe out shadows and things as well
BROADEST = 0.2  # of a drawing; a broader patch is a sheet and not a stroke
DARK_INK_ODDS = 1.5  # most people write dark on light
DEEPEST_SHADOW = 0.62  # a shadow takes at most this share of the light; bold ink takes more
PURE_PAPER = 0.2  # of a scan's pixels, at least, are pure; a photo has hardly any
DIMMEST_PAPER = 0.3  # darker paper counts as this bright, or noise would pass for ink
FILLED = 0.9  # of its box; what fills more is a note on a background, not a stroke
GREY_ODDS = 4  # grey has the least noise, so a colour must show this many times its edges
RIM_ODDS = 3  # that a scan's rim is paper, even in a tight crop
ENOUGH_WIPED = 0.45  # of the most that any pen wipes; the narrowest that does so is the one


class Ink(NamedTuple):
    amount: np.ndarray  # how much darker than its paper each pixel is, as a share
    faintest: float  # the least amount that counts as ink
    sheet: np.ndarray
    shade: np.ndarray | None = None  # of a photo: its pixels on the same scale, shadows included


def drawn_ink(picture: Image.Image) -> Ink | None:
    """In a drawing, the ink is whatever differs from the flat background. None for a photo."""
    background = Image.new("RGB", picture.size, picture.getpixel((0, 0)))
    difference = ImageChops.difference(picture, background)
    left, top, right, bottom = difference.getbbox() or (0, 0, 0, 0)
    if min(left, top, picture.width - right, picture.height - bottom) == 0:
        return None
    box = difference.crop((left - 1, top - 1, right + 1, bottom + 1))
    red, green, blue = map(np.asarray, box.split())
    ink = np.maximum(np.maximum(red, green), blue)
    is_note = np.count_nonzero(ink) > FILLED * ink.size and 2 * box.width > box.height
    if is_note or windows.smallest(ink, int(BROADEST * max(picture.size))).any():
        return None
    amount = ink * np.float32(1 / 255)
    return Ink(amount, max(FAINTEST, float(amount.max()) / 3), np.ones(ink.shape, bool))


def photographed_ink(picture: Image.Image, sheet: np.ndarray) -> Ink:
    grey = _clearest_band(picture, sheet)
    grain = float(np.median(np.abs(np.diff(grey[::4], prepend=grey[::4, :1]))[sheet[::4]]))
    # A scan or a screenshot has pure white or black paper, and so no shadows.
    pure_share = max(np.mean(grey < PURE), np.mean(grey > 1 - PURE))
    is_photo = not sheet.all() or bool(pure_share < PURE_PAPER)
    blur = np.clip(60 * grain, 0.3, 1.5) * min(1, max(grey.shape) / 150)
    grey = ndimage.gaussian_filter(grey, blur, truncate=2.5)
    is_dark, window = _pen(grey, sheet, is_photo)
    grey = grey if is_dark else 1 - grey
    amount = _depth(grey, _bare(grey, window, is_photo))
    low, level = np.percentile(amount[::2, ::2][sheet[::2, ::2]], [10, 40])  # both are paper
    noise = min(level - low, 2 * grain + 0.01)
    level, noise = (level, noise) if is_photo else (min(level, 0.03), min(noise, 0.02))
    faintest = max(FAINTEST, ABOVE_NOISE * float(noise))
    return Ink(np.maximum(amount - np.float32(level), 0), faintest, sheet, grey)


def _depth(grey: np.ndarray, paper: np.ndarray) -> np.ndarray:
    return (paper - grey) / np.maximum(paper, DIMMEST_PAPER)


def _clearest_band(picture: Image.Image, sheet: np.ndarray) -> np.ndarray:
    """Grey, unless one colour shows the writing far better, as blue shows yellow ink."""
    step = max(picture.size) // TRIAL_SIDE + 1
    bands, inside = [picture.convert("L"), *picture.split()], sheet[::step, ::step]
    edges = [_edges(np.asarray(band.reduce(step), np.float32), inside) for band in bands]
    edges[0] *= GREY_ODDS
    return np.asarray(bands[int(np.argmax(edges))], np.float32) / 255


def _pen(grey: np.ndarray, sheet: np.ndarray, is_photo: bool) -> tuple[bool, int]:
    """Whether the ink is dark, and a window that wipes it out.

    The right wipe takes the strokes' sharp edges with it. One of the wrong colour, or too narrow,
    leaves them.
    """
    zoom = min(1, TRIAL_SIDE / max(grey.shape))
    size = max(1, round(zoom * grey.shape[1])), max(1, round(zoom * grey.shape[0]))
    small, inside = resized(grey, size, Image.Resampling.BOX), resized(sheet, size) > 0.99
    sizes = [max(3, round(pen * max(size))) for pen in PENS]
    dark, light = (
        np.array([_wiped(one, size, inside, is_photo) for size in sizes])
        for one in (small, 1 - small)
    )
    odds = DARK_INK_ODDS
    if not is_photo:
        has_light_rim = rim(small).mean() > (small.min() + small.max()) / 2
        odds *= RIM_ODDS if has_light_rim else 1 / RIM_ODDS
    is_dark = odds * dark.sum() >= light.sum()
    wiped = dark if is_dark else light
    narrowest = sizes[int(np.argmax(wiped >= ENOUGH_WIPED * wiped.max()))]
    # Where strokes cross, they are wider. Only a photo has shadows that a wide window would take.
    window = max(2 * narrowest, (0.06 if is_photo else 0.3) * max(size), 9)
    return bool(is_dark), round(window / zoom)


def _wiped(grey: np.ndarray, window: int, sheet: np.ndarray, is_photo: bool) -> float:
    """How much edge the window wipes out; none if what it wipes is not writing."""
    if is_photo and window > BROAD * max(grey.shape) and _is_scenery(grey, 2 * window, sheet):
        return 0
    return _edges(grey, sheet) - _edges(_bare(grey, window, is_photo), sheet)


def _is_scenery(grey: np.ndarray, window: int, sheet: np.ndarray) -> bool:
    """Whether the darkest patch is a shadow, which comes in from outside, or a solid thing."""
    depth = _depth(grey, _bare(grey, window, is_photo=False)) * sheet
    patch = depth > depth.max() / 2.5
    if not patch.any():
        return False
    runs_off = (patch & ~windows.inside(sheet, 2)).sum() > window / 8
    if runs_off and np.median(depth[patch]) < DEEPEST_SHADOW:
        return True
    length = max(patch.any(axis=0).sum(), patch.any(axis=1).sum())
    return bool(windows.inside(windows.closed(patch, 5), length // 5).any())


def _bare(grey: np.ndarray, window: int, is_photo: bool) -> np.ndarray:
    """Something dark on the rim is a shadow or a desk in a photo, and else a tight crop's ink."""
    if is_photo:
        return windows.closed(grey, window)
    return windows.smallest(windows.largest(grey, window), window)


def _edges(grey: np.ndarray, inside: np.ndarray) -> float:
    """Cubed, so that a few strong edges outweigh any amount of grain and ruling."""
    change = windows.contrast(grey)[inside]
    return float(np.sum(change * change * change))
