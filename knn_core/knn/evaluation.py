"""How good is each k? Scores are accuracies or, for an amount, root-mean-square errors."""

import numpy as np

from knn_core.data.dataset import Dataset, arrives_sorted, stratified_order
from knn_core.errors import check_count
from knn_core.knn import votes
from knn_core.knn.neighbours import Neighbours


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


def answers(data: Dataset, table: Neighbours, weights: str) -> np.ndarray:
    """Per row and k: the winning label or, for an amount, the mean."""
    if data.is_regression:
        return votes.means_by_k(table, data.y_train, weights)
    return votes.winners_by_k(table, data.y_train, weights)


def outcomes(data: Dataset, table: Neighbours, truth: np.ndarray, weights: str) -> np.ndarray:
    """Per row and k: whether the answer is right or, for an amount, its squared error."""
    given, truth = answers(data, table, weights), truth[:, None]
    return (given - truth) ** 2 if data.is_regression else given == truth


def scores(data: Dataset, table: Neighbours, truth: np.ndarray, weights: str) -> np.ndarray:
    """The score for k = 1, 2, ... up to the table's width."""
    return summary(data, outcomes(data, table, truth, weights), axis=0)


def fold_scores(data: Dataset, table: Neighbours, folds: int, weights: str) -> np.ndarray:
    """The scores of the training rows' neighbours outside their fold, with the shape (k, fold)."""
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
