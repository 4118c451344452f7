"""Principal components: the few directions in which the training rows vary most."""

from typing import TYPE_CHECKING

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.errors import check_count
from knn_core.features.scaling import float_type

if TYPE_CHECKING:
    from knn_core.features.kinds import Features, Transform

USUAL_COMPONENTS = 30
PCA_VALUES = 50_000_000  # it is fitted on as many evenly spaced training rows as fit in this
# For wide rows the axes are found by iteration. With more spare axes than scikit-learn's 10, four
# passes find them as well as its seven, and sooner.
PASSES, SPARE_AXES = 4, 18


def fit(data: Dataset, features: "Features") -> "Transform":
    most = min(data.X_train.shape)
    count = min(USUAL_COMPONENTS, most) if features.components is None else features.components
    why = "the training rows or their width, whichever is less"
    check_count("The number of components", count, 1, most, why)
    return principal_axes(data.X_train[:: data.X_train.size // PCA_VALUES + 1], count)


def principal_axes(X: np.ndarray, count: int) -> "Transform":
    """The function from rows to their coordinates on the first axes of `X`."""
    from sklearn.decomposition import PCA

    sample: np.ndarray = X.astype(float_type(X))
    centre = sample.mean(axis=0)
    sample -= centre
    pca = PCA(count, copy=False, random_state=0)
    pca.set_params(iterated_power=PASSES, n_oversamples=max(SPARE_AXES, count // 2))
    with np.errstate(all="ignore"):  # identical rows have no variance to share out
        axes = pca.fit(sample).components_.copy()
    # A matrix product would round a row's coordinates differently in batches of other sizes.
    return lambda rows: np.vecdot(np.subtract(rows, centre, order="C")[:, None], axes)
