"""Find the digits in a picture: choose the best guess at the ink, and group its marks."""

from functools import reduce
from typing import NamedTuple

import numpy as np
from PIL import Image

from knn_core.data.pictures import Box
from knn_core.digit.ink import Ink, drawn_ink, guesses
from knn_core.digit.lines import without_lines
from knn_core.digit.marks import FAINTEST_STROKE, Mark, find_marks, is_written
from knn_core.digit.touching import parted

# Which mark is most like a digit.
FEWEST_PIXELS = 7  # of a digit's height
SMALLEST = 0.02  # of a photo, where anything lower is a speck
FLATTEST = 1.7  # a digit's width over its height; a flatter mark is a bar, or several digits
DOT = 0.46  # pen width over size of a tap on the pad: a disc has 0.5, and any dent lowers it
SLENDER = 12  # pen widths in the path of a bold digit; a stubbier mark is less like writing
STUBBY = 9.5  # a broad, bent mark with fewer is a patch of light or shade
LIGHT_ODDS = 0.6  # most people write dark on light
STRAIGHT_ODDS = 0.6  # a straight mark may be a 1, but also a margin or a pencil
STRAY_ODDS = 0.4  # most of what is flat, or runs off the picture, is not writing
LARGEST_CROP = 160  # pixels; so small a picture, like a box, was cut out round a digit
LEAST_SCORE, SURE_SCORE = 0.14, 0.8  # of a small, faint 1, and of a plain digit

# Which marks belong together. Distances are shares of the digit's size.
SAME_PEN = 0.45  # of the best mark's darkness and pen width, at least
LOWEST = 0.45  # of another digit's height; a lower mark is a loose stroke or a speck
SMALLEST_PART = 0.15  # anything smaller is a speck
LOOSE = 0.3  # how far a loose stroke, such as the bar of a 5, lies from its digit
CLOSE = 0.1  # how far two tall strokes of one digit lie from each other
MOST_OVERLAP = 0.25  # of the narrower one's width, for two digits side by side
FOURS_ARM = 0.8  # of its stem's height, at most, is the loose left part of an open 4


class Digit(NamedTuple):
    ink: np.ndarray  # from 0 to 1; it fills the box, though it may have fewer pixels
    box: Box


class Writing(NamedTuple):
    """What one guess at the ink holds."""

    score: float  # how much like a digit its best mark is
    ink: Ink
    marks: list[Mark]
    whole: list[Mark]  # those that could be a digit by themselves, the best first


def find_digits(picture: Image.Image, box: Box | None = None) -> list[Digit]:
    """In reading order. Within a `box` there is one digit, however far apart its strokes lie."""
    writing = _best_writing(picture, box)
    if writing is None:
        return []
    digits = _grouped(writing)
    if box is None:
        is_drawn = writing.ink.shade is None
        digits = _in_reading_order([part for one in digits for part in parted(one, is_drawn)])
    else:  # what crosses the box's outline is a neighbour's
        start, stop = _corners(box, picture, writing.ink)
        own = [one for one in digits[1:] if (one.start > start).all() and (one.stop < stop).all()]
        digits = [reduce(Mark.joined, own, digits[0])]
    zoom = np.array([picture.height, picture.width]) / writing.ink.amount.shape
    return [_as_digit(mark, zoom) for mark in digits]


def _best_writing(picture: Image.Image, box: Box | None) -> Writing | None:
    def read(ink: Ink, odds: float = 1) -> Writing:
        ink = without_lines(ink)
        if box:
            (top, left), (bottom, right) = _corners(box, picture, ink)
            ink.amount[:top] = ink.amount[bottom:] = 0
            ink.amount[:, :left] = ink.amount[:, right:] = 0
        return _writing(ink, odds)

    if drawn := drawn_ink(picture):
        writing = read(drawn)
        return writing if writing.whole else None
    found = [read(ink) for ink in guesses(picture, is_dark=True)]
    if max(one.score for one in found) < SURE_SCORE:
        found += [read(ink, LIGHT_ODDS) for ink in guesses(picture, is_dark=False)]
    best = max(found, key=lambda one: one.score)
    least = LEAST_SCORE if max(picture.size) > LARGEST_CROP and not box else 0
    return best if best.score > least else None


def _corners(box: Box, picture: Image.Image, ink: Ink) -> np.ndarray:
    """The row and column in the ink of the box's top left and its bottom right."""
    shares = np.reshape(box, (2, 2)) / picture.size
    return np.rint(shares[:, ::-1] * ink.amount.shape).astype(int)


def _writing(ink: Ink, odds: float) -> Writing:
    marks = find_marks(ink)
    scores = {mark: odds * _score(mark, ink) for mark in marks if _could_be_digit(mark, ink)}
    whole: list[Mark] = []
    for mark in sorted(scores, key=scores.__getitem__, reverse=True):
        if whole and not _has_same_pen(mark, whole[0]):
            continue
        if is_written(mark, ink) and not any(_frames(mark, inner) for inner in scores):
            whole.append(mark)
    return Writing(scores[whole[0]] if whole else 0, ink, marks, whole)


