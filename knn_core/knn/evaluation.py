"""How good is each k? A score is one of `MEASURES` or, for an amount, a root-mean-square error."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from knn_core import budget
from knn_core.data.dataset import Dataset, arrives_sorted, stratified_order
from knn_core.errors import InputError, check_choice, check_count
from knn_core.knn import algorithm, votes
from knn_core.knn.algorithm import Neighbours

DECIMALS = 12  # scores that agree this far differ only by rounding
Z_95 = 1.959964  # 95% of a normal distribution lies within so many standard deviations


class Counts(NamedTuple):
    """Numbers of rows, each with the shape (k, class)."""

    right: np.ndarray
    actual: np.ndarray
    predicted: np.ndarray
    positive: int | None  # of two classes, the one that is looked for


def _accuracy(counts: Counts) -> np.ndarray:
    return counts.right.sum(axis=1) / counts.actual.sum(axis=1)


def _balanced_accuracy(counts: Counts) -> np.ndarray:
    return _recall(counts._replace(positive=None))


def _precision(counts: Counts) -> np.ndarray:
    return _over_classes(counts, counts.right, counts.predicted, counts.actual + counts.predicted)


def _recall(counts: Counts) -> np.ndarray:
    return _over_classes(counts, counts.right, counts.actual, counts.actual)


def _f1(counts: Counts) -> np.ndarray:
    either = counts.actual + counts.predicted
    return _over_classes(counts, 2 * counts.right, either, either)


def _over_classes(
    counts: Counts, part: np.ndarray, whole: np.ndarray, occurs: np.ndarray
) -> np.ndarray:
    """The positive class's ratio or, without one, the mean over the classes that occur."""
    ratios = part / np.maximum(whole, 1)
    if counts.positive is not None:
        return ratios[:, counts.positive]
    return ratios.mean(axis=1, where=occurs > 0)


class Measure(NamedTuple):
    title: str
    of: Callable[[Counts], np.ndarray]


MEASURES = {
    "accuracy": Measure("Accuracy", _accuracy),
    "balanced": Measure("Balanced accuracy", _balanced_accuracy),
    "f1": Measure("F1", _f1),
    "precision": Measure("Precision", _precision),
    "recall": Measure("Recall", _recall),
}


def positive_class(data: Dataset) -> int | None:
    """Of two classes, the rarer among the training rows: the buyers, the ill, the spam."""
    return data.positive if len(data.class_names) == 2 else None


def largest_k(n_train: int, folds: int) -> int:
    """How many rows are left to search when the largest fold is held out."""
    check_count("folds", folds, 2, n_train, "the number of training rows")
    return n_train - math.ceil(n_train / folds)


def fold_rows(data: Dataset, folds: int) -> list[np.ndarray]:
    """Folds in row order, unless that would leave whole classes out."""
    y, regression = data.y_train, data.is_regression
    order = np.arange(len(y))
    if folds < len(y) and arrives_sorted(y, regression):
        order = stratified_order(y, 0, regression)
    return np.array_split(order, folds)


def without_self(table: Neighbours, own: np.ndarray) -> Neighbours:
    """For training rows as queries: drop each from its own list. `own` has their row numbers."""
    rows, k = table.indices.shape
    others = table.indices != own[:, None]
    others[others.all(axis=1), -1] = False  # earlier duplicates had already pushed it out
    return Neighbours(*(column[others].reshape(rows, k - 1) for column in table))


def answers(
    data: Dataset, table: Neighbours, weights: str, threshold: float = votes.MAJORITY
) -> np.ndarray:
    """Per row and k: the winning label or, for an amount, the mean.

    Of two classes, the positive one wins with more than `threshold` of the votes. The threshold
    of one half is the ordinary vote, in which a tie goes to the smaller label.
    """
    y, n_classes = data.y_train, len(data.class_names)
    if threshold != votes.MAJORITY:
        positive = positive_class(data)
        if positive is None or not 0 <= threshold <= 1:
            raise InputError(
                f"A vote threshold is a share from 0 to 1, for two classes. It is {threshold}, "
                f"and {data.name} has {len(data.class_names)} classes."
            )
        shares = _means(table, y == positive, weights)
        return np.where(shares > threshold, positive, 1 - positive)
    if data.is_regression:
        return _means(table, y, weights)
    return votes.by_k(algorithm.winner, table, y, weights, n_classes)


