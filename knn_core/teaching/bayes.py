"""The best that any classifier can do on generated points, from the generator's own density.

A class is a shape blurred by Gaussian noise, and all classes are equally likely. The Bayes
classifier names the likeliest class at each place. What it still gets wrong is the Bayes error.
"""

import numpy as np

from knn_core.knn import evaluation
from knn_core.teaching import toy
from knn_core.teaching.plane import Plane

SIDE = 301  # nodes across the plane; a cell is a fifth as wide as the slider's least noise
SHAPE_POINTS = 600  # stand for a shape, and lie closer together than that noise
FRESH_POINTS = 2000
LEAST_CHANCE = 1e-150  # its square is still a float
GOLDEN_RATIO = (1 + 5**0.5) / 2
NOWHERE = -1
STEP = 2 * toy.REACH / (SIDE - 1)


class Bayes:
    """The truth behind `toy.points`.

    Parameters
    ----------
    shape, classes, noise : as for `toy.points`.

    Examples
    --------
    >>> round(Bayes("moons", classes=2, noise=0.35).error, 2)
    0.15
    """

    def __init__(self, shape: str, classes: int, noise: float) -> None:
        shapes = [
            toy.SHAPES[shape](np.full(SHAPE_POINTS, label), _evenly(SHAPE_POINTS), classes)
            for label in range(classes)
        ]
        if noise == 0:  # the shapes do not overlap, and no point falls between them
            self.error, self.best = 0.0, np.full((SIDE, SIDE), NOWHERE)
            self._fresh = np.c_[np.ravel(shapes).real, np.ravel(shapes).imag]
            self._regrets = 1 - np.eye(classes).repeat(SHAPE_POINTS, axis=0)
            return

        chances = np.empty((classes, SIDE, SIDE))  # that a point has this class and this cell
        for label, centres in enumerate(shapes):
            across, up = _cell_chances(centres.real, noise), _cell_chances(centres.imag, noise)
            chances[label] = up.T @ across / (SHAPE_POINTS * classes)
        total, likeliest = chances.sum(axis=0), chances.max(axis=0)
        self.error = float(np.sum(total - likeliest))
        # The likeliest class at each node, from the top left.
        self.best = np.where(likeliest > LEAST_CHANCE, chances.argmax(axis=0), NOWHERE)[::-1]

        row, column = _spread(total, FRESH_POINTS)
        self._fresh = np.c_[column, row] * STEP - toy.REACH
        posterior = (chances[:, row, column] / total[row, column]).T
        self._regrets = posterior.max(axis=1, keepdims=True) - posterior

    def errors_of(self, plane: Plane) -> np.ndarray:
        """kNN's chance of being wrong about a new point, for each k.

        It is the Bayes error, plus what kNN gives away at fresh points by naming a less likely
        class. Counting mistakes instead would add the labels' own luck, and could beat Bayes.
        """
        lost, done = np.zeros(plane.largest_k), 0
        for table in plane.survey(self._fresh, plane.largest_k):
            winners = evaluation.answers(plane.data, table, plane.weights)
            lost += np.take_along_axis(self._regrets[done : done + len(winners)], winners, 1).sum(0)
            done += len(winners)
        return self.error + lost / done


def _evenly(count: int) -> np.ndarray:
    return (np.arange(count) + 0.5) / count


def _spread(chances: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns of cells that follow the chances more evenly than a random draw.

    Rows come at even steps of chance. Steps of the golden ratio spread the cells within them.
    """
    rows = np.searchsorted(chances.sum(axis=1).cumsum(), _evenly(count))
    so_far = chances[rows].cumsum(axis=1)
    wanted = (np.arange(1, count + 1) * GOLDEN_RATIO % 1) * so_far[:, -1]
    return rows, np.sum(so_far < wanted[:, None], axis=1)


def _cell_chances(centres: np.ndarray, noise: float) -> np.ndarray:
    """Along one axis: the chance that noise takes each centre into each node's cell."""
    from scipy.special import ndtr

    edges = (np.arange(SIDE + 1) - 0.5) * STEP - toy.REACH
    edges[edges < -toy.EDGE], edges[edges > toy.EDGE] = -np.inf, np.inf  # points stop at the edge
    z = (edges - centres[:, None]) / noise
    tails = ndtr(-np.abs(z))  # far out, these keep the digits that 1 − tail would lose
    holds_centre = (z[:, :-1] < 0) & (z[:, 1:] >= 0)
    chances = np.where(holds_centre, 1 - tails[:, :-1] - tails[:, 1:], np.abs(np.diff(tails)))
    return np.where(chances < LEAST_CHANCE, 0, chances)
