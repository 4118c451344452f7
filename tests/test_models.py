"""The classifier and the regressor: scikit-learn's answers, the rules, and awkward numbers."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from knn_core import InputError, KNearestNeighbor, KNearestNeighborRegressor
from knn_core.knn.distances import METRICS
from knn_core.knn.votes import WEIGHTS, at_last, is_tied
from knn_core.search import warm_up
from tests.test_search import SCIPY

WAYS = [None, 0, 1, 2]
every_way = pytest.mark.parametrize("loops", WAYS)
every_metric = pytest.mark.parametrize("metric", METRICS)


@pytest.fixture(autouse=True, params=["tuned", "plain"])
def route(request, monkeypatch):
    monkeypatch.setattr(warm_up, "is_running", lambda: request.param == "plain")


def matrices(model, X):
    names = ("two_loops", "one_loop", "no_loops")
    return [getattr(model, f"compute_distances_{name}")(X) for name in names]


def trained(X, y=None, **options):
    return KNearestNeighbor(**options).train(X, np.arange(len(X)) if y is None else y)


@every_metric
@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize(
    "ours, theirs",
    [(KNearestNeighbor, KNeighborsClassifier), (KNearestNeighborRegressor, KNeighborsRegressor)],
)
def test_all_four_ways_agree_with_scikit_learn(metric, weights, ours, theirs):
    random = np.random.default_rng(0)
    X, y, queries = (
        random.normal(size=(90, 6)),
        random.integers(0, 4, 90),
        random.normal(size=(30, 6)),
    )
    for k in (1, 4, 90):
        expected = theirs(k, weights=weights, metric=SCIPY[metric]).fit(X, y).predict(queries)
        for loops in WAYS:
            found = ours(metric, weights).train(X, y).predict(queries, k, loops)
            np.testing.assert_allclose(found, expected)


@every_metric
def test_on_pixels_every_way_is_identical(dataset, metric):
    data = dataset("optdigits").subsample(300, 40)
    model = trained(data.X_train, data.y_train, metric=metric)
    distances, indices = model.kneighbors(data.X_test, 300)
    for matrix in matrices(model, data.X_test):
        np.testing.assert_allclose(matrix, cdist(data.X_test, data.X_train, SCIPY[metric]))
        np.testing.assert_array_equal(np.argsort(matrix, kind="stable"), indices)
        np.testing.assert_array_equal(np.sort(matrix), distances)


@every_way
@pytest.mark.parametrize("offset", [0, 1e9])
def test_float_rows_are_their_own_nearest(loops, offset):
    X = np.random.default_rng(0).random((20, 64)) + offset
    assert trained(X).predict(X, 1, loops).tolist() == list(range(20))
    assert np.isfinite(matrices(trained(X), X)).all()


@every_metric
@pytest.mark.parametrize("weights", WEIGHTS)
def test_iris_against_itself_is_the_same_every_way(metric, weights):
    X = load_iris().data
    model = KNearestNeighborRegressor(metric, weights).train(X, np.arange(150))
    assert not model.compute_distances_no_loops(X).diagonal().any()
    for loops in (0, 1):
        np.testing.assert_array_equal(model.predict(X, 20, loops), model.predict(X, 20))


@pytest.mark.parametrize(
    "y", [np.linspace(0, 1, 60), np.arange(60) % 20 / 10, [0.3, 1.7] + [2] * 2]
)
def test_amounts_are_pointed_to_the_regressor(y):
    with pytest.raises(InputError, match="KNearestNeighborRegressor"):
        trained(np.eye(len(y)), y)


@pytest.mark.parametrize("y", [np.arange(60.0), np.arange(60) % 10 / 2])
def test_whole_floats_and_half_stars_are_classes(y):
    assert trained(np.eye(60), y).predict(np.eye(60)).tolist() == y.tolist()


@pytest.mark.parametrize(
    "row, query, expected",
    [([255] * 3072, [254] + [255] * 3071, 1), ([3], [5], 2), ([0], [16], 16), ([5], [3], 2)],
)
@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
@pytest.mark.parametrize("metric", ["l2", "l1"])
def test_no_cancellation_or_wrap_around(row, query, expected, dtype, metric):
    model, queries = trained(np.array([row], dtype), metric=metric), np.array([query] * 9, dtype)
    assert np.all(np.array([*matrices(model, queries), model.kneighbors(queries)[0]]) == expected)


@every_way
def test_a_tied_vote_goes_to_the_smallest_label(loops):
    model = trained([[1], [2]], [1, 0])
    assert model.predict([[0]], 2, loops).tolist() == [0]
    assert at_last(is_tied, model.kneighbors([[0]], 2), np.array([1, 0]), "uniform").tolist() == [
        True
    ]


@every_way
def test_at_equal_distances_the_earlier_row_is_nearer(loops):
    assert trained([[-1], [1]], [7, 3]).predict([[0]], 1, loops).tolist() == [7]


@every_way
def test_only_rows_at_distance_zero_vote(loops):
    X = [[5], [5.001], [5.001], [5], [5]]
    assert trained(X, [0, 0, 0, 2, 2], weights="distance").predict([[5]], 5, loops).tolist() == [2]
    regressor = KNearestNeighborRegressor(weights="distance").train(X, [1, 99, 99, 2, 3])
    assert regressor.predict([[5]], 5, loops).tolist() == [2]


def test_an_all_zero_row_has_cosine_distance_one():
    model = trained([[0, 0], [1, 2]], metric="cosine")
    assert np.all(np.array([*matrices(model, [[0, 0]]), model.kneighbors([[0, 0]], 2)[0]]) == 1)


@every_way
@pytest.mark.parametrize("labels", [["pear", "fig"], [-3, -7], [10**9, 0], [True, False]])
def test_predictions_are_the_callers_labels(loops, labels):
    assert trained([[0], [9]], labels).predict([[1], [8]], 1, loops).tolist() == labels


@every_way
def test_no_queries_give_no_predictions(loops):
    assert trained([[0.5], [9]]).predict(np.empty((0, 1)), 1, loops).shape == (0,)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: trained([[1], [2]]).predict([[0]], 0), "from 1 to 2 .* it is 0"),
        (lambda: trained([[1], [2]]).predict([[0]], 3, 2), "from 1 to 2 .* it is 3"),
        (lambda: trained([[1], [2]]).predict([[0]], 1.5), "whole number"),
        (lambda: trained([[1], [2]]).predict([[0]], 1, 3), "num_loops"),
        (lambda: trained([[1, 2], [3, np.nan]]), "NaN in row 1, column 1"),
        (lambda: trained([[1]]).predict(np.float32([[np.inf]])), "inf in row 0"),
        (lambda: trained([[1, 2]]).predict([[1, 2, 3]]), "3 values per row.* have 2"),
        (lambda: trained([[1, 2]]).predict([1, 2]), r"shape \(2,\)"),
        (lambda: trained([[1], [2]], [0]), r"2 rows.*\(1,\)"),
        (lambda: trained([[1], [2]], [0, np.nan]), "NaN in row 1"),
        (lambda: trained([["a"]]), "rows of numbers"),
        (lambda: trained(np.empty((0, 2))), "0 rows"),
        (lambda: trained([[1], [2]]).predict_labels([[1, 2, 3]]), "3 columns.* 2 training"),
        (lambda: KNearestNeighbor().predict([[0]]), "Call train"),
        (lambda: KNearestNeighbor("l3"), "l2, l1, cosine"),
        (lambda: KNearestNeighbor(weights="1/d"), "uniform, distance"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_frame_with_its_columns_in_another_order():
    frame = pd.DataFrame({"a": [0, 1], "b": [5, 3]})
    model = KNearestNeighbor().train(frame, ["x", "y"])
    assert model.predict(frame).tolist() == model.predict(frame.to_numpy()).tolist() == ["x", "y"]
    with pytest.raises(InputError, match="“b” where the training rows have “a”"):
        model.predict(frame[["b", "a"]])


@pytest.mark.parametrize("y", [["a", np.nan], ["a", None], pd.Series(["a", None], dtype="string")])
def test_a_missing_label_among_words(y):
    with pytest.raises(InputError, match="row 1"):
        KNearestNeighbor().train([[0], [1]], y)
