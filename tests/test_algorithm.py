"""The one plain file against scikit-learn, and the fast paths against that file."""

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from knn_core import Dataset, Experiment, KNearestNeighbor
from knn_core.knn import algorithm, evaluation, votes
from knn_core.knn.distances import METRICS

every_rule = pytest.mark.parametrize(
    "metric, weights", [(metric, weights) for metric in METRICS for weights in votes.WEIGHTS]
)


@every_rule
def test_it_agrees_with_scikit_learn_where_no_distances_tie(metric, weights):
    random = np.random.default_rng(0)
    X, y, queries = random.random((80, 5)), random.integers(0, 4, 80), random.random((40, 5))
    for k in (1, 4, 15):
        theirs = KNeighborsClassifier(k, weights=weights, metric=metric).fit(X, y).predict(queries)
        ours = algorithm.predict(X, y, queries, k, METRICS[metric].distance, weights)
        assert ours.tolist() == theirs.tolist()


@every_rule
def test_the_fast_paths_agree_with_it_where_many_do(metric, weights, monkeypatch):
    monkeypatch.setattr(votes, "BLOCK_CELLS", 200)  # so that the votes come in several blocks
    random = np.random.default_rng(1)
    X, queries = (random.integers(0, 3, (count, 4), np.uint8) for count in (90, 50))
    y, distance = random.integers(0, 3, 90), METRICS[metric].distance
    data = Dataset("ties", X, y, queries, y[:50], list("abc"))
    table = Experiment(data, "raw", metric, weights).neighbours(20)
    np.testing.assert_array_equal(table, algorithm.search(X, queries, 20, distance))
    by_k, model = evaluation.answers(data, table, weights), KNearestNeighbor(metric, weights)
    for k in (1, 2, 7, 20):
        plain = algorithm.predict(X, y, queries, k, distance, weights).tolist()
        assert by_k[:, k - 1].tolist() == model.train(X, y).predict(queries, k).tolist() == plain
