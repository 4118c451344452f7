"""What the pages and the models read from the tallies of `algorithm.py`, for one k or for all."""

from collections.abc import Callable, Iterator

import numpy as np

from knn_core import budget
from knn_core.knn.algorithm import Neighbours, tallies, winner

USUAL_K = 5
MAJORITY = 0.5  # the vote threshold that gives the ordinary vote
WEIGHTS = ("uniform", "distance")
BLOCK_CELLS = 500_000  # queries × (classes + k) at a time, however many there are of each

type Reading = Callable[[np.ndarray], np.ndarray]
"""From votes, as (query, class), to one value for each query."""


def runner_up_in_a_tie(votes: np.ndarray) -> np.ndarray:
    """The largest label with most votes. Without a tie, that is the winner."""
    return votes.shape[-1] - 1 - winner(votes[..., ::-1])


def is_tied(votes: np.ndarray) -> np.ndarray:
    """Whether several classes have most votes."""
    return winner(votes) != runner_up_in_a_tie(votes)


def shares(votes: np.ndarray) -> np.ndarray:
    """Each class's share of the votes."""
    return votes / votes.sum(axis=-1, keepdims=True)


def tally(table: Neighbours, y: np.ndarray, weights: str, n_classes: int) -> np.ndarray:
    """The votes of all the neighbours in the table, as (query, class)."""
    *_, votes = tallies(table, y, weights, n_classes)
    return votes


def tally_by_k(table: Neighbours, y: np.ndarray, weights: str, n_classes: int) -> np.ndarray:
    """The votes for a table of one query, as (k, class)."""
    return np.array([votes[0].copy() for votes in tallies(table, y, weights, n_classes)])


def at_last(read: Reading, table: Neighbours, y: np.ndarray, weights: str) -> np.ndarray:
    """Per query, what `read` gives once all the neighbours in the table have voted."""
    n_classes = int(y.max()) + 1
    blocks = _blocks(table, n_classes)
    return np.concatenate([read(tally(block, y, weights, n_classes)) for block in blocks])


def by_k(
    read: Reading, table: Neighbours, y: np.ndarray, weights: str, n_classes: int
) -> np.ndarray:
    """Per query, a column for each k: what `read` gives once the first k have voted."""
    with budget.reserve(2 * table.indices.nbytes):
        parts = [
            np.array([read(votes) for votes in tallies(block, y, weights, n_classes)])
            for block in _blocks(table, n_classes)
        ]
        return np.hstack(parts).T


def _blocks(table: Neighbours, n_classes: int) -> Iterator[Neighbours]:
    queries, k = table.indices.shape
    step = max(1, BLOCK_CELLS // (n_classes + k))
    for start in range(0, max(1, queries), step):
        rows = slice(start, start + step)
        yield Neighbours(table.distances[rows], table.indices[rows])
