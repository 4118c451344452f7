"""The lessons' numbers, against scikit-learn and SciPy, and the claims that their text makes."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knn_core import Dataset, Experiment, Features, load_dataset
from knn_core.teaching.lessons import changes, curse, indexes, more_data, pixels, wines


def test_scale():
    raw, scaled = wines.scale("raw"), wines.scale("standardised")
    assert raw.shares[-1] > 0.99 and np.allclose(scaled.shares, 1 / 13)
    assert raw.accuracy < 0.8 < 0.94 < scaled.accuracy


def test_irrelevant_features_against_scikit_learn(monkeypatch):
    monkeypatch.setattr(wines, "DRAWS", 1)
    data = wines.all_wines()
    X, rows = np.hstack([data.X_train, wines.noise(0, 178)[:, :500]]), np.arange(178)
    folds = [(np.delete(rows, held), held) for held in np.array_split(rows, 5)]
    models = (
        make_pipeline(SelectKBest(k=kept), StandardScaler(), KNeighborsClassifier(5))
        for kept in ("all", 13)
    )
    expected = [cross_val_score(model, X, data.y_train, cv=folds).mean() for model in models]
    assert wines.irrelevant_features()[wines.NOISE_COLUMNS.index(500)] == pytest.approx(expected)


def test_noise_never_helps_and_selection_never_hurts():
    with_all, with_best = wines.irrelevant_features().T
    assert np.all(np.diff(with_all) < 0) and np.all(with_best >= with_all)
    assert with_all[0] == pytest.approx(wines.scale("standardised").accuracy)


def test_the_tree_finds_what_brute_force_does():
    assert all(trial.same for trial in indexes.trials())


def test_the_curse():
    result = curse.measure()
    nearest = [spread.nearest for spread in result.uniform]
    assert np.all(np.diff(nearest) > 0) and nearest[0] < 0.01 and nearest[-1] > 0.9
    assert result.digits.nearest < 0.6 < 0.85 < result.shuffled.nearest
    assert result.uniform[-1].shares.sum() == pytest.approx(1)
    like_digits = np.random.default_rng(1).random((1100, round(result.digit_dimensions)))
    dists = cdist(like_digits[:100], like_digits[100:])
    assert np.mean(dists.min(1) / dists.mean(1)) == pytest.approx(result.digits.nearest, abs=0.03)


@pytest.mark.parametrize("dimensions", [1, 2, 10, 100])
def test_the_box_holds_its_share_of_the_points(dimensions):
    points = np.random.default_rng(0).random((50_000, dimensions))
    inside = np.all(points < curse.box_width(dimensions), axis=1)
    assert inside.mean() == pytest.approx(curse.K / curse.POINTS, rel=0.15)


@pytest.mark.parametrize("metric, order", [("l1", 1), ("l2", 2)])
def test_the_copies_are_equally_far_for_any_image(metric, order):
    random = np.random.default_rng(0)
    stripes, black = np.indices((16, 20, 3))[1].ravel() % 2 * 255, np.zeros(960)
    X = np.array([stripes, black, black + 255, random.integers(0, 256, 960)], np.uint8)
    odd = Dataset("odd", X, np.arange(4), X, np.arange(4), list("abcd"), (16, 20, 3))
    for data in (odd, load_dataset("mnist-sample")):
        for row in range(4):
            copies = pixels.equally_far(data, row, metric)
            original, *changed = copies.rows.values()
            found = [np.linalg.norm(copy - data.X_test[row], order) for copy in changed]
            assert found == pytest.approx([copies.distances["Shifted"]] * 3, abs=1e-6)
            assert np.min(changed) >= 0 and np.max(changed) <= 255
    assert copies.shift == pytest.approx(1) and found[0] > 0
    assert np.array_equal(original, data.X_test[3])


def test_the_nearest_of_another_class():
    data = load_dataset("mnist-sample").subsample(300, 5)
    number, distance = pixels.nearest_of_another_class(data, 2, "l2")
    dists = cdist(data.X_test[2:3], data.X_train)[0]
    assert dists[number] == pytest.approx(distance)
    assert distance == pytest.approx(dists[data.y_train != data.y_test[2]].min())


def test_which_changes_keep_the_neighbours():
    cases = [(change, metric) for change in changes.CHANGES for metric in ("l1", "l2")]
    moved = [case for case in cases if not changes.effect(*case).kept.all()]
    assert moved == [("rotate", "l1"), ("stretch", "l1"), ("stretch", "l2")]
    assert not any(changes.effect(*case).kept[changes.telling_point()] for case in moved)


@pytest.mark.parametrize("name, features", [("wine", "standardised"), ("mnist-sample", "hog")])
def test_each_point_of_the_learning_curve_is_that_experiment(name, features):
    data = load_dataset(name).subsample(125, 50)
    curve = more_data.learning_curve(Experiment(data, features, "l1", "distance"), 20)
    assert list(curve) == [15, 31, 62, 125] and len(curve[15]) == 15
    for n, scores in curve.items():
        assert scores[4] == Experiment(data.subsample(n, 50), features, "l1", "distance").score(5)


def test_the_learning_curve_starts_where_pca_has_enough_rows():
    run = Experiment(load_dataset("optdigits").subsample(200, 50), Features("pca", components=30))
    assert list(more_data.learning_curve(run, 5)) == [50, 100, 200]
