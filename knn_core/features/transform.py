"""The function from rows to features, and how it is applied to many rows."""

from collections.abc import Callable

import numpy as np

from knn_core import budget
from knn_core.progress import track

type Transform = Callable[[np.ndarray], np.ndarray]
BLOCK_VALUES = 500_000  # transformed at a time, so that temporaries stay in the processor's cache


def unchanged(X: np.ndarray) -> np.ndarray:
    """The transform of the raw features."""
    return X


def in_blocks(transform: Transform, X: np.ndarray) -> np.ndarray:
    """The features of any number of rows, in little more memory than they take themselves."""
    if transform is unchanged or not len(X):
        return X
    step = max(1, BLOCK_VALUES // X.shape[1])
    first = transform(X[:step])
    with budget.reserve(len(X) * first[0].nbytes):
        result = np.empty((len(X), first.shape[1]), first.dtype)
        result[:step] = first
        for start in track(range(step, len(X), step), "Computing features"):
            result[start : start + step] = transform(X[start : start + step])
    return result
