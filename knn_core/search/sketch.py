"""Short float32 stand-ins for rows, whose products are lower bounds of the true distances.

A centred row is its coordinates z on a few axes, plus a remainder of length r. The product of two
remainders is at most the product of their lengths, so

    |a - b|² ≥ |a|² + |b|² - 2 (za·zb + ra rb)

which is one dot product, of [za, ra, |a|², 1] with [-2 zb, -2 rb, 1, |b|²]. Without axes, z is the
whole row. Cosine distance is half the squared distance between rows of length one.
"""

import math

import numpy as np

from knn_core.search import sums, threads
from knn_core.search.compiler import compiled, compiled_loosely, frozen

BLOCK_VALUES = 400_000
CACHED_BOUNDS = 4096  # so many stay in the processor's nearest cache
TOO_FAR = 1e30  # a larger square could overflow float32


class Sketcher:
    def __init__(self, rows: np.ndarray, metric: int, axes: int = 0) -> None:
        self.metric, cosine = metric, metric == sums.COSINE
        sample = spread(rows, 64)
        points = sample * shrinking(sample, metric)[:, None]
        self.origin = points.mean(axis=0)
        self.zoom = 1 / max(float(np.abs(points - self.origin).max()), 1e-70)
        self.scale = self.zoom**2 * (2 if cosine else 1)  # from distances to bounds
        # Every bound is lowered by more than float32 sums can err, and cosine distances in float64.
        self.slack = 2 * (rows.shape[1] + 8) * float(np.finfo(np.float32).eps)
        self.margin = min(1e-30 + (1e-8 * self.slack * self.scale if cosine else 0), TOO_FAR)
        self.axes = main_axes(self._centred(spread(rows, 1500)), axes) if axes else None
        self.width = (axes or rows.shape[1]) + 3

    def sketch(self, rows: np.ndarray, thread_count: int = 1) -> np.ndarray:
        """Projections are kept row by row, to be regrouped; whole rows column by column."""
        result = np.zeros((len(rows), self.width), np.float32, "F" if self.axes is None else "C")
        blocks = threads.slices(len(rows), BLOCK_VALUES // rows.shape[1] + 1)
        threads.run_all(lambda block: self._fill(rows[block], result[block]), blocks, thread_count)
        return result

    def sketch_queries(self, queries: np.ndarray) -> np.ndarray:
        """The other factor of the product, with a column per query."""
        sketches = np.zeros((len(queries), self.width), np.float32)
        self._fill(queries, sketches)
        sketches[:, :-2] *= -2
        sketches[:, -2:] = sketches[:, :-3:-1]
        return sketches.T

    @np.errstate(all="ignore")
    def _fill(self, rows: np.ndarray, out: np.ndarray) -> None:
        points = self._centred(rows)
        square = np.vecdot(points, points)
        out[:, :-3] = z = points if self.axes is None else points @ self.axes
        if self.axes is not None:
            out[:, -3] = np.sqrt(np.maximum(square * (1 + self.slack) - np.vecdot(z, z), 0))
        out[:, -2], out[:, -1] = square * (1 - self.slack) - self.margin, 1
        out[~(square < TOO_FAR)] = 0  # its bounds are zero, so it is always measured

    def _centred(self, rows: np.ndarray) -> np.ndarray:
        out = np.empty(rows.shape, np.float32)
        _centre(frozen(rows), shrinking(rows, self.metric), self.origin, self.zoom, out)
        return out


@compiled
def _centre(
    rows: np.ndarray, shrink: np.ndarray, origin: np.ndarray, zoom: float, out: np.ndarray
) -> None:
    """(rows * shrink - origin) * zoom, computed in float64 and rounded once."""
    for i in range(len(rows)):
        for j in range(len(origin)):
            out[i, j] = (rows[i, j] * shrink[i] - origin[j]) * zoom


@compiled_loosely
def times_one_query(columns: np.ndarray, factor: np.ndarray, out: np.ndarray) -> None:
    """columns.T @ factor. BLAS would wake its threads, and many callers at once jam them."""
    for start in range(0, len(out), CACHED_BOUNDS):
        some = out[start : start + CACHED_BOUNDS]
        for c in range(len(factor)):
            column, weight = columns[c, start : start + CACHED_BOUNDS], factor[c]
            for i in range(len(some)):
                some[i] += weight * column[i]


def shrinking(rows: np.ndarray, metric: int) -> np.ndarray:
    """Each row's factor: for cosine the one that gives it length one, and otherwise 1."""
    if metric != sums.COSINE:
        return np.ones(len(rows))
    squares = sums.squares(rows)
    return 1 / np.sqrt(squares + (squares == 0))


def spread(rows: np.ndarray, most: int) -> np.ndarray:
    """At most so many rows, evenly spaced."""
    return rows[:: math.ceil(len(rows) / most)]


def main_axes(points: np.ndarray, count: int) -> np.ndarray:
    """Roughly the principal axes. Any orthonormal axes give true bounds; these give tight ones."""
    points = np.clip(points, -1e3, 1e3)
    axes = spread(points, count * 2)[:count].T
    for _ in range(2):
        axes = points.T @ (points @ axes)
        axes /= np.abs(axes).max() + np.float32(1e-30)
    return np.linalg.qr(axes.astype(np.float64))[0].astype(np.float32)


def similar_groups(sketches: np.ndarray, most: int) -> list[np.ndarray]:
    """Row numbers in groups of like rows, made by halving along the main axis again and again."""

    def halve(numbers: np.ndarray) -> list[np.ndarray]:
        if len(numbers) <= most:
            return [numbers]
        sample = sketches[spread(numbers, 128), :-3]
        axis, middle = main_axes(sample - sample.mean(axis=0), 1)[:, 0], len(numbers) // 2
        numbers = numbers[np.argpartition(sketches[numbers, :-3] @ axis, middle)]
        return halve(numbers[:middle]) + halve(numbers[middle:])

    return halve(np.arange(len(sketches)))
