"""The learning curve: the test score against the number of training rows."""

from dataclasses import replace

import numpy as np

from knn_core.experiment import Experiment
from knn_core.features.extractors import Features

FEWEST_ROWS = 10  # with fewer, a score is mostly luck


def sizes(n_train: int, fewest: int) -> list[int]:
    """All the rows, half of them, a quarter and so on, smallest first."""
    halves = (n_train // 2**halvings for halvings in range(1, n_train.bit_length()))
    return sorted([n_train, *(n for n in halves if n >= fewest)])


def learning_curve(run: Experiment, largest_k: int) -> dict[int, np.ndarray]:
    """For each size, the scores of the first so many training rows, for k = 1, 2, ..."""
    n_train, data, features = run.sizes.n_train, run.data, run.features
    ks = range(1, min(largest_k, n_train) + 1)
    curve = {n_train: run.scores(ks)}
    if not run.learns:  # the features are the same at every size, so compute them once
        X_train, X_test = run.fitted().X_train, run.test_features()
        data, features = replace(data, X_train=X_train, X_test=X_test, encoding=None), Features()
    fewest = max(FEWEST_ROWS, features.components or 0)  # PCA needs a row for each component
    for n in sizes(n_train, fewest)[:-1]:
        fewer = Experiment(data.take(slice(n), slice(None)), features, run.metric, run.weights)
        curve[n] = fewer.scores(ks[:n])
    return dict(sorted(curve.items()))
