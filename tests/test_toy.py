"""The playground's data, distances, regions and Bayes error."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import norm
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from knn_core import Experiment, InputError, accuracy_by_k, load_dataset, read_table
from knn_core.data.dataset import Dataset
from knn_core.knn.algorithm import nearest_in
from knn_core.knn.distances import METRICS
from knn_core.knn.minkowski import minkowski
from knn_core.teaching import bayes, regions, toy
from knn_core.teaching.bayes import Bayes
from knn_core.teaching.plane import Plane, Point, edited, from_table, sorted_at_once
from knn_ui.views.playground import Choice, Playground, Pointer
from knn_ui.views.point_sources import Points

SPAN = ((-toy.REACH, toy.REACH), (-toy.REACH, toy.REACH))


@pytest.mark.parametrize("shape", toy.SHAPES)
@pytest.mark.parametrize("classes", [2, 5])
def test_without_noise_the_shapes_are_separable(shape, classes):
    assert accuracy_by_k(toy.points(shape, 500, classes, 0), [1])[0] > 0.97


# Minkowski's p.


@pytest.mark.parametrize("p", [1, 1.25, 2, 3, 10, math.inf])
def test_minkowski_is_scipys(p):
    a, b = np.random.default_rng(0).normal(size=(2, 20, 4))
    b[3] = a[3]
    expected = cdist(a, b, "minkowski", p=p)
    np.testing.assert_allclose(minkowski(p).all_pairs(a, b), expected, atol=1e-12)
    np.testing.assert_allclose(minkowski(p).distance(a[3], b), expected[3])


@pytest.mark.parametrize("size", [1e-9, 1e9])
def test_a_large_p_neither_overflows_nor_vanishes(size):
    distance = minkowski(500).distance(np.zeros(2), np.array([size, size / 2]))
    assert distance == pytest.approx(size, rel=1e-12, abs=0)


@pytest.mark.parametrize("p", [0.5, -1, math.nan])
def test_p_below_one_is_refused(p):
    with pytest.raises(InputError, match="at least 1"):
        minkowski(p)


# Neighbours and votes.


@pytest.mark.parametrize("p", [1, 1.5, 2, math.inf])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_answers_are_scikit_learns(p, weights):
    data = toy.points("spirals", 80, 3, 0.1, seed=1)  # none at the edge, where they would tie
    answers = Plane(data, minkowski(p), weights).answers(data.X_test)
    for k in (1, 4, 25, 80):
        model = KNeighborsClassifier(k, weights=weights, p=p).fit(data.X_train, data.y_train)
        np.testing.assert_array_equal(answers[:, k - 1], model.predict(data.X_test))


def test_the_fitted_curve_is_scikit_learns():
    data = toy.noisy_curve(50, 0.2)
    model = KNeighborsRegressor(7, weights="distance").fit(data.X_train, data.y_train)
    means = Plane(data, weights="distance").answers(data.X_test)[:, 6]
    np.testing.assert_allclose(means, model.predict(data.X_test))


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("features", ["raw", "standardised"])
def test_two_columns_of_a_table_get_an_experiments_neighbours(metric, features):
    data = from_table(load_dataset("penguins"), [1, 3])  # rounded values, so many distances tie
    table = Plane(data, METRICS[metric], features=features).neighbours(data.X_test)
    expected = Experiment(data, features, metric).neighbours(len(data.X_train))
    np.testing.assert_array_equal(table.indices, expected.indices)


@pytest.mark.parametrize("width", [1, 2, 511, 512, 600])
def test_sorting_at_once_keeps_the_tie_rule(width):
    dists = np.sqrt(np.random.default_rng(width).integers(0, 40, (30, width)))
    table, expected = sorted_at_once(dists, width), nearest_in(dists, width)
    np.testing.assert_array_equal(table.indices, expected.indices)
    np.testing.assert_allclose(table.distances, expected.distances, rtol=1e-12)


# Regions.


@pytest.mark.parametrize(
    ("shape", "classes", "metric", "weights"),
    [
        ("moons", 2, "l2", "uniform"),
        ("spirals", 3, "l1", "distance"),
        ("blobs", 5, "cosine", "uniform"),
    ],
)
def test_refining_only_the_borders_gives_the_whole_grids_vote(shape, classes, metric, weights):
    plane = Plane(toy.points(shape, 60, classes, 0.3, seed=2), METRICS[metric], weights)
    squares = regions.by_k(plane, SPAN)
    assert len(squares) == 60 and len(squares[0]) == regions.SIDES[-1]
    for k in (1, 4, 31):
        nodes = regions.nodes(SPAN, len(squares[k - 1]))
        some = np.random.default_rng(k).choice(len(nodes), 5000)
        model = KNeighborsClassifier(k, weights=weights, metric=metric)
        shares = model.fit(plane.data.X_train, plane.data.y_train).predict_proba(nodes[some])
        winners, rivals = np.divmod(squares[k - 1].ravel()[some], classes)
        is_right = winners == shares.argmax(axis=1)
        is_right &= rivals == classes - 1 - shares[:, ::-1].argmax(axis=1)
        assert is_right.mean() > 0.998  # a sliver can pass between the nodes of a coarser grid


def test_an_island_between_the_coarsest_nodes_is_found():
    X = np.array([[0.02, 0.02], [0, 0.02], [0.04, 0.02], [0.02, 0], [0.02, 0.04]])
    y = np.array([1, 0, 0, 0, 0])
    [square, *_] = regions.by_k(Plane(Dataset("island", X, y, X, y, ["A", "B"])), SPAN)
    island = regions.nodes(SPAN, len(square))[square.ravel() == 3]
    assert len(island) >= 9 and np.abs(island - 0.02).max() <= 0.01


# The Bayes error.


def test_two_gaussians_have_the_textbook_bayes_error(monkeypatch):
    monkeypatch.setitem(toy.SHAPES, "pair", lambda y, t, classes: (y - 0.5) * (0.36 + 0.48j))
    truth = Bayes("pair", 2, noise=0.25)
    assert truth.error == pytest.approx(norm.cdf(-0.3 / 0.25), abs=1e-4)
    side = regions.nodes(SPAN, bayes.SIDE) @ [0.6, 0.8]
    clear = (np.abs(side) > 0.02) & (np.abs(regions.nodes(SPAN, bayes.SIDE)).max(axis=1) < 1.4)
    np.testing.assert_array_equal(truth.best.ravel()[clear], side[clear] > 0)


@pytest.mark.parametrize(
    ("shape", "classes", "noise"),
    [("moons", 2, 0.35), ("blobs", 5, 0.2), ("circles", 3, 0.6), ("spirals", 4, 0.05)],
)
def test_the_errors_are_those_counted_on_many_fresh_points(shape, classes, noise):
    truth, data = Bayes(shape, classes, noise), toy.points(shape, 150, classes, noise)
    fresh = toy.points(shape, 100_000, classes, noise, seed=7)
    column, row = np.rint((fresh.X_train.T + toy.REACH) / bayes.STEP).astype(int)
    counted = np.mean(truth.best[::-1][row, column] != fresh.y_train)
    assert truth.error == pytest.approx(counted, abs=0.005)  # three standard errors

    errors = truth.errors_of(Plane(data))
    assert errors.min() >= truth.error
    for k in (1, 15):
        model = KNeighborsClassifier(k).fit(data.X_train, data.y_train)
        counted = np.mean(model.predict(fresh.X_train[:30_000]) != fresh.y_train[:30_000])
        assert errors[k - 1] == pytest.approx(counted, abs=0.012)


def test_one_neighbour_lies_between_the_bayes_error_and_twice_that():
    truth = Bayes("moons", 2, 0.3)
    errors = truth.errors_of(Plane(toy.points("moons", 500, 2, 0.3)))
    assert 1.2 * truth.error < errors[0] < 2 * truth.error
    assert errors.min() < 1.1 * truth.error
    assert errors[-1] == pytest.approx(0.5, abs=0.003)  # all points vote, so it always says A


def test_without_noise_the_bayes_error_is_zero_and_mistakes_are_counted():
    truth = Bayes("circles", 2, 0)
    errors = truth.errors_of(Plane(toy.points("circles", 200, 2, 0)))
    assert (truth.error, errors[0], errors[-1]) == (0, 0, 0.5)


# Tables, and the visitor's own points.


def test_a_long_table_is_sampled_fairly_and_its_gaps_are_no_points():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(3000, 3)), columns=["u", "v", "w"])
    frame["kind"] = np.repeat(["common", "rare"], [2700, 300])
    frame.loc[::3, "w"] = np.nan
    data = from_table(read_table(frame, target="kind"), [2, 0])
    assert data.feature_names == ["w", "u"] and len(data.X_train) == 500
    assert np.mean(data.y_train) == pytest.approx(0.1, abs=0.01)
    known = set(map(tuple, frame[["w", "u"]].dropna().to_numpy().round(9)))
    assert set(map(tuple, np.r_[data.X_train, data.X_test].round(9))) <= known


def test_points_are_moved_and_added_on_a_copy():
    data = toy.points("moons", 10, 2, 0.2)
    changed = edited(data, {3: Point(1, -1)}, [Point(0.5, 0.25, 1)])
    assert changed.X_train[[3, 10]].tolist() == [[1, -1], [0.5, 0.25]]
    assert changed.y_train.tolist() == [*data.y_train, 1] and data.X_train[3, 0] != 1
    curve = edited(toy.noisy_curve(10, 0.2), {3: Point(1, -1)}, [Point(0.5, 0.25)])
    assert (curve.X_train[[3, 10], 0].tolist(), curve.y_train[[3, 10]].tolist()) == (
        [1, 0.5],
        [-1, 0.25],
    )


# The scene.


def scene_of(data, weights="uniform"):
    return Playground(
        None, Choice(2.0, weights), Points(data, SPAN, (0, 0), ""), Pointer(0, 0)
    ).scene()


@pytest.mark.parametrize("classes", [0, 5, 20, 150])
def test_the_largest_scenes_stay_under_a_megabyte(classes):
    random = np.random.default_rng(0)
    X, y = random.uniform(-1.5, 1.5, (500, 2)), random.permutation(500) % max(1, classes)
    noise = Dataset("noise", X, y, X, y, list(map(str, range(classes))), feature_names=["u", "v"])
    if not classes:
        noise = toy.noisy_curve(500, 0.6)
    assert len(scene_of(noise).pack()) < 1_000_000


def test_names_stay_text():
    names = ['<img src=x onerror="a">', "<b>&"]
    data = replace(toy.points("moons", 10, 2, 0.2), class_names=names, feature_names=names)
    scene = scene_of(data)
    markup = scene.html + str(scene.data["ballot"]) + str(scene.charts)
    assert "<img" not in markup and "<b>&" not in markup and 'onerror="a"' not in scene.html
