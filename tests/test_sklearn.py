"""The two estimators pass scikit-learn's checks, and give its own estimators' answers."""

import numpy as np
import pytest
from sklearn import neighbors
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from knn_core import InputError
from knn_core.search import warm_up
from knn_core.sklearn import METRICS, KNeighborsClassifier, KNeighborsRegressor

both_estimators = pytest.mark.parametrize("ours", [KNeighborsClassifier, KNeighborsRegressor])


@both_estimators
def test_scikit_learns_checks_on_the_plain_search(ours, monkeypatch):
    monkeypatch.setattr(warm_up, "tuned_search", lambda: None)  # they try many types of row
    results = check_estimator(ours(), on_skip=None)
    unpassed = {result["check_name"] for result in results if result["status"] != "passed"}
    assert len(results) > 40 and unpassed <= {"check_array_api_input"}  # it needs a SciPy option


@both_estimators
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_the_same_answers_as_scikit_learn(ours, metric, weights):
    random = np.random.default_rng(0)
    X, y, new = random.normal(size=(90, 6)), random.integers(3, 7, 90), random.normal(size=(30, 6))
    theirs = getattr(neighbors, ours.__name__)(4, weights=weights, metric=metric).fit(X, y)
    model = ours(4, weights=weights, metric=metric).fit(X, y)
    methods = ["predict", "kneighbors"] + (["predict_proba"] if hasattr(model, "classes_") else [])
    for method in methods:
        for queries in (new, None):
            expected = getattr(theirs, method)(queries)
            np.testing.assert_allclose(getattr(model, method)(queries), expected)


def test_a_grid_search_over_a_pipeline():
    X, y = load_wine(return_X_y=True, as_frame=True)
    grid = {
        "kneighborsclassifier__n_neighbors": [1, 6],
        "kneighborsclassifier__metric": ["euclidean", "manhattan"],
    }
    ours, theirs = (
        GridSearchCV(make_pipeline(StandardScaler(), model), grid, cv=3).fit(X, y).cv_results_
        for model in (KNeighborsClassifier(), neighbors.KNeighborsClassifier())
    )
    np.testing.assert_array_equal(ours["mean_test_score"], theirs["mean_test_score"])


@pytest.mark.parametrize(
    "options, message",
    [
        ({"n_neighbors": 0}, "from 1 up"),
        ({"n_neighbors": 3}, "from 1 to 2 .* it is 3"),
        ({"metric": "chebyshev"}, "euclidean"),
        ({"weights": "1/d"}, "uniform, distance"),
    ],
)
def test_bad_options_are_explained(options, message):
    with pytest.raises(InputError, match=message):
        KNeighborsClassifier(**options).fit([[0], [1]], [0, 1]).predict([[0]])
