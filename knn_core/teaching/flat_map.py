"""Where the rows lie on a flat map."""

from typing import Any

import numpy as np

from knn_core.features.pca import principal_axes
from knn_core.features.transform import in_blocks
from knn_core.sparse_rows import Matrix, dense, is_sparse

MAP_VALUES = 3_000_000  # the map's axes are fitted on the first rows, up to this many values


def flat_map(train: Matrix, test: Matrix) -> np.ndarray:
    """The training rows, then the test rows, on the training rows' first two principal axes."""
    if is_sparse(train):
        return _of_sparse(train, test)
    sample = train[: max(2, MAP_VALUES // train.shape[1])]
    project = principal_axes(sample, min(2, *sample.shape))
    points = np.vstack([in_blocks(project, train), in_blocks(project, test)]).astype(np.float64)
    return np.pad(points, [(0, 0), (0, 2 - points.shape[1])])


def _of_sparse(train: Any, test: Any) -> np.ndarray:
    from sklearn.decomposition import PCA

    sample = train[: max(3, np.searchsorted(train.indptr, MAP_VALUES))].astype(np.float64)
    used = np.unique(sample.indices)  # no axis points along any other column
    train, test, sample = train[:, used], test[:, used], sample[:, used]
    if min(sample.shape) <= 2:  # too few for the solver that keeps them sparse
        return flat_map(dense(train), dense(test))
    if not (sample[1:] != sample[:-1]).nnz:  # equal rows have no axes
        return np.zeros((train.shape[0] + test.shape[0], 2))
    axes = PCA(2, svd_solver="arpack", random_state=0).fit(sample)
    return np.vstack([axes.transform(train), axes.transform(test)])
