"""The search against SciPy's distances and a stable sort, on every route and type of row."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_info

from knn_core.knn.distances import METRICS
from knn_core.search import screens, tuned, warm_up
from knn_core.search.index import Index

SCIPY = {"l2": "euclidean", "l1": "cityblock", "cosine": "cosine"}


def check(rows, queries, k, metric="l2"):
    table = Index(rows, metric).nearest(queries, k)
    true = np.nan_to_num(cdist(queries.astype(float), rows.astype(float), SCIPY[metric]), nan=1)
    order = np.argsort(true, axis=1, kind="stable")[:, :k]
    close = {"rtol": 1e-12, "atol": 1e-12 if metric == "cosine" else 0}
    np.testing.assert_allclose(table.distances, np.take_along_axis(true, order, 1), **close)
    np.testing.assert_allclose(table.distances, np.take_along_axis(true, table.indices, 1), **close)
    if metric != "cosine":  # SciPy's rounding breaks ties of angles
        np.testing.assert_array_equal(table.indices, order)
    steps, rises = np.diff(table.distances), np.diff(table.indices)
    assert np.all((steps > 0) | ((steps == 0) & (rises > 0)))


@pytest.fixture(params=["tuned", "plain"])
def route(request, monkeypatch):
    monkeypatch.setattr(warm_up, "is_running", lambda: request.param == "plain")


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("dtype", [np.uint8, np.float32, np.float64])
@pytest.mark.parametrize("seed", range(8))
def test_random_shapes_full_of_ties(route, metric, dtype, seed):
    random = np.random.default_rng(seed)
    size, width = random.choice([1, 7, 300, 5000]), [1, 3, 64, 200][seed % 4]
    rows = random.integers(0, 3, (size, width)).astype(dtype)
    queries = random.integers(0, 3, (random.choice([1, 9, 70]), width)).astype(dtype)
    rows[size // 2] = queries[0] = 0
    check(rows, queries, int(min(size, random.choice([1, 10, 300]))), metric)


@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint16, np.int64, np.float16, ">i4", ">f8"])
def test_other_types(dtype):
    values = np.random.default_rng(0).integers(-100, 100, (330, 5)).astype(dtype)
    check(values[:300], values[300:], 5)


def test_mixed_types_and_layouts():
    random = np.random.default_rng(0)
    rows = random.integers(0, 256, (300, 400), dtype=np.uint8)
    check(np.asfortranarray(rows)[:, ::2], random.normal(100, 99, (40, 400))[::2, ::2], 5)


@pytest.mark.parametrize("offset, unit", [(1e9, 1), (1e15, 1), (0, 1e-60), (0, 1e60), (-1e6, 1e-3)])
def test_values_far_from_one(route, offset, unit):
    values = offset + unit * np.random.default_rng(0).standard_normal((1050, 12))
    check(values[:1000], values[1000:], 10)


def test_far_clusters_and_outliers(route):
    values = np.random.default_rng(0).standard_normal((1050, 6))
    values[::2] += 1e9
    values[[5, 1001]] *= 1e40
    table = Index(values[:1000]).nearest(values, 10)
    np.testing.assert_allclose(table.distances, np.sort(cdist(values, values[:1000]))[:, :10])


def test_integers_that_float64_cannot_tell_apart():
    table = Index(2**62 + np.array([[0], [7], [3]])).nearest(2**62 + np.array([[4]]), 3)
    assert (table.indices.tolist(), table.distances.tolist()) == ([[2, 1, 0]], [[1, 3, 4]])


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("width", [33_000, 70_000])
def test_byte_sums_do_not_overflow(metric, width):
    rows = np.repeat(np.array([0, 255, 254, 128] * 3, np.uint8)[:, None], width, axis=1)
    check(rows, rows, 12, metric)


def test_parallel_rows_tie_in_cosine():
    rows = np.outer(np.arange(1, 60), [1, 1, 4]).astype(np.uint8)
    assert Index(rows, "cosine").nearest([[3, 0, 1]] * 9, 59).indices[0].tolist() == [*range(59)]


def test_k_beyond_the_tuned_lists():
    values = np.random.default_rng(0).standard_normal((2510, 3))
    check(values[:2500], values[2500:], 2500)


@pytest.mark.parametrize("metric", ["l2", "cosine"])
@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_projection_in_several_parts(dataset, monkeypatch, metric, dtype):
    digits = dataset("mnist-sample").X_train[:, 200:584]
    rows = np.vstack([digits, digits[::-1]]).astype(dtype)  # every distance is tied
    queries = np.roll(rows[:1500], 1, axis=1)
    monkeypatch.setattr(tuned, "PART_BYTES", 2_000_000)
    assert tuned.TunedSearch(rows, metric)._plan(queries, 11)[0].func is screens.ProjectedScreen
    table = Index(rows, metric).nearest(queries, 11)
    true = cdist(queries[::15].astype(float), rows.astype(float), SCIPY[metric])
    np.testing.assert_array_equal(table.indices[::15], np.argsort(true, kind="stable")[:, :11])


def test_noise_is_not_projected():
    noise = np.random.default_rng(0).integers(0, 256, (11_000, 300), dtype=np.uint8)
    assert (
        tuned.TunedSearch(noise[:9000], "l2")._plan(noise[9000:], 10)[0].func is screens.ByteScreen
    )


def test_parts_smaller_than_k(monkeypatch):
    monkeypatch.setattr(tuned, "PART_BYTES", 1000)
    values = np.random.default_rng(0).standard_normal((520, 10))
    check(values[:500], values[500:], 40)


def test_the_distance_matrix_is_never_whole():
    rows = np.random.default_rng(0).integers(0, 256, (20_000, 8), dtype=np.uint8)
    Index(rows).nearest(rows[:20], 1)
    tracemalloc.start()
    Index(rows).nearest(rows, 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(rows) ** 2 / 2  # an eighth of the matrix in float32


def test_searches_at_once_agree_and_restore_blas(dataset):
    data, before = dataset("optdigits"), threadpool_info()
    shared = Index(data.X_train)
    with ThreadPoolExecutor(12) as pool:
        tables = list(pool.map(lambda k: shared.nearest(data.X_test, k), range(1, 25)))
    for k, table in enumerate(tables, 1):
        np.testing.assert_array_equal(table.indices, tables[-1].indices[:, :k])
    assert all(pool in threadpool_info() for pool in before)