def _means(table: Neighbours, y: np.ndarray, weights: str) -> np.ndarray:
    with budget.reserve(4 * table.distances.nbytes):  # the weights, the products and their sums
        return algorithm.means(table, y, weights)


def ties(data: Dataset, table: Neighbours, weights: str) -> np.ndarray:
    """Per row and k: whether the ordinary vote is tied."""
    return votes.by_k(votes.is_tied, table, data.y_train, weights, len(data.class_names))


def vote_shares(data: Dataset, table: Neighbours, weights: str, given: np.ndarray) -> np.ndarray:
    """Per row and k: the share of the votes that went to the `given` answers."""
    tallies = algorithm.tallies(table, data.y_train, weights, len(data.class_names))
    rows = np.arange(len(given))
    pairs = zip(tallies, given.T, strict=True)
    return np.transpose([votes.shares(tally)[rows, answer] for tally, answer in pairs])


def grade(
    data: Dataset, given: np.ndarray, truth: np.ndarray, measure: str | None = None
) -> np.ndarray:
    """The score of each column of answers. Without a measure it is the accuracy or the error."""
    if data.is_regression:
        if measure is not None:
            raise InputError(f"{data.name} has an amount as its target, so leave out the measure.")
        return np.sqrt(np.mean((given - truth[:, None]) ** 2, axis=0))
    measure = "accuracy" if measure is None else measure
    check_choice("measure", measure, MEASURES)
    shape = given.shape[1], len(data.class_names)
    right = [np.bincount(truth[column == truth], minlength=shape[1]) for column in given.T]
    predicted = [np.bincount(column, minlength=shape[1]) for column in given.T]
    actual = np.broadcast_to(np.bincount(truth, minlength=shape[1]), shape)
    counts = Counts(np.array(right), actual, np.array(predicted), positive_class(data))
    return MEASURES[measure].of(counts)


def scores(
    data: Dataset,
    table: Neighbours,
    truth: np.ndarray,
    weights: str,
    measure: str | None = None,
    threshold: float = votes.MAJORITY,
) -> np.ndarray:
    """The score for k = 1, 2, ... up to the table's width."""
    return grade(data, answers(data, table, weights, threshold), truth, measure)


def fold_scores(
    data: Dataset,
    table: Neighbours,
    folds: int,
    weights: str,
    measure: str | None = None,
    threshold: float = votes.MAJORITY,
) -> np.ndarray:
    """The scores of the training rows' neighbours outside their fold, with the shape (k, fold).

    Small folds may lack a class. To choose k by a measure other than accuracy, pool them:
    pass the same table to `scores`.
    """
    given, truth = answers(data, table, weights, threshold), data.y_train
    return np.stack(
        [grade(data, given[rows], truth[rows], measure) for rows in fold_rows(data, folds)], axis=1
    )


def usual_answer(data: Dataset) -> float:
    """The training rows' commonest label or their mean: what one would say without neighbours."""
    y = data.y_train
    return float(y.mean()) if data.is_regression else int(np.bincount(y).argmax())


def baseline(data: Dataset, truth: np.ndarray, measure: str | None = None) -> float:
    """The score of always giving the usual answer."""
    return float(grade(data, np.full((len(truth), 1), usual_answer(data)), truth, measure)[0])


def beats(data: Dataset, score: np.ndarray | float, other: float) -> np.ndarray:
    """Whether a score is better than another: higher or, for an error, lower."""
    gain = np.round(np.subtract(score, other), DECIMALS)
    return gain < 0 if data.is_regression else gain > 0


def mean_of_folds(data: Dataset, by_fold: np.ndarray) -> np.ndarray:
    """Errors are averaged as squares, so that folds of one row still give the same measure."""
    if data.is_regression:
        return np.sqrt(np.mean(by_fold**2, axis=1))
    return by_fold.mean(axis=1)


def best_k(data: Dataset, by_k: np.ndarray) -> int:
    """The smallest k with the best score."""
    return int(np.argmin(by_k if data.is_regression else -by_k.round(DECIMALS))) + 1


def confidence_interval(accuracy: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's 95% interval for an accuracy measured on n rows."""
    z = Z_95
    spread = z * np.sqrt(accuracy * (1 - accuracy) / n + z**2 / (4 * n**2))
    middle, scale = accuracy + z**2 / (2 * n), 1 + z**2 / n
    return (middle - spread) / scale, (middle + spread) / scale
