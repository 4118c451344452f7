"""From a phone's pen strokes to a small image, and whether it may be shown."""

from functools import cache
from typing import NamedTuple

import numpy as np

from knn_core.data.catalog import load_dataset
from knn_core.digit import pen, redraw
from knn_core.errors import InputError
from knn_core.experiment import Experiment

MOST_STROKES, MOST_POINTS = 100, 1000  # in one drawing; web/join.js thins out a longer one
LARGEST_COORDINATE = 1000
SMALLEST_EXTENT = 20  # on the pad, which is 280 wide; anything smaller is a slip of the finger
# With stroke directions, 99 of 100 pen digits are nearer than this to one of `handwriting`.
FARTHEST_DIGIT = 320

type Strokes = list[np.ndarray]  # each an array of (x, y)


class Format(NamedTuple):
    """How drawings are framed. Where on the pad one was, and how large, no longer matters."""

    side: int  # of the image, in pixels
    extent: int  # the longer side of the drawing in it
    pen: float  # the strokes' width while that side is `redraw.WORKING_SIDE`


DIGIT_FORMAT = Format(28, 20, redraw.PENS["mnist"])  # as in MNIST
SKETCH_FORMAT = Format(48, 36, 4)  # finer, for whiskers and windows


def read_strokes(sent: object) -> Strokes:
    """Check what a phone has sent: a list of strokes, each a list of [x, y]."""
    unreadable = InputError("The drawing could not be read. Clear the pad and draw it again.")
    if not isinstance(sent, list) or not sent:
        raise unreadable
    try:
        strokes = [np.array(stroke, float) for stroke in sent[: MOST_STROKES + 1]]
    except TypeError, ValueError, OverflowError:
        raise unreadable from None
    if any(stroke.ndim != 2 or stroke.shape[1] != 2 for stroke in strokes):
        raise unreadable
    points = np.vstack(strokes)
    if len(strokes) > MOST_STROKES or len(points) > MOST_POINTS:
        raise InputError(
            f"A drawing may have {MOST_STROKES} strokes and {MOST_POINTS:,} points. "
            "Draw a simpler one."
        )
    if not np.all(np.abs(points) <= LARGEST_COORDINATE):  # NaN fails too
        raise unreadable
    if np.ptp(points, axis=0).max() < SMALLEST_EXTENT:
        raise InputError("That is very small. Draw it larger.")
    return strokes


def as_image(strokes: Strokes, frame: Format) -> np.ndarray:
    """Every stroke, drawn again at one size and with one pen, white on black."""
    points = np.vstack(strokes)
    zoom = (redraw.WORKING_SIDE - frame.pen) / np.ptp(points, axis=0).max()
    placed = [(stroke - points.min(axis=0)) * zoom + frame.pen for stroke in strokes]
    page = round(redraw.WORKING_SIDE + 2 * frame.pen)
    bitmap = redraw.cropped(np.asarray(pen.draw(placed, (page, page), frame.pen)) > 127)
    ink = redraw.centred(bitmap, (frame.side, frame.side), frame.extent)
    return np.rint(255 * ink).astype(np.uint8)


def look_like_digits(rows: np.ndarray) -> np.ndarray:
    """For each row, whether any known digit is near. So kNN also guards the wall."""
    return known_digits().search(rows, 1).distances[:, 0] <= FARTHEST_DIGIT


@cache
def known_digits() -> Experiment:
    run = Experiment(load_dataset("handwriting"), "strokes")
    run.model()  # now, and not when the first drawing waits
    return run
