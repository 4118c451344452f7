"""Which classes are confused with which, and where the rows lie on a flat map."""

import numpy as np

from knn_core.features.pca import principal_axes

MAP_VALUES = 3_000_000  # the map's axes are fitted on the first rows, up to this many values


def confusion(truth: np.ndarray, predicted: np.ndarray, n_classes: int) -> np.ndarray:
    """Counts, with a row per true class and a column per predicted class."""
    cells = truth.astype(np.intp) * n_classes + predicted
    return np.bincount(cells, minlength=n_classes**2).reshape(n_classes, n_classes)


def worst_cell(counts: np.ndarray) -> tuple[int, int]:
    """The commonest mistake or, if there is none, the fullest cell."""
    wrong = counts - np.diag(counts.diagonal())
    return divmod(int((wrong if wrong.any() else counts).argmax()), len(counts))


def flat_map(train: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The rows on the first two principal axes of the training rows."""
    sample = train[: max(2, MAP_VALUES // train.shape[1])]
    points = principal_axes(sample, min(2, *sample.shape))(rows).astype(np.float64)
    return np.pad(points, [(0, 0), (0, 2 - points.shape[1])])
