"""Rows rounded to bytes, which multiply several times as fast as floats.

Each column is clipped to a window of 256 steps and rounded. Clipping never moves two rows apart,
and rounding moves a row by a known error, so by the triangle inequality

    distance(a, b) ≥ step × (distance(bytes of a, bytes of b) - error of a - error of b)

Cosine distance is half the squared distance between rows of length one.
"""

from typing import NamedTuple

import numpy as np

from knn_core.search import sums, threads
from knn_core.search.compiler import compiled, compiled_loosely, frozen, inlined
from knn_core.search.sketch import BLOCK_VALUES, shrinking, spread
from knn_core.search.sums import COSINE, L1, L2

SAMPLE_ROWS = 128  # they place the windows
WORTH_THREADS = 5_000_000  # fewer values are rounded before a thread is up to speed
SLACK = 1e-3  # every error is widened by this share, and this many steps, for float rounding


class Rounded(NamedTuple):
    bytes: np.ndarray
    squares: np.ndarray  # of the bytes' lengths
    errors: np.ndarray  # in steps

    def of(self, rows: slice) -> Rounded:
        return Rounded(self.bytes[rows], self.squares[rows], self.errors[rows])


def unchanged(rows: np.ndarray) -> Rounded:
    """Rows that are bytes already."""
    return Rounded(
        frozen(rows), sums.squares(rows).astype(np.int32), np.zeros(len(rows), np.float32)
    )


class Rounder:
    def __init__(self, rows: np.ndarray, metric: int) -> None:
        self.metric, sample = metric, spread(rows, SAMPLE_ROWS)
        if metric == COSINE:
            sample = sample * shrinking(sample, metric)[:, None]
        columns = np.array(sample.T, np.result_type(sample, np.float32), order="C")
        wild = 1 if len(sample) > 16 else 0  # one value far out must not coarsen every step
        columns.sort()
        low, middle, high = columns[:, [wild, len(sample) // 2, -1 - wild]].T.astype(np.float64)
        # In sparse rows, each column's large values are rare, but most rows have one.
        peaks = np.sort(np.abs(sample[::4] - middle).max(axis=1))
        window = max((high - low).max(), peaks[len(peaks) * 9 // 10])
        smallest = 1e-4 if metric == COSINE else 1e-70  # below it, cosine's own rounding counts
        step = max(float(window) / 255, smallest)
        # Spare steps go to the side where the column spreads. Its commonest value falls on a step.
        spare = 255 - (high - low) / step
        below = (middle - low) / np.where(high > low, high - low, 1)
        self.shift = np.rint((middle - low) / step + spare * below)
        self.zoom, self.middle = 1 / step, middle.copy()
        self.scale = {L2: step**-2, L1: 1 / step, COSINE: 2 * step**-2}[metric]

    def round(self, rows: np.ndarray, thread_count: int = 1) -> Rounded:
        squares, errors = np.empty(len(rows), np.int32), np.empty(len(rows), np.float32)
        result = Rounded(np.empty(rows.shape, np.uint8), squares, errors)

        def fill(block: slice) -> None:
            some, out = frozen(rows[block]), result.of(block)
            shrink = shrinking(some, self.metric)
            _round(some, shrink, self.middle, self.zoom, self.shift, self.metric, out)

        blocks = threads.slices(len(rows), BLOCK_VALUES // rows.shape[1] + 1)
        threads.run_all(fill, blocks, thread_count if rows.size > WORTH_THREADS else 1)
        return result._replace(bytes=frozen(result.bytes))


@compiled_loosely
def _round(
    rows: np.ndarray,
    shrink: np.ndarray,
    middle: np.ndarray,
    zoom: float,
    shift: np.ndarray,
    metric: int,
    out: Rounded,
) -> None:
    for i in range(len(rows)):
        row, rounded, factor = rows[i], out.bytes[i], shrink[i]
        square = error = 0.0
        for j in range(len(row)):
            place = min(max((row[j] * factor - middle[j]) * zoom + shift[j], 0.0), 255.0)
            nearest = np.rint(place)
            rounded[j] = np.uint8(np.int32(nearest))
            square += nearest * nearest
            gap = abs(place - nearest)
            error += gap if metric == L1 else gap * gap
        out.squares[i] = square
        out.errors[i] = (error if metric == L1 else np.sqrt(error)) * (1 + SLACK) + SLACK


@compiled
def bounds_from_dots(dots: np.ndarray, rows: Rounded, queries: Rounded) -> None:
    """Overwrite the bytes' dot products with bounds of squared distances, as float32."""
    for i in range(len(dots)):
        line, square, error = dots[i], rows.squares[i], rows.errors[i]
        for q in range(len(line)):
            between = np.int32(square + queries.squares[q] - 2 * line[q])
            bound = _lower(np.sqrt(np.float32(between)), error + queries.errors[q], L2)
            line[q] = np.float32(bound).view(np.int32)


@compiled
def bounds_pair_by_pair(rows: Rounded, queries: Rounded, metric: int, out: np.ndarray) -> None:
    for i in range(len(rows.bytes)):
        for q in range(len(queries.bytes)):
            a, b = rows.bytes[i], queries.bytes[q]
            if metric == L1:
                between = np.float32(sums.total_of_bytes(a, b, L1))
            else:
                between = np.sqrt(np.float32(sums.total_of_bytes(a, b, L2)))
            out[i, q] = _lower(between, rows.errors[i] + queries.errors[q], metric)


@inlined
def _lower(between: np.float32, errors: np.float32, metric: int) -> np.float32:
    least = max(between * np.float32(1 - 1e-6) - errors, np.float32(0))  # float32 errs by 1e-7
    return np.float32(least if metric == L1 else least * least)
