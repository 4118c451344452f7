"""Which of a table's columns made a distance."""

import numpy as np


def column_shares(
    query: np.ndarray, neighbours: np.ndarray, metric: str, sources: np.ndarray
) -> np.ndarray:
    """Each column's share of each distance, as (neighbour, column); zeros at distance zero.

    The rows are features, and `sources` says which column each feature came from.
    """
    rows = np.vstack([query, neighbours]).astype(np.float64)
    if metric == "cosine":  # which is half the squared distance of rows scaled to length 1
        lengths = np.linalg.norm(rows, axis=1, keepdims=True)
        rows /= np.where(lengths > 0, lengths, 1)
    parts = np.abs(rows[1:] - rows[0]) ** (1 if metric == "l1" else 2)
    by_column = np.add.reduceat(parts, np.unique(sources, return_index=True)[1], axis=1)
    totals = by_column.sum(axis=1, keepdims=True)
    return by_column / np.where(totals > 0, totals, 1)
