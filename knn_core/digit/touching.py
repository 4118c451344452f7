"""Part digits that touch: a mark is two digits if its halves look like digits and it does not.

How much a mark looks like a digit is its distance to the nearest of some handwritten digits. Their
labels play no part, and neither does the dataset that will be searched.
"""

from functools import cache

import numpy as np

from knn_core.data.catalog import load_dataset
from knn_core.digit import redraw
from knn_core.digit.marks import Mark
from knn_core.features import strokes
from knn_core.features.gradients import in_batches

SAMPLE = 3000  # handwritten digits are enough to show every usual shape
NARROWEST = 0.8  # width over height of two digits that touch, nearly always
WIDE = 1.3  # of a letter or an odd digit, which would otherwise be cut into 1s
WIDEST = 2.2  # of any one digit
UNLIKE = 330  # the distance that 97% of single digits stay within
BETTER = 0.95  # of its distance is that of its halves, at most; a slashed 0 is odd either way
CUTS = np.linspace(0.2, 0.8, 7)  # where to try a cut, as shares of the width
SLANTS = (0, 0.3)  # of the cut, as writing leans
LOWEST = 0.6  # of the mark's height is the lower of two digits


def parted(mark: Mark, is_likely_one: bool = False) -> list[Mark]:
    """The mark itself, or the digits that it is made of."""
    height, width = mark.size
    if width < (WIDE if is_likely_one else NARROWEST) * height:
        return [mark]
    whole = np.inf if width > WIDEST * height else unlikeness([mark])[0]
    if whole < UNLIKE:
        return [mark]
    pairs = [pair for cut in CUTS for slant in SLANTS if (pair := _halves(mark, cut, slant))]
    if not pairs:
        return [mark]
    distances = unlikeness([half for pair in pairs for half in pair]).reshape(-1, 2).mean(axis=1)
    if distances.min() > BETTER * whole:
        return [mark]
    return [part for half in pairs[distances.argmin()] for part in parted(half, is_likely_one=True)]


def unlikeness(marks: list[Mark]) -> np.ndarray:
    images = [redraw.as_mnist(mark.amount) for mark in marks]
    rows, sample = _directions(255 * np.array(images)), _sample()
    # Rows of stroke directions all have one length, so the largest product is the nearest.
    return np.linalg.norm(rows - sample[np.argmax(rows @ sample.T, axis=1)], axis=1)


def _halves(mark: Mark, cut: float, slant: float) -> list[Mark]:
    """Left and right of a straight cut; nothing if either is too low for a digit."""
    height, width = mark.size
    y, x = np.ogrid[:height, :width]
    is_left = x < cut * width + slant * (height / 2 - y)
    halves = []
    for amount in (mark.amount * is_left, mark.amount * ~is_left):
        if amount.any(axis=1).sum() < LOWEST * height:
            return []
        corner = amount.any(axis=1).argmax(), amount.any(axis=0).argmax()
        halves.append(Mark(redraw.cropped(amount), mark.start + corner))
    return halves


@cache
def _sample() -> np.ndarray:
    return _directions(load_dataset("handwriting").X_train[:SAMPLE].reshape(-1, 28, 28))


def _directions(images: np.ndarray) -> np.ndarray:
    upright = strokes.upright(images.astype(np.float32))
    return in_batches(strokes.directions, upright).astype(np.float32)
