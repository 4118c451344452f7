"""The scalers and PCA: scikit-learn's values, whatever else is in a row's batch."""

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from knn_core import Dataset, Features


def table(X):
    y = np.arange(len(X)) % 2
    return Dataset("table", X, y, X, y, ["a", "b"])


@pytest.mark.parametrize("dtype", [np.uint8, np.float64])
@pytest.mark.parametrize(
    "name, scaler", [("standardised", StandardScaler), ("min-max", MinMaxScaler)]
)
def test_scaling_is_scikit_learns(dtype, name, scaler):
    X = np.random.default_rng(0).integers(0, 256, (3000, 5)).astype(dtype)
    X[:, 1:4] = 0, 255, 255
    X[7, 3] = 254
    before, found = X.copy(), Features(name).fit(table(X))(X)
    np.testing.assert_allclose(found, scaler().fit_transform(X.astype(float)), atol=1e-3)
    np.testing.assert_array_equal(X, before)


def test_pca_keeps_as_much_variance_as_the_exact_axes(dataset):
    X = dataset("mnist-sample").X_train[:1000]
    kept = Features("pca").fit(table(X))(X).var(axis=0, ddof=1)
    exact = PCA(30, svd_solver="covariance_eigh").fit(X.astype(float)).explained_variance_
    np.testing.assert_allclose(kept, exact, rtol=0.01)


@pytest.mark.parametrize("dtype", [np.uint8, np.float64])
@pytest.mark.parametrize("name", ["standardised", "min-max", "pca"])
def test_a_rows_features_do_not_depend_on_its_batch(dtype, name):
    X = np.random.default_rng(0).integers(0, 256, (90, 301)).astype(dtype)
    transform = Features(name).fit(table(X))
    for size in (1, 7):
        batches = [transform(X[start : start + size]) for start in range(0, len(X), size)]
        np.testing.assert_array_equal(np.vstack(batches), transform(np.asfortranarray(X)))