def _could_be_digit(mark: Mark, ink: Ink) -> bool:
    (height, width), side = mark.size, max(ink.amount.shape)
    if height < FEWEST_PIXELS or (width > FLATTEST * height and mark.is_straight):
        return False
    if ink.shade is None:  # the pad's pen makes a blot of a small digit too
        return bool(mark.pen < DOT * mark.size.max())
    if height < SMALLEST * side or mark.darkness < FAINTEST_STROKE or not ink.suits(mark.pen):
        return False
    is_margin = mark.is_on_rim(ink) and mark.is_straight and 2 * ink.amount.shape[1] > side
    is_margin &= not mark.stands_in(ink)
    is_stubby = mark.length < STUBBY * mark.pen and not (mark.is_straight or mark.fills(ink))
    return not (is_margin or mark.is_blot or (is_stubby and ink.is_shrunk))


def _score(mark: Mark, ink: Ink) -> float:
    """Dark, long, slender and central is best."""
    side = max(ink.amount.shape)
    score = np.sqrt(mark.darkness * mark.length / side) * min(1, mark.length / mark.pen / SLENDER)
    score *= 1 - np.linalg.norm((mark.start + mark.stop) / 2 / ink.amount.shape - 0.5)
    score *= side**0.1  # of two copies that show the same mark, the larger shows it better
    if mark.is_straight:
        score *= STRAIGHT_ODDS
    if mark.is_on_rim(ink) and not mark.fills(ink):
        score *= STRAY_ODDS
    if mark.size[1] > FLATTEST * mark.size[0]:
        score *= STRAY_ODDS
    return float(score)


def _has_same_pen(mark: Mark, best: Mark) -> bool:
    is_as_dark = mark.darkness > SAME_PEN * best.darkness
    return is_as_dark and SAME_PEN < mark.pen / best.pen < 1 / SAME_PEN


def _frames(mark: Mark, inner: Mark) -> bool:
    """Whether the mark is a box or a ring around a digit. A 0 may hold a dot or a slash."""
    if (inner.start <= mark.start).any() or (inner.stop >= mark.stop).any():
        return False
    if inner.size[0] < SMALLEST_PART * mark.size[0] or inner.darkness < SAME_PEN * mark.darkness:
        return False
    (top, left), (bottom, right) = inner.start - mark.start, inner.stop - mark.start
    y, x, own = (top + bottom) // 2, (left + right) // 2, mark.amount
    surrounds = all(ray.any() for ray in (own[y, :x], own[y, x:], own[:y, x], own[y:, x]))
    return surrounds and not own[top:bottom, left:right].any()


def _grouped(writing: Writing) -> list[Mark]:
    """Each digit with its loose strokes, the best first."""
    best, digits = writing.whole[0], []
    left = [mark for mark in writing.marks if _has_same_pen(mark, best)]
    for digit in writing.whole:
        if digit not in left:
            continue
        left.remove(digit)
        while part := next(
            (mark for mark in left if _belongs(mark, digit) and is_written(mark, writing.ink)), None
        ):
            left.remove(part)
            digit = digit.joined(part)
        if digit.size[0] > LOWEST * best.size[0]:
            digits.append(digit)
    return digits


def _belongs(mark: Mark, digit: Mark) -> bool:
    """Whether they are strokes of one digit: near, and not two tall marks next to each other."""
    size = max(*mark.size, *digit.size)
    height, width = np.maximum(mark.stop, digit.stop) - np.minimum(mark.start, digit.start)
    down, across = mark.size + digit.size - (height, width)  # how far their boxes overlap
    if min(down, across) < -LOOSE * size or mark.size.max() > 2 * digit.size.max():
        return False
    gap = mark.distance(digit) / size
    low, high = sorted([mark, digit], key=lambda one: one.size[0])
    is_flat = low.size[1] > FLATTEST * low.size[0]
    if is_flat and low.start[0] > high.stop[0] - CLOSE * size and low.size[1] > high.size[1]:
        return False  # an underline
    if is_flat or low.size[0] < LOWEST * high.size[0]:  # the smaller, the nearer it must be
        return bool(gap < min(LOOSE, low.size.max() / size * (0.5 if low.is_blot else 1.5)))
    if across < MOST_OVERLAP * min(mark.size[1], digit.size[1]):  # side by side
        is_arm = low.start[1] < high.start[1] and low.size[0] < FOURS_ARM * high.size[0]
        return bool(gap < (LOOSE if is_arm and high.is_straight else CLOSE) and width < height)
    return bool(gap < (LOOSE if low.is_straight else CLOSE))


def _in_reading_order(digits: list[Mark]) -> list[Mark]:
    """A digit whose middle lies below the first of a line starts the next line."""
    lines: list[list[Mark]] = []
    for digit in sorted(digits, key=lambda one: one.start[0]):
        if not lines or digit.start[0] + digit.size[0] / 2 > lines[-1][0].stop[0]:
            lines.append([])
        lines[-1].append(digit)
    return [digit for line in lines for digit in sorted(line, key=lambda one: one.start[1])]


def _as_digit(mark: Mark, zoom: np.ndarray) -> Digit:
    (top, left), (bottom, right) = (mark.start * zoom).tolist(), (mark.stop * zoom).tolist()
    return Digit(np.minimum(mark.amount / mark.darkness, 1), Box(left, top, right, bottom))
