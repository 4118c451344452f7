"""Columns on one scale, so that each has the same say in a distance."""

from typing import TYPE_CHECKING

import numpy as np

from knn_core.data.dataset import Dataset

if TYPE_CHECKING:
    from knn_core.features.kinds import Features, Transform

FITTED_VALUES = 2_000_000  # at a time, since the scalers work on a float64 copy


def fit(data: Dataset, features: "Features") -> "Transform":
    from sklearn.preprocessing import MinMaxScaler, StandardScaler

    scaler = StandardScaler() if features.name == "standardised" else MinMaxScaler()
    X, kind = data.X_train, float_type(data.X_train)
    for block in np.array_split(X, min(len(X), X.size // FITTED_VALUES + 1)):
        scaler.partial_fit(block.astype(np.float64))
    if data.encoding and features.name == "standardised":
        # One-hot columns stay 0 or 1, or the rarer a category, the farther it would lie from all
        # others. Two categories then differ as much as two rows do, on average, in a number.
        scaler.mean_[data.encoding.is_one_hot], scaler.scale_[data.encoding.is_one_hot] = 0, 1
    return lambda rows: scaler.transform(rows.astype(kind))


def float_type(X: np.ndarray) -> type:
    """Features of pixels lose nothing that matters in float32, and take half the memory."""
    return np.float32 if X.dtype == np.uint8 else np.float64
