"""All of k-nearest-neighbours: measure the distances, take the k nearest, and let them vote.

Nothing is learnt: the training rows are the model. Every faster path in this package is tested
against this file, and every vote on every page is counted by `tallies`.

>>> X_train, y_train = np.array([[0, 0], [1, 0], [8, 9], [9, 9]]), np.array([0, 0, 1, 1])
>>> predict(X_train, y_train, queries=np.array([[2, 1], [7, 7]]), k=3)
array([0, 1])
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

type Distance = Callable[[np.ndarray, np.ndarray], np.ndarray]  # from one row to one or many


# 1. How far apart are two rows?


def l2(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.sqrt(np.sum((a - b) ** 2, axis=-1))


def l1(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.sum(np.abs(a - b), axis=-1)


def cosine(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    squares = np.sum(a * a, axis=-1) * np.sum(b * b, axis=-1)
    return one_minus_cosine(np.sum(a * b, axis=-1), squares)


def one_minus_cosine(dot: np.ndarray, squares: np.ndarray) -> np.ndarray:
    # Dividing before the root makes equal angles tie exactly. An all-zero row is at distance 1.
    return 1 - np.sign(dot) * np.sqrt(np.minimum(dot * dot / (squares + (squares == 0)), 1))


# 2. Which training rows are nearest?


class Neighbours(NamedTuple):
    """The neighbour table: a row per query, and a column per neighbour, nearest first."""

    distances: np.ndarray
    indices: np.ndarray  # the neighbours' places among the training rows

    def first(self, k: int) -> Neighbours:
        """The table for a smaller k."""
        return Neighbours(self.distances[:, :k], self.indices[:, :k])

    def of(self, query: int) -> Neighbours:
        """The table of one query alone."""
        return Neighbours(self.distances[[query]], self.indices[[query]])


def search(X_train: np.ndarray, queries: np.ndarray, k: int, distance: Distance = l2) -> Neighbours:
    """Measure how far each query is from every training row, and keep the k nearest."""
    rows = X_train.astype(np.float64)  # as bytes, 3 - 5 would be 254
    return nearest_in(np.array([distance(query, rows) for query in queries.astype(np.float64)]), k)


def nearest_in(dists: np.ndarray, k: int) -> Neighbours:
    """The k smallest in each row of a matrix. Of equal distances, the earlier comes first."""
    indices = np.empty((len(dists), k), np.intp)
    for i, row in enumerate(dists):
        close = np.flatnonzero(row <= np.partition(row, k - 1)[k - 1])  # only these need sorting
        indices[i] = close[np.argsort(row[close], kind="stable")[:k]]
    return Neighbours(np.take_along_axis(dists, indices, axis=1), indices)


# 3. What do they say?


def weigh(distances: np.ndarray, weights: str) -> np.ndarray:
    """Each neighbour's say: 1, or 1/d. If some are at distance zero, 1/d gives only them a say."""
    if weights == "uniform":
        return np.ones(distances.shape)
    at_zero = distances == 0
    return np.where(at_zero[:, :1], at_zero, 1 / np.where(at_zero, 1, distances))


def tallies(table: Neighbours, y: np.ndarray, weights: str, n_classes: int) -> Iterator[np.ndarray]:
    """The votes, as (query, class), after the nearest neighbour has voted, then the next, ...

    So one pass answers for every k. It is always the same array, which grows in place.
    """
    votes = np.zeros((len(table.indices), n_classes))
    starts = n_classes * np.arange(len(votes))  # of each query's row, with the rows end to end
    for labels, say in zip(y[table.indices.T], weigh(table.distances, weights).T, strict=True):
        np.add.at(votes.ravel(), starts + labels, say)
        yield votes


def winner(votes: np.ndarray) -> np.ndarray:
    """The class with most votes. In a tie, the smallest label wins."""
    return votes.argmax(axis=-1)


def means(table: Neighbours, y: np.ndarray, weights: str) -> np.ndarray:
    """For amounts there is no vote. Column k - 1 is the mean of the first k neighbours' values."""
    say = weigh(table.distances, weights)
    return np.cumsum(say * y[table.indices], axis=1) / np.cumsum(say, axis=1)


# All three together.


def predict(
    X_train: np.ndarray,
    y_train: np.ndarray,
    queries: np.ndarray,
    k: int,
    distance: Distance = l2,
    weights: str = "uniform",
) -> np.ndarray:
    """Each query's class. Labels are 0, 1, 2, ..."""
    table = search(X_train, queries, k, distance)
    *_, votes = tallies(table, y_train, weights, y_train.max() + 1)
    return winner(votes)
