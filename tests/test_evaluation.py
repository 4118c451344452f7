"""Published results, and scikit-learn's answers for features, folds and reports."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage
from scipy.stats import binomtest
from sklearn import metrics, model_selection, preprocessing
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline

from knn_core import Dataset, InputError, accuracy_by_k, cross_validate, error_by_k
from knn_core.features.deskew import deskew
from knn_core.features.extractors import Features
from knn_core.knn import mistakes
from knn_core.knn.evaluation import confidence_interval
from knn_core.teaching import toy
from knn_core.teaching.flat_map import flat_map

OPTDIGITS = [1761, 1750, 1758, 1754, 1759, 1757, 1755, 1755, 1756, 1753, 1759]  # UCI's own table
STEPS = {
    "raw": preprocessing.FunctionTransformer(),
    "standardised": preprocessing.StandardScaler(),
    "min-max": preprocessing.MinMaxScaler(),
    "pca": PCA(3),
}


@pytest.mark.parametrize(
    "name, sizes, metric, ks, correct",
    [
        ("optdigits", (3823, 1797), "l2", range(1, 12), OPTDIGITS),
        ("optdigits", (3823, 1797), "l2", [15, 20, 30], [1748, 1745, 1738]),
        (
            "cifar10",
            (5000, 500),
            "l2",
            range(1, 11),
            [137, 112, 136, 136, 139, 141, 137, 137, 134, 141],
        ),
        (
            "cifar10",
            (5000, 500),
            "l1",
            range(1, 11),
            [145, 121, 139, 140, 151, 152, 151, 155, 142, 139],
        ),
        ("mnist", (60_000, 10_000), "l2", range(1, 6), [9691, 9627, 9705, 9682, 9688]),
    ],
)
def test_reference_results(dataset, name, sizes, metric, ks, correct):
    accuracy = accuracy_by_k(dataset(name).subsample(*sizes), ks, metric)
    assert np.rint(accuracy * sizes[1]).tolist() == correct


def test_reference_cross_validation(dataset):
    data = dataset("cifar10").subsample(5000, 500)
    result = cross_validate(data, [1, 3, 5, 8, 10, 12, 15, 20, 50, 100], folds=5)
    expected = [26.56, 24.96, 27.32, 27.60, 28.02, 27.94, 27.50, 27.90, 27.44, 26.16]
    assert result.shape == (10, 5)
    assert (100 * result.mean(axis=1)).round(2).tolist() == expected


@pytest.mark.parametrize("name", STEPS)
@pytest.mark.parametrize("folds, weights", [(4, "uniform"), (7, "distance"), (40, "uniform")])
def test_features_are_fitted_within_each_fold(dataset, name, folds, weights):
    data, features = dataset("wine").subsample(40, 53), Features(name, 3)
    model = make_pipeline(STEPS[name], KNeighborsClassifier(4, weights=weights))
    expected = model_selection.cross_val_score(
        model, data.X_train, data.y_train, cv=model_selection.KFold(folds)
    )
    np.testing.assert_allclose(
        cross_validate(data, [4], folds, "l2", weights, features)[0], expected
    )
    expected = model.fit(data.X_train, data.y_train).score(data.X_test, data.y_test)
    assert accuracy_by_k(data, [4], "l2", weights, features) == pytest.approx([expected])


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_regression_errors(weights):
    data, model = toy.noisy_curve(60, 0.2), KNeighborsRegressor(3, weights=weights)
    predicted = model.fit(data.X_train, data.y_train).predict(data.X_test)
    expected = metrics.root_mean_squared_error(data.y_test, predicted)
    assert error_by_k(data, [3], weights=weights) == pytest.approx([expected])
    losses = model_selection.cross_val_score(
        model, data.X_train, data.y_train, scoring="neg_root_mean_squared_error"
    )
    np.testing.assert_allclose(cross_validate(data, [3], weights=weights)[0], -losses)


def test_leave_one_out_among_duplicates():
    X, y = np.zeros((4, 1)), np.array([0, 1, 1, 0])
    assert cross_validate(Dataset("same", X, y, X, y, ["a", "b"]), [1], 4).tolist() == [
        [0, 0, 0, 1]
    ]


def test_folds_of_sorted_rows_lose_no_class(dataset):
    wine = dataset("wine")
    in_order = wine.take(np.argsort(wine.y_train), slice(None))
    assert cross_validate(in_order, [5], 3, features="standardised").min() > 0.85


def test_a_constant_column_changes_nothing(dataset):
    wine = dataset("wine")
    wider = replace(
        wine,
        **{
            n: np.pad(getattr(wine, n), [(0, 0), (0, 1)], constant_values=0.1)
            for n in ("X_train", "X_test")
        },
    )
    for name in ("standardised", "min-max"):
        assert accuracy_by_k(wider, [5], features=name) == accuracy_by_k(wine, [5], features=name)


def test_hog_and_deskewing_reach_their_aims(dataset):
    cifar = dataset("cifar10").subsample(10_000, 1000)
    assert accuracy_by_k(cifar, [10], "l1", features="hog")[0] >= 0.5
    assert accuracy_by_k(dataset("mnist"), [3], features="deskewed")[0] >= 0.98


def test_deskewing_stands_a_slash_upright():
    slash, blank = deskew(np.array([np.eye(9)[::-1] * 200, np.zeros((9, 9))], np.uint8))
    assert (slash[:, 4] == 200).all() and slash.sum() == 1800 and not blank.any()


@pytest.mark.parametrize("right, n", [(139, 500), (0, 3), (20, 20)])
def test_confidence_interval(right, n):
    expected = binomtest(right, n).proportion_ci(method="wilson")
    assert confidence_interval(right / n, n) == pytest.approx(expected, abs=1e-6)


def test_confusion():
    truth, predicted = np.random.default_rng(0).integers([[0], [1]], [[4], [5]], (2, 200))
    counts, labels = mistakes.confusion(truth, predicted, 6), range(6)
    np.testing.assert_array_equal(counts, metrics.confusion_matrix(truth, predicted, labels=labels))


def test_the_map_is_pca(dataset):
    wine = dataset("wine")
    expected = PCA(2).fit(wine.X_train).transform(np.vstack([wine.X_train, wine.X_test]))
    np.testing.assert_allclose(
        np.abs(flat_map(wine.X_train, wine.X_test)), np.abs(expected), atol=1e-6
    )


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda d: accuracy_by_k(d, []), "at least one k"),
        (lambda d: accuracy_by_k(d, [126]), "1 to 125"),
        (lambda d: accuracy_by_k(d, [1], features="hog"), "do not apply"),
        (lambda d: accuracy_by_k(d, [1], features=Features("pca", 14)), "1 to 13"),
        (lambda d: cross_validate(d, [101]), "1 to 100"),
        (lambda d: cross_validate(d, [1], 1), "folds"),
        (lambda d: error_by_k(d, [1]), "Use accuracy_by_k"),
    ],
)
def test_bad_input_is_explained(dataset, call, message):
    with pytest.raises(InputError, match=message):
        call(dataset("wine"))


def test_pca_by_default_takes_as_many_components_as_a_narrow_table_has(dataset):
    wine = dataset("wine")
    assert accuracy_by_k(wine, [5], features="pca") == accuracy_by_k(wine, [5])  # a rotation


def test_deskewing_is_scipys_shear(dataset):
    images = dataset("mnist-sample").X_test[:30].reshape(-1, 28, 28)
    for image, upright in zip(images, deskew(images), strict=True):
        y, x = ndimage.center_of_mass(image)
        spread = np.cov(np.indices(image.shape).reshape(2, -1), aweights=image.ravel())
        slant = spread[0, 1] / spread[0, 0]
        expected = ndimage.affine_transform(
            image / 1,
            [[1, 0], [slant, 1]],
            (0, x - 13.5 - slant * y),
            order=1,
            mode="grid-constant",
        )
        assert np.abs(upright - expected).max() < 0.501
    assert not deskew(np.zeros((2, 8, 8), np.uint8)).any()
