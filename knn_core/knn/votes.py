"""From neighbours to an answer: weigh them, then count votes or take the mean."""

from typing import NamedTuple

import numpy as np

from knn_core.errors import check_choice
from knn_core.knn.neighbours import Neighbours

USUAL_K = 5
MAJORITY = 0.5  # the vote threshold that gives the ordinary vote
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
    cells = y[table.indices] + n_classes * np.arange(queries)[:, None]  # (query, class), flat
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
        result.winner[rows], result.tied[rows] = decide(votes)
    return result


def decide(votes: np.ndarray) -> Vote:
    """The outcome of each row of a tally."""
    has_most = votes == votes.max(axis=1, keepdims=True)
    return Vote(winner=votes.argmax(axis=1), tied=has_most.sum(axis=1) > 1)


def tally_by_k(table: Neighbours, y: np.ndarray, weights: str, n_classes: int) -> np.ndarray:
    """For one query: the votes for each class, with the shape (k, classes)."""
    [labels], [say] = y[table.indices], weigh(table.distances, weights)
    return np.cumsum(say[:, None] * (labels[:, None] == np.arange(n_classes)), axis=0)


def winners_by_k(table: Neighbours, y: np.ndarray, weights: str) -> np.ndarray:
    """Column k - 1 is the winner among the first k neighbours, counted in one pass."""
    labels, say = y[table.indices].T.copy(), weigh(table.distances, weights).T.copy()
    n_classes = int(y.max()) + 1
    first_cell = n_classes * np.arange(len(table.indices))
    votes = np.zeros(n_classes * len(table.indices))
    winners = np.empty_like(labels)
    leader, lead = labels[0], np.zeros(len(table.indices))
    for rank, label in enumerate(labels):  # only the class that gains a vote can take the lead
        cells = first_cell + label
        gained = votes[cells] + say[rank]
        votes[cells] = gained
        overtakes = (gained > lead) | ((gained == lead) & (label < leader))
        leader, lead = np.where(overtakes, label, leader), np.maximum(gained, lead)
        winners[rank] = leader
    return winners.T


def ties_by_k(table: Neighbours, y: np.ndarray, weights: str) -> np.ndarray:
    """Column k - 1 says whether the vote is tied: then reversing the labels changes it."""
    last = int(y.max())
    return winners_by_k(table, y, weights) != last - winners_by_k(table, last - y, weights)


def shares_by_k(table: Neighbours, y: np.ndarray, weights: str, label: int) -> np.ndarray:
    """Column k - 1 is one class's share of the first k neighbours' votes."""
    return means_by_k(table, y == label, weights)


def winners_above(shares: np.ndarray, label: int, threshold: float) -> np.ndarray:
    """Of two classes, `label` wins with more than this share of the votes."""
    return np.where(shares > threshold, label, 1 - label)


def means_by_k(table: Neighbours, y: np.ndarray, weights: str) -> np.ndarray:
    """Column k - 1 is the weighted mean of the first k neighbours' values."""
    say = weigh(table.distances, weights)
    return np.cumsum(say * y[table.indices], axis=1) / np.cumsum(say, axis=1)


def mean(table: Neighbours, y: np.ndarray, weights: str) -> np.ndarray:
    return means_by_k(table, y, weights)[:, -1]
