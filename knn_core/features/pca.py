"""Principal components: the few directions in which the training rows vary most."""

import numpy as np

from knn_core import budget
from knn_core.data.dataset import Dataset
from knn_core.errors import check_count
from knn_core.features.scaling import float_type
from knn_core.features.transform import Transform

USUAL_COMPONENTS = 30
PCA_VALUES = 50_000_000  # it is fitted on as many evenly spaced training rows as fit in this
PASSES, SPARE_AXES = 4, 18  # with these, iteration finds each axis's variance within 1%
ITERATED_FROM = 500  # rows and columns; with fewer of either, the exact axes are as quick


def fit(data: Dataset, components: int | None = None) -> Transform:
    most = min(data.X_train.shape)
    count = min(USUAL_COMPONENTS, most) if components is None else components
    why = "the training rows or their width, whichever is less"
    check_count("The number of components", count, 1, most, why)
    sample = data.X_train[:: data.X_train.size // PCA_VALUES + 1]
    # A copy as floats, and the products of its columns, which their decomposition triples.
    with budget.reserve(np.dtype(float_type(sample)).itemsize * (sample.size + 3 * most**2)):
        return principal_axes(sample, count)


def principal_axes(X: np.ndarray, count: int) -> Transform:
    """The function from rows to their coordinates on the first axes of `X`."""
    from sklearn.decomposition import PCA

    sample: np.ndarray = X.astype(float_type(X))
    centre = sample.mean(axis=0)
    sample -= centre
    size, width = sample.shape
    room = count + max(SPARE_AXES, count // 2)
    with np.errstate(all="ignore"):  # identical rows have no variance to share out
        # With ten rows to a column, scikit-learn has a quick exact way.
        if min(size, width) > max(ITERATED_FROM, room) and size < 10 * width:
            basis = _likely_directions(sample, room)
            axes = (
                PCA(count, svd_solver="covariance_eigh").fit(sample @ basis).components_ @ basis.T
            )
        else:
            axes = PCA(count, copy=False, random_state=0).fit(sample).components_.copy()
    # A matrix product would round a row's coordinates differently in batches of other sizes.
    return lambda rows: np.vecdot(np.subtract(rows, centre, order="C")[:, None], axes)


def _likely_directions(centred: np.ndarray, count: int) -> np.ndarray:
    """Orthonormal columns that span the first axes: each pass turns them towards more variance.

    scikit-learn's own iteration takes turns between NumPy's BLAS and SciPy's, whose threads then
    fight over the cores.
    """
    basis = np.random.default_rng(0).standard_normal((centred.shape[1], count), centred.dtype)
    for _ in range(PASSES):
        basis = np.linalg.qr(((centred @ basis).T @ centred).T)[0]
    return basis
