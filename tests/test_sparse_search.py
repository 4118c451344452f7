"""Sparse rows get the neighbours of the same rows written out, to the last bit."""

import pickle

import numpy as np
import pytest
from scipy import sparse

from knn_core import InputError, KNearestNeighbor
from knn_core.knn import algorithm
from knn_core.knn.distances import METRICS
from knn_core.search.index import Index

VALUES = {
    "counts": lambda random, size: random.integers(1, 3, size),
    "tenths": lambda random, size: random.choice([0.1, 0.2, 0.3], size),  # ties, but for rounding
    "signed": lambda random, size: random.normal(size=size).astype(np.float32),
    "far from zero": lambda random, size: 1e8 + random.random(size),
}


@pytest.mark.parametrize("route", ["plain", "tuned"])
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("values", VALUES)
def test_the_same_table_as_the_teaching_code(route, metric, values):
    random = np.random.default_rng(0)
    for count, width, share in [(30, 5, 0.5), (700, 141, 0.02), (60, 1003, 0.2), (40, 9001, 0.01)]:
        shape = count + 12, width
        X = VALUES[values](random, shape) * (random.random(shape) < share)
        X[3], X[-1], X[5], X[-2] = 0, 0, X[1], X[1]
        index = Index(sparse.csr_array(X[:count]), metric, route)
        for k in (1, 7, count):
            found = index.nearest(sparse.csr_array(X[count:]), k)
            right = algorithm.search(X[:count], X[count:], k, METRICS[metric].distance)
            np.testing.assert_array_equal(found.indices, right.indices)
            np.testing.assert_array_equal(found.distances, right.distances)


@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.csc_array, sparse.lil_array, np.array])
@pytest.mark.parametrize("query_form", [sparse.coo_array, np.array])
def test_any_format_on_either_side(form, query_form):
    model = KNearestNeighbor().train(form(np.uint8([[3, 0], [0, 16], [5, 0]])), list("abc"))
    query = query_form(np.uint8([[4, 0]]))
    assert model.kneighbors(query, 2).indices.tolist() == [[0, 2]]
    model = pickle.loads(pickle.dumps(model))
    assert [model.predict(query, num_loops=n)[0] for n in (None, 0, 1, 2)] == ["a"] * 4


def test_repeated_entries_add_up_and_the_callers_matrix_is_left_alone():
    rows = sparse.csr_array(([1.0, 2.0, 3.0], [1, 0, 1], [0, 3, 3]), (2, 2))
    assert Index(rows).nearest([[2, 4]], 1).distances.tolist() == [[0]]
    assert rows.indices.tolist() == [1, 0, 1]


@pytest.mark.parametrize(
    "rows, queries, message",
    [
        ([[0, 0], [0, np.nan]], [[0, 0]], "nan in row 1, column 1"),
        ([[0, 1]], [[1, 2, 3]], "3 values per row, but the training rows have 2"),
        (np.empty((0, 2)), [[0, 0]], "0 rows"),
        ([[1j]], [[0]], "complex"),
    ],
)
def test_bad_rows_are_explained(rows, queries, message):
    with pytest.raises(InputError, match=message):
        Index(sparse.csr_array(rows)).nearest(sparse.csr_array(queries), 1)
