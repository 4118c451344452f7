"""Pictures as short rows: their coordinates on a few axes, which can only bring them nearer.

Neighbouring pixels are alike, so the main axes of a set of pictures hold most of each distance.
"""

import numpy as np

from knn_core.search import packing
from knn_core.search.compiler import frozen
from knn_core.search.rounding import Rounded, Rounder, spread
from knn_core.search.sums import L2

AXES_PER_ROOT = 6  # times the root of the width: fewer axes leave too many rows to be measured
SAMPLE_ROWS = 1500  # they choose the axes


class Projector:
    """It rounds as a `Rounder` does, but to fewer bytes."""

    metric = L2
    spare = 2  # its rough distances are rougher, so the first k of them would set a loose limit

    @staticmethod
    def nbytes(rows: np.ndarray) -> int:
        """The most that it takes, with the short rows that it makes."""
        axes = _width(rows)
        return len(rows) * (axes + 4) + (6 * SAMPLE_ROWS + 40 * axes) * rows.shape[1]

    def __init__(self, rows: np.ndarray) -> None:
        self.width = _width(rows)
        sample = frozen(spread(rows, SAMPLE_ROWS))
        axes = _main_axes(sample, self.width)
        axes = np.rint(axes * (127 / np.abs(axes).max()))
        # Each axis runs from a grey picture to another one. The grey one comes last.
        ends = (np.vstack([axes, np.zeros(rows.shape[1])]) + 128).astype(np.uint8)
        self._pixels = Rounder(rows, L2)
        self._ends = packing.room_for(len(ends), rows.shape[1], L2)
        packing.pack(self._pixels.round(frozen(ends)).words, 0, self._ends)
        self._rounder = Rounder(self._coordinates(sample), L2)
        stretch = 2 * np.sqrt(np.linalg.eigvalsh(axes @ axes.T)[-1])  # the most, of any distance
        self.zoom = self._rounder.zoom * stretch

    def keeps(self, rows: np.ndarray) -> bool:
        return False

    def round(self, rows: np.ndarray) -> Rounded:
        return self._rounder.round(self._coordinates(rows))

    def _coordinates(self, rows: np.ndarray) -> np.ndarray:
        """|x - end|² - |x - grey|² is -2 x·axis and a constant, so the bytes' distances will do."""
        squares = packing.aligned(len(rows), len(self._ends.sizes))
        words, room = self._pixels.round(rows).words, np.empty(len(rows), np.int32)
        packing.distances(words, self._ends, room, squares)
        return frozen((squares[:, : self.width] - squares[:, [self.width]]).astype(np.float64))


def _width(rows: np.ndarray) -> int:
    return 4 * round(AXES_PER_ROOT * rows.shape[1] ** 0.5 / 4)


def _main_axes(sample: np.ndarray, count: int) -> np.ndarray:
    """Orthonormal rows that span roughly the principal axes, found by power iteration.

    They are turned at random, so that the rows spread alike along each and one step suits all.
    """
    random = np.random.default_rng(0)
    points = sample - sample.mean(axis=0, dtype=np.float32)
    axes = random.standard_normal((count, len(points)), np.float32) @ points
    axes = np.linalg.qr(points.T @ (points @ axes.T))[0]
    turn = np.linalg.qr(random.standard_normal((count, count)))[0]
    return turn @ axes.T
