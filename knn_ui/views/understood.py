"""What was understood of a visitor's files, in words."""

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.data.own.spelling import listed
from knn_ui.views import text


def summary(data: Dataset) -> str:
    """Plain text."""
    parts = [f"{len(data.X_train):,} training and {len(data.X_test):,} test rows"]
    parts.append("regression" if data.is_regression else f"{len(data.class_names)} classes")
    columns = data.records.columns if data.records else ()
    if data.image_shape:
        if data.class_names:
            parts[-1] += f": {listed([text.short(name) for name in data.class_names], 4)}"
        parts.append(f"images of {data.image_shape[1]}×{data.image_shape[0]} pixels")
    else:
        parts.append(_count(len(columns) or data.X_train.shape[1], "feature"))
    if data.encoding:
        if words := sum(bool(column.categories) for column in columns):
            parts[-1] += f", {words} one-hot"
        if gaps := sum(int(np.isnan(column.values).sum()) for column in columns):
            parts.append(f"{_count(gaps, 'gap')} filled")
    return " · ".join(parts) + "."


def _count(number: int, what: str) -> str:
    return f"{number:,} {what}" if number == 1 else f"{number:,} {what}s"
