"""Baselines, balanced accuracy, F1 and vote thresholds, against scikit-learn."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.neighbors import KNeighborsClassifier

from knn_core import Dataset, Experiment, InputError
from knn_core.knn import evaluation, votes

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def blobs(shares):
    random = np.random.default_rng(0)
    y = random.choice(len(shares), 260, p=shares)
    X = random.normal(size=(260, 3)) + y[:, None]
    return Dataset("blobs", X[:200], y[:200], X[200:], y[200:], list("abcd"[: len(shares)]))


def reference(measure, truth, given, positive):
    how = {"average": "macro"} if positive is None else {"pos_label": positive}
    if measure == "accuracy":
        return metrics.accuracy_score(truth, given)
    if measure == "balanced" or (measure, positive) == ("recall", None):
        return metrics.balanced_accuracy_score(truth, given)
    return getattr(metrics, f"{measure}_score")(truth, given, zero_division=0, **how)


@pytest.mark.parametrize("measure", evaluation.MEASURES)
@pytest.mark.parametrize(
    "shares, positive", [((0.85, 0.15), 1), ((0.2, 0.8), 0), ((0.6, 0.3, 0.1, 0), None)]
)
def test_each_measure_and_its_baseline(measure, shares, positive):
    data, ks = blobs(shares), [1, 4, 60]
    run = Experiment(data, "raw")
    models = [*map(KNeighborsClassifier, ks), DummyClassifier()]
    answers = [model.fit(data.X_train, data.y_train).predict(data.X_test) for model in models]
    expected = [reference(measure, data.y_test, given, positive) for given in answers]
    assert [*run.scores(ks, measure=measure), run.baseline(measure)] == pytest.approx(expected)


@pytest.mark.parametrize("weights", votes.WEIGHTS)
def test_a_vote_threshold(weights):
    data = blobs((0.85, 0.15))
    model = KNeighborsClassifier(10, weights=weights).fit(data.X_train, data.y_train)
    shares, run = model.predict_proba(data.X_test)[:, 1], Experiment(data, "raw", weights=weights)
    for threshold in (0, 0.2, 0.5, 0.75):
        for measure in ("precision", "recall"):
            expected = reference(measure, data.y_test, shares > threshold, 1)
            assert run.score(10, measure, threshold) == pytest.approx(expected)


@pytest.mark.parametrize("threshold", [0, 0.2, 0.8])
def test_a_vote_threshold_when_the_rarer_class_comes_first(threshold):
    data = blobs((0.15, 0.85))
    shares = KNeighborsClassifier(5).fit(data.X_train, data.y_train).predict_proba(data.X_test)
    expected = metrics.accuracy_score(data.y_test, np.where(shares[:, 0] > threshold, 0, 1))
    assert Experiment(data, "raw").score(5, threshold=threshold) == pytest.approx(expected)


def test_folds_by_another_measure():
    data = blobs((0.7, 0.3))
    model = KNeighborsClassifier(3).fit(data.X_train[100:], data.y_train[100:])
    expected = metrics.f1_score(data.y_train[:100], model.predict(data.X_train[:100]))
    by_fold = Experiment(data, "raw").cross_validate([3], 2, measure="f1")
    assert by_fold[0, 0] == pytest.approx(expected)


def test_an_amount_stands_beside_the_mean():
    X, y = np.arange(40.0)[:, None], np.arange(40.0) ** 2
    data = Dataset("curve", X[::2], y[::2], X[1::2], y[1::2], [])
    run, mean = Experiment(data), DummyRegressor().fit(X[::2], y[::2]).predict(X[1::2])
    assert run.baseline() == pytest.approx(metrics.root_mean_squared_error(y[1::2], mean))
    assert evaluation.beats(data, run.scores([1, 20]), run.baseline()).tolist() == [True, False]
    with pytest.raises(InputError, match="amount"):
        run.score(1, "f1")


def test_a_threshold_needs_two_classes():
    with pytest.raises(InputError, match="3 classes"):
        Experiment(blobs((0.5, 0.3, 0.2))).score(5, threshold=0.2)


def test_the_threshold_is_for_one_class_whichever_rows_are_searched():
    X, y = np.arange(12.0)[:, None], np.array([0, 0, 1, 1, 1, 0, 1, 0, 0, 0, 0, 0])
    data = Dataset("ward", X[:7], y[:7], X[7:], y[7:], ["sick", "well"])
    for rows in data, data.subsample(2, 1), data.all_for_training():
        assert evaluation.positive_class(rows) == 0
    answers = Experiment(data).predict([[3]], 5, all_rows=True, threshold=0.2)
    assert answers.prediction[0] == "sick"  # with two votes of five
