"""Which classes are confused with which, and where the rows lie on a flat map."""

from typing import NamedTuple

import numpy as np

from knn_core.dataset import Dataset
from knn_core.features import Features, most_components, transformed

MAP_VALUES = 3_000_000  # the map's axes are fitted on the first rows, up to this many values


class Report(NamedTuple):
    """Per class. A share of nothing is zero."""

    precision: np.ndarray
    recall: np.ndarray
    f1: np.ndarray


def confusion(truth: np.ndarray, predicted: np.ndarray, n_classes: int) -> np.ndarray:
    """Counts, with a row per true class and a column per predicted class."""
    cells = truth.astype(np.intp) * n_classes + predicted
    return np.bincount(cells, minlength=n_classes**2).reshape(n_classes, n_classes)


def report(counts: np.ndarray) -> Report:
    right, predicted, true = counts.diagonal(), counts.sum(axis=0), counts.sum(axis=1)
    wholes = (predicted, true, (predicted + true) / 2)
    return Report(*(right / np.where(whole, whole, 1) for whole in wholes))


def worst_cell(counts: np.ndarray) -> tuple[int, int]:
    """The commonest mistake or, if there is none, the fullest cell."""
    wrong = counts - np.diag(counts.diagonal())
    return divmod(int((wrong if wrong.any() else counts).argmax()), len(counts))


def flat_map(data: Dataset) -> np.ndarray:
    """The training rows, then the test rows, on the first two principal axes."""
    sample = data.take(slice(max(2, MAP_VALUES // data.X_train.shape[1])), slice(0))
    flat = transformed(data, Features("pca", min(2, most_components(data))).fit(sample))
    points = np.vstack([flat.X_train, flat.X_test]).astype(np.float64)
    return np.pad(points, [(0, 0), (0, 2 - points.shape[1])])
