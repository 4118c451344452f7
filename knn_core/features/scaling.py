"""Columns on one scale, so that each has the same say in a distance."""

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.features.transform import Transform

FITTED_VALUES = 2_000_000  # at a time, since the scaler works on a float64 copy
SUMMED_ROWS = 256  # so many bytes add up within 16 bits


def standardise(data: Dataset) -> Transform:
    """Each column's mean becomes 0, and its standard deviation 1."""
    from sklearn.preprocessing import StandardScaler

    X, scaler = data.X_train, StandardScaler(copy=False)
    if X.dtype == np.uint8:
        scaler.fit(_two_rows_like(X))
    else:
        for block in np.array_split(X, min(len(X), X.size // FITTED_VALUES + 1)):
            scaler.partial_fit(block.astype(np.float64))
    if data.encoding:
        # One-hot columns stay 0 or 1, or the rarer a category, the farther it would lie from all
        # others. Two categories then differ as much as two rows do, on average, in a number.
        scaler.mean_[data.encoding.is_one_hot], scaler.scale_[data.encoding.is_one_hot] = 0, 1
    kind = float_type(X)
    return lambda rows: scaler.transform(rows.astype(kind))


def min_max(data: Dataset) -> Transform:
    """Each column's smallest value becomes 0, and its largest 1."""
    from sklearn.preprocessing import MinMaxScaler

    X, kind = data.X_train, float_type(data.X_train)
    scaler = MinMaxScaler(copy=False).fit(np.array([X.min(axis=0), X.max(axis=0)], np.float64))
    return lambda rows: scaler.transform(rows.astype(kind))


def _two_rows_like(pixels: np.ndarray) -> np.ndarray:
    """Two rows with the same means and variances. Summing bytes is ten times as fast as floats."""
    sums, squares = np.zeros((2, pixels.shape[1]))
    for start in range(0, len(pixels), SUMMED_ROWS):
        block = pixels[start : start + SUMMED_ROWS].astype(np.uint16)
        sums += block.sum(axis=0, dtype=np.uint16)
        squares += (block * block).sum(axis=0, dtype=np.uint32)
    mean = sums / len(pixels)
    spread = np.sqrt(squares / len(pixels) - mean**2)
    return np.array([mean - spread, mean + spread])


def float_type(X: np.ndarray) -> type:
    """Features of pixels lose nothing that matters in float32, and take half the memory."""
    return np.float32 if X.dtype == np.uint8 else np.float64
