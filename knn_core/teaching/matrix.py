"""A corner of the distance matrix, small enough that every cell can be seen and clicked."""

from typing import NamedTuple

import numpy as np

from knn_core.experiment import Experiment
from knn_core.knn.distances import METRICS
from knn_core.sparse_rows import written_out

MOST_TEST, MOST_TRAIN = 60, 120


class Matrix(NamedTuple):
    dists: np.ndarray
    test: np.ndarray  # the number of the test row in each row of `dists`
    train: np.ndarray  # and of the training row in each column


def corner(run: Experiment, by_label: bool) -> Matrix:
    """The distances between the first rows, in their own order or sorted by label."""
    X_train = run.fitted().X_train
    X_test = run.test_features()
    test, train = (
        np.argsort(y, kind="stable") if by_label else np.arange(len(y))
        for y in (run.data.y_test[:MOST_TEST], run.data.y_train[:MOST_TRAIN])
    )
    rows = (part.astype(np.float64) for part in written_out(X_test[test], X_train[train]))
    return Matrix(METRICS[run.metric].all_pairs(*rows), test, train)
