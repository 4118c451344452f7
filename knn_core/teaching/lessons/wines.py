"""Two lessons on 178 wines: columns on different scales, and columns that are only noise."""

from typing import NamedTuple

import numpy as np

from knn_core.data.catalog import load_dataset
from knn_core.data.dataset import Dataset
from knn_core.experiment import Experiment
from knn_core.knn.algorithm import Neighbours, winner
from knn_core.knn.distances import l2_all_pairs
from knn_core.knn.evaluation import fold_rows
from knn_core.knn.votes import at_last
from knn_core.progress import report

K, FOLDS = 5, 5
NOISE_COLUMNS = (0, 5, 10, 20, 50, 100, 200, 500, 1000)
DRAWS = 10  # of the noise: a single one can help by luck


class Scale(NamedTuple):
    names: list[str]
    shares: np.ndarray  # each column's, of the squared distance between two wines
    accuracy: float


def all_wines() -> Dataset:
    """All as training rows, since these lessons cross-validate."""
    return load_dataset("wine").all_for_training()


def scale(features: str) -> Scale:
    run = Experiment(all_wines(), features)
    variance = run.fitted().X_train.var(axis=0)
    accuracy = run.cross_validate([K], FOLDS).mean()
    return Scale(run.data.feature_names, variance / variance.sum(), accuracy)


def irrelevant_features() -> np.ndarray:
    """For each of NOISE_COLUMNS, the mean accuracy with all columns and with the best 13."""
    wines, results = all_wines(), []
    for draw in range(DRAWS):
        report("Searching", draw / DRAWS)
        X = np.hstack([wines.X_train, noise(draw, len(wines.X_train))])
        results += [_in_fold(X, wines.y_train, held) for held in fold_rows(wines, FOLDS)]
    return np.mean(results, axis=0)


def noise(draw: int, rows: int) -> np.ndarray:
    return np.random.default_rng(draw).standard_normal((rows, NOISE_COLUMNS[-1]))


def _in_fold(X: np.ndarray, y: np.ndarray, held: np.ndarray) -> list[tuple[float, float]]:
    rest, real = np.delete(np.arange(len(y)), held), X.shape[1] - NOISE_COLUMNS[-1]
    X = (X - X[rest].mean(axis=0)) / X[rest].std(axis=0)
    train, test, labels = X[rest], X[held], y[rest]
    # The variance between the classes. On standardised columns it ranks them as the F-test does.
    classes = [train[labels == label] for label in np.unique(labels)]
    between = np.sum([len(rows) * rows.mean(axis=0) ** 2 for rows in classes], axis=0)

    def accuracy(columns: slice | np.ndarray) -> float:
        dists = l2_all_pairs(test[:, columns], train[:, columns])
        nearest = np.argsort(dists, axis=1)[:, :K]
        table = Neighbours(np.take_along_axis(dists, nearest, axis=1), nearest)
        return np.mean(at_last(winner, table, labels, "uniform") == y[held])

    widths = [real + columns for columns in NOISE_COLUMNS]
    return [(accuracy(slice(n)), accuracy(np.argsort(between[:n])[-real:])) for n in widths]
