"""From neighbours to an answer: weigh them, then count votes or take the mean."""

from typing import NamedTuple

import numpy as np

from knn_core.errors import check_choice
from knn_core.knn.neighbours import Neighbours

USUAL_K = 5
WEIGHTS = ("uniform", "distance")
TALLY_CELLS = 2_000_000  # counted at a time, however many classes there are


class Vote(NamedTuple):
    winner: np.ndarray  # per query, the label with most votes; of several, the smallest
    tied: np.ndarray  # per query, whether there were several


def weigh(distances: np.ndarray, weights: str) -> np.ndarray:
    """Each neighbour's say: 1, or 1/d. If some are at distance zero, 1/d gives only them a say."""
    check_choice("weights", weights, WEIGHTS)
    if weights == "uniform":
        return np.ones(distances.shape)
    at_zero = distances == 0
    return np.where(at_zero[:, :1], at_zero, 1 / np.where(at_zero, 1, distances))


def tally(table: Neighbours, y: np.ndarray, weights: str, n_classes: int) -> np.ndarray:
    """The votes for each class, with the shape (queries, classes)."""
    queries = len(table.indices)
    cells = y[table.indices] + n_classes * np.arange(queries)[:, None]
    say = weigh(table.distances, weights)
    return np.bincount(cells.ravel(), say.ravel(), queries * n_classes).reshape(-1, n_classes)


def vote(table: Neighbours, y: np.ndarray, weights: str) -> Vote:
    """The vote of all the neighbours in the table. Labels are 0, 1, 2, ..."""
    n_classes = int(y.max()) + 1
    result = Vote(np.empty(len(table.indices), np.intp), np.empty(len(table.indices), bool))
    step = max(1, TALLY_CELLS // n_classes)
    for start in range(0, len(table.indices), step):
        rows = slice(start, start + step)
        votes = tally(Neighbours(table.distances[rows], table.indices[rows]), y, weights, n_classes)
        result.winner[rows] = votes.argmax(axis=1)
        result.tied[rows] = (votes == votes.max(axis=1, keepdims=True)).sum(axis=1) > 1
    return result


def winners_by_k(table: Neighbours, y: np.ndarray, weights: str) -> np.ndarray:
    """Column k - 1 is the winner among the first k neighbours, counted in one pass."""
    labels, say = y[table.indices].T.copy(), weigh(table.distances, weights).T.copy()
    queries = np.arange(len(table.indices))
    votes = np.zeros((len(queries), int(y.max()) + 1))
    winners = np.empty_like(labels)
    for rank, label in enumerate(labels):
        votes[queries, label] += say[rank]
        winners[rank] = votes.argmax(axis=1)
    return winners.T


def means_by_k(table: Neighbours, y: np.ndarray, weights: str) -> np.ndarray:
    """Column k - 1 is the weighted mean of the first k neighbours' values."""
    say = weigh(table.distances, weights)
    return np.cumsum(say * y[table.indices], axis=1) / np.cumsum(say, axis=1)


def mean(table: Neighbours, y: np.ndarray, weights: str) -> np.ndarray:
    return means_by_k(table, y, weights)[:, -1]
