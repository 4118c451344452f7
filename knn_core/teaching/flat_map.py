"""Where the rows lie on a flat map."""

import numpy as np

from knn_core.features.pca import principal_axes
from knn_core.features.transform import in_blocks

MAP_VALUES = 3_000_000  # the map's axes are fitted on the first rows, up to this many values


def flat_map(train: np.ndarray, test: np.ndarray) -> np.ndarray:
    """The training rows, then the test rows, on the training rows' first two principal axes."""
    sample = train[: max(2, MAP_VALUES // train.shape[1])]
    project = principal_axes(sample, min(2, *sample.shape))
    points = np.vstack([in_blocks(project, train), in_blocks(project, test)]).astype(np.float64)
    return np.pad(points, [(0, 0), (0, 2 - points.shape[1])])
