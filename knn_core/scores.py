"""An experiment's scores in one call. Unlike `Experiment`, these use raw values unless told."""

from collections.abc import Iterable

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.errors import InputError
from knn_core.experiment import Experiment
from knn_core.features.extractors import Features


def accuracy_by_k(
    data: Dataset,
    ks: Iterable[int],
    metric: str = "l2",
    weights: str = "uniform",
    features: str | Features = "raw",
) -> np.ndarray:
    """The share of test rows classified correctly, for each k. It searches once.

    Parameters
    ----------
    data : a dataset with classes.
    ks : the numbers of neighbours to try.
    metric, weights, features : as for `Experiment`.

    Examples
    --------
    >>> from knn_core import load_dataset
    >>> print(accuracy_by_k(load_dataset("optdigits"), [1, 3]).round(3))
    [0.98  0.978]
    """
    run = Experiment(data, features, metric, weights)
    if data.is_regression:
        raise InputError(f"{data.name} has a continuous target and no accuracy. Use error_by_k.")
    return run.scores(ks)


def error_by_k(
    data: Dataset,
    ks: Iterable[int],
    metric: str = "l2",
    weights: str = "uniform",
    features: str | Features = "raw",
) -> np.ndarray:
    """The root-mean-square error on the test rows, for each k. It searches once.

    Parameters
    ----------
    data : a dataset with a continuous target.
    ks : the numbers of neighbours to try.
    metric, weights, features : as for `Experiment`.

    Examples
    --------
    >>> X, y = np.array([[0], [1], [2]]), np.array([0.0, 10, 20])
    >>> print(error_by_k(Dataset("line", X, y, X[:1], y[:1], []), [1, 2, 3]))
    [ 0.  5. 10.]
    """
    run = Experiment(data, features, metric, weights)
    if not data.is_regression:
        raise InputError(f"{data.name} has classes, not a continuous target. Use accuracy_by_k.")
    return run.scores(ks)


def cross_validate(
    data: Dataset,
    ks: Iterable[int],
    folds: int = 5,
    metric: str = "l2",
    weights: str = "uniform",
    features: str | Features = "raw",
) -> np.ndarray:
    """Each k's score on each fold of the training rows, with the shape (k, fold).

    Parameters
    ----------
    data : a dataset. Its test rows are not used.
    ks : the numbers of neighbours to try.
    folds : as many folds as training rows is leave-one-out.
    metric, weights, features : as for `Experiment`. Features are fitted anew in each fold.

    Examples
    --------
    >>> from knn_core import load_dataset
    >>> cross_validate(load_dataset("wine"), [1, 3, 5], folds=4).shape
    (3, 4)
    """
    return Experiment(data, features, metric, weights).cross_validate(ks, folds)
