"""Rows rounded to bytes, whose distances tell which rows are too far to be worth measuring.

Each column is clipped to a window of 256 steps and rounded. Clipping never moves two rows apart,
and rounding moves a row by a known error, so by the triangle inequality

    distance(bytes of a, bytes of b) ≤ distance(a, b) / step + error of a + error of b

Cosine distance is half the squared distance between rows of length one.
"""

import math
from typing import NamedTuple

import numpy as np

from knn_core.search import sums
from knn_core.search.compiler import compiled_loosely, frozen
from knn_core.search.sums import COSINE, L1

SAMPLE_ROWS = 128  # they place the windows
SLACK = 1e-3  # every error is widened by this share, and this many steps, for float rounding


class Rounded(NamedTuple):
    words: np.ndarray  # four bytes each; the last is filled up with zeros
    errors: np.ndarray  # in steps


class Rounder:
    """Places a window on each column of some rows. Rows that are bytes already stay as they are."""

    spare = 1  # a query first measures k times so many rows

    def __init__(self, rows: np.ndarray, metric: int) -> None:
        self.metric, self.width = metric, rows.shape[1]
        self._keeps_bytes = rows.dtype == np.uint8 and metric != COSINE
        self.zoom = 1.0  # steps per unit of distance
        self._middle = self._shift = np.zeros(self.width)  # a middle lands on its shift
        if not self._keeps_bytes:
            self._place_windows(spread(rows, SAMPLE_ROWS))

    def _place_windows(self, sample: np.ndarray) -> None:
        if self.metric == COSINE:
            sample = sample * _shrinking(sample, COSINE)[:, None]
        columns = np.array(sample.T, np.result_type(sample, np.float32), order="C")
        wild = 1 if len(sample) > 16 else 0  # one value far out must not coarsen every step
        columns.sort()
        low, middle, high = columns[:, [wild, len(sample) // 2, -1 - wild]].T.astype(np.float64)
        # In sparse rows, each column's large values are rare, but most rows have one.
        peaks = np.sort(np.abs(sample[::4] - middle).max(axis=1))
        window = max((high - low).max(), peaks[len(peaks) * 9 // 10])
        smallest = (
            1e-4 if self.metric == COSINE else 1e-70
        )  # below it, cosine's own rounding counts
        step = max(float(window) / 255, smallest)
        # Unused steps go to the side where a column spreads. Its commonest value falls on a step.
        unused = 255 - (high - low) / step
        below = (middle - low) / np.where(high > low, high - low, 1)
        self._shift = np.rint((middle - low) / step + unused * below)
        self.zoom, self._middle = 1 / step, middle.copy()

    def keeps(self, rows: np.ndarray) -> bool:
        """Whether these rows are their own bytes, so that their rough distances are true."""
        return self._keeps_bytes and rows.dtype == np.uint8

    def round(self, rows: np.ndarray) -> Rounded:
        """The bytes of rows that are `frozen`."""
        errors = np.zeros(len(rows))
        if self.keeps(rows) and self.width % 4 == 0:
            return Rounded(rows.view(np.int32), errors)
        words = np.zeros((len(rows), -(-self.width // 4)), np.int32)
        shrink, out = _shrinking(rows, self.metric), words.view(np.uint8)
        _round(rows, shrink, self._middle, self.zoom, self._shift, self.metric, out, errors)
        return Rounded(frozen(words), errors)


@compiled_loosely
def _round(
    rows: np.ndarray,
    shrink: np.ndarray,
    middle: np.ndarray,
    zoom: float,
    shift: np.ndarray,
    metric: int,
    out: np.ndarray,
    errors: np.ndarray,
) -> None:
    for i in range(len(rows)):
        row, rounded, error = rows[i], out[i], 0.0
        factor = shrink[i] if metric == COSINE else 1.0
        for j in range(len(row)):
            place = min(max((row[j] * factor - middle[j]) * zoom + shift[j], 0.0), 255.0)
            nearest = np.rint(place)
            rounded[j] = np.uint8(np.int32(nearest))
            gap = abs(place - nearest)
            error += gap if metric == L1 else gap * gap
        errors[i] = (error if metric == L1 else np.sqrt(error)) * (1 + SLACK) + SLACK


def _shrinking(rows: np.ndarray, metric: int) -> np.ndarray:
    """For cosine, the factor that gives each row length one."""
    squares = sums.squares(rows, metric)
    return 1 / np.sqrt(squares + (squares == 0)) if metric == COSINE else squares


def spread(rows: np.ndarray, most: int) -> np.ndarray:
    """At most so many rows, evenly spaced."""
    return rows[:: math.ceil(len(rows) / most)]
