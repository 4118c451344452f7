"""How good is each k? Scores are accuracies or, for a quantity, root-mean-square errors."""

from collections.abc import Iterable

import numpy as np

from knn_core import votes
from knn_core.dataset import Dataset, arrives_sorted, stratified_order
from knn_core.errors import InputError, check_count, check_k
from knn_core.features import Features
from knn_core.neighbours import Neighbours, without_self
from knn_core.progress import Progress, part, silent
from knn_core.space import Space


def accuracy_by_k(
    data: Dataset,
    ks: Iterable[int],
    metric: str = "l2",
    weights: str = "uniform",
    features: str | Features = "raw",
) -> np.ndarray:
    """The share of test rows classified correctly, for each k. It searches once."""
    if data.is_regression:
        raise InputError(f"{data.name} has a continuous target and no accuracy. Use error_by_k.")
    return _test_scores(data, ks, metric, weights, Features.of(features))


def error_by_k(
    data: Dataset,
    ks: Iterable[int],
    metric: str = "l2",
    weights: str = "uniform",
    features: str | Features = "raw",
) -> np.ndarray:
    """The root-mean-square error on the test rows of a continuous target, for each k."""
    if not data.is_regression:
        raise InputError(f"{data.name} has classes, not a continuous target. Use accuracy_by_k.")
    return _test_scores(data, ks, metric, weights, Features.of(features))


def cross_validate(
    data: Dataset,
    ks: Iterable[int],
    folds: int = 5,
    metric: str = "l2",
    weights: str = "uniform",
    features: str | Features = "raw",
) -> np.ndarray:
    """Each k's score on each fold of the training rows. A fold per row is leave-one-out."""
    positions = _positions(ks, largest_k(len(data.X_train), folds))
    table = held_out_neighbours(data, folds, positions.max() + 1, metric, Features.of(features))
    return fold_scores(data, table, folds, weights)[positions]


def largest_k(n_train: int, folds: int) -> int:
    """How many rows are left to search when the largest fold is held out."""
    check_count("folds", folds, 2, n_train, "the number of training rows")
    return n_train - -(-n_train // folds)


def fold_rows(data: Dataset, folds: int) -> list[np.ndarray]:
    """Folds in row order, unless that would leave whole classes out."""
    y, regression = data.y_train, data.is_regression
    shuffle = folds < len(y) and arrives_sorted(y, regression)
    return np.array_split(
        stratified_order(y, 0, regression) if shuffle else np.arange(len(y)), folds
    )


def held_out_neighbours(
    data: Dataset, folds: int, k: int, metric: str, features: Features, progress: Progress = silent
) -> Neighbours:
    """Each training row's neighbours outside its own fold."""
    size = len(data.X_train)
    if not features.learns:  # the same in every fold, so compute them once
        data = Space(data.take(slice(None), slice(0)), features, part(progress, 0, 0.3)).data
        features, progress = Features(), part(progress, 0.3, 1)
        if folds == size:
            return without_self(Space(data, features).search(data.X_train, k + 1, metric, progress))
    table = Neighbours(np.empty((size, k)), np.empty((size, k), np.intp))
    for number, held in enumerate(fold_rows(data, folds)):
        step = part(progress, number / folds, (number + 1) / folds)
        rest = np.delete(np.arange(size), held)
        space = Space(data.hold_out(rest, held), features, part(step, 0, 0.3))
        distances, indices = space.search(space.data.X_test, k, metric, part(step, 0.3, 1))
        table.distances[held], table.indices[held] = distances, rest[indices]
    return table


def outcomes(data: Dataset, table: Neighbours, truth: np.ndarray, weights: str) -> np.ndarray:
    """Per row and k: whether the prediction is right or, for a quantity, its squared error."""
    if data.is_regression:
        return (votes.means_by_k(table, data.y_train, weights) - truth[:, None]) ** 2
    return votes.winners_by_k(table, data.y_train, weights) == truth[:, None]


def scores(data: Dataset, table: Neighbours, truth: np.ndarray, weights: str) -> np.ndarray:
    """The score for k = 1, 2, ... up to the table's width."""
    return summary(data, outcomes(data, table, truth, weights), axis=0)


def fold_scores(data: Dataset, table: Neighbours, folds: int, weights: str) -> np.ndarray:
    """The scores of `held_out_neighbours`, with the shape (k, fold)."""
    results = outcomes(data, table, data.y_train, weights)
    return np.stack([summary(data, results[rows], axis=0) for rows in fold_rows(data, folds)], 1)


def summary(data: Dataset, results: np.ndarray, axis: int) -> np.ndarray:
    return np.sqrt(results.mean(axis)) if data.is_regression else results.mean(axis)


def mean_of_folds(data: Dataset, by_fold: np.ndarray) -> np.ndarray:
    """Errors are averaged as squares, so that folds of one row still give the same measure."""
    return summary(data, by_fold**2 if data.is_regression else by_fold, axis=1)


def best_k(data: Dataset, by_k: np.ndarray) -> int:
    """The smallest k with the best score."""
    return int(np.argmin(by_k if data.is_regression else -by_k.round(12))) + 1


def confidence_interval(accuracy: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's 95% interval for an accuracy measured on n rows."""
    z = 1.959964
    spread = z * np.sqrt(accuracy * (1 - accuracy) / n + z**2 / (4 * n**2))
    middle, scale = accuracy + z**2 / (2 * n), 1 + z**2 / n
    return (middle - spread) / scale, (middle + spread) / scale


def _test_scores(
    data: Dataset, ks: Iterable[int], metric: str, weights: str, features: Features
) -> np.ndarray:
    positions, space = _positions(ks, len(data.X_train)), Space(data, features)
    table = space.search(space.data.X_test, positions.max() + 1, metric)
    return scores(data, table, data.y_test, weights)[positions]


def _positions(ks: Iterable[int], n_train: int) -> np.ndarray:
    if not isinstance(ks, Iterable) or not (checked := [check_k(k, n_train) for k in ks]):
        raise InputError("ks must list at least one k, as in [1, 3, 5].")
    return np.array(checked) - 1
