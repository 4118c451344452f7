"""Rebuild the pen digits of the `handwriting` dataset: `python -m scripts.build_handwriting FILE`.

FILE is the training part of UCI's Pen-Based Recognition of Handwritten Digits as gzipped JSON
lines, a digit per line: {"label": 8, "writer": 12, "strokes": [[[x, y], ...], ...]}, with y down.
"""

import gzip
import json
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

from knn_core.data.catalog import BUNDLED
from knn_core.digit import pen, redraw

TEST_WRITERS = (6, 12, 18, 24, 30)  # no digit of theirs is a training row
SIDE = 80  # of a drawn digit, in pixels
FINEST, BOLDEST = 7, 22  # a digit that is drawn small has a bold pen, which fills its loops


class PenDigit(NamedTuple):
    label: int
    writer: int
    strokes: list[np.ndarray]


def read_digits(path: Path) -> list[PenDigit]:
    with gzip.open(path) as file:
        lines = [json.loads(line) for line in file]
    return [
        PenDigit(line["label"], line["writer"], [np.array(s, float) for s in line["strokes"]])
        for line in lines
    ]


def as_row(digit: PenDigit, width: float) -> np.ndarray:
    """The digit, drawn with a pen of that width and then framed as a visitor's drawing is."""
    points = np.vstack(digit.strokes)
    zoom = (SIDE - width) / np.ptp(points, axis=0).max()
    strokes = [(stroke - points.min(axis=0)) * zoom + width for stroke in digit.strokes]
    ink = np.asarray(pen.draw(strokes, (SIDE + BOLDEST, SIDE + BOLDEST), width)) / 255
    bitmap = redraw.with_pen(redraw.cropped(ink), redraw.PENS["mnist"])
    return np.rint(255 * redraw.centred(bitmap, (28, 28), 20)).astype(np.uint8).ravel()


def build(digits: list[PenDigit]) -> dict[str, np.ndarray]:
    shares = np.random.default_rng(0).random(len(digits)) ** 2  # most pens are fine
    widths = FINEST + (BOLDEST - FINEST) * shares
    X = np.array([as_row(digit, width) for digit, width in zip(digits, widths, strict=True)])
    y = np.array([digit.label for digit in digits], np.uint8)
    test = np.isin([digit.writer for digit in digits], TEST_WRITERS)
    return {"X_train": X[~test], "y_train": y[~test], "X_test": X[test], "y_test": y[test]}


if __name__ == "__main__":
    arrays = build(read_digits(Path(sys.argv[1])))
    np.savez_compressed(BUNDLED / "pen-digits.npz", **arrays)  # type: ignore[arg-type]
