"""Which of a table's columns made a distance.

The rows are features, and `sources` says which column each feature came from.
"""

import numpy as np

from knn_core.data.dataset import Dataset


def sources_of(data: Dataset) -> np.ndarray:
    return data.encoding.sources if data.encoding else np.arange(data.X_train.shape[1])


def column_terms(
    query: np.ndarray, neighbours: np.ndarray, metric: str, sources: np.ndarray
) -> np.ndarray:
    """What each column adds to the sum in the metric's formula, as (neighbour, column)."""
    query, neighbours = query.astype(np.float64), neighbours.astype(np.float64)
    if metric == "cosine":
        terms = neighbours * query
    else:
        terms = np.abs(neighbours - query) ** (1 if metric == "l1" else 2)
    return np.add.reduceat(terms, np.unique(sources, return_index=True)[1], axis=1)


def column_shares(
    query: np.ndarray, neighbours: np.ndarray, metric: str, sources: np.ndarray
) -> np.ndarray:
    """Each column's share of each distance, as (neighbour, column); zeros at distance zero."""
    rows = np.vstack([query, neighbours]).astype(np.float64)
    if metric == "cosine":  # which is half the squared distance of rows scaled to length 1
        lengths = np.linalg.norm(rows, axis=1, keepdims=True)
        rows, metric = rows / np.where(lengths > 0, lengths, 1), "l2"
    terms = column_terms(rows[0], rows[1:], metric, sources)
    totals = terms.sum(axis=1, keepdims=True)
    return terms / np.where(totals > 0, totals, 1)
