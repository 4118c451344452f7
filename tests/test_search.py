"""Both routes of the search, against SciPy's distances, a stable sort and each other."""

import os
import pickle
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris

from knn_core import budget
from knn_core.knn.distances import METRICS, one_loop
from knn_core.progress import watched_by
from knn_core.search import packing, plain, sums, tuned
from knn_core.search.compiler import frozen
from knn_core.search.index import Index
from knn_core.search.rounding import Rounder

ROOT = Path(__file__).parents[1]
SCIPY = {"l2": "euclidean", "l1": "cityblock", "cosine": "cosine"}
every_metric = pytest.mark.parametrize("metric", METRICS)
both_routes = pytest.mark.parametrize("route", ["tuned", "plain"])


def agree(rows, queries, k, metric="l2"):
    """Both routes give the first k of the one-loop distances, to the last bit."""
    test, train = (np.ascontiguousarray(X, float) for X in (queries, rows))
    true = one_loop(test, train, METRICS[metric])
    order = np.argsort(true, axis=1, kind="stable")[:, :k]
    for route in ("plain", "tuned"):
        table = Index(rows, metric, route).nearest(queries, k)
        np.testing.assert_array_equal(table.indices, order, err_msg=route)
        np.testing.assert_array_equal(table.distances, np.take_along_axis(true, order, 1), route)
    return table


def check(rows, queries, k, metric="l2"):
    """They agree, and SciPy finds the same distances."""
    table = agree(rows, queries, k, metric)
    true = np.nan_to_num(cdist(queries.astype(float), rows.astype(float), SCIPY[metric]), nan=1)
    close = {"rtol": 1e-12, "atol": 1e-12 if metric == "cosine" else 0}
    np.testing.assert_allclose(table.distances, np.sort(true)[:, :k], **close)
    np.testing.assert_allclose(table.distances, np.take_along_axis(true, table.indices, 1), **close)


@contextmanager
def traced():
    """Gives a function that tells the memory now and at its peak."""
    tracemalloc.start()
    try:
        yield tracemalloc.get_traced_memory
    finally:
        tracemalloc.stop()


@every_metric
@pytest.mark.parametrize("dtype", [np.uint8, np.float32, np.float64])
@pytest.mark.parametrize("seed", range(8))
def test_random_shapes_full_of_ties(metric, dtype, seed):
    random = np.random.default_rng(seed)
    size, width = random.choice([1, 7, 300, 9000]), [1, 3, 20, 150][seed % 4]
    unit = 1 if dtype == np.uint8 else 0.1  # tenths are not exact, so rounding decides the ties
    rows = (random.integers(0, 3, (size, width)) * unit).astype(dtype)
    queries = (random.integers(0, 3, (random.choice([1, 5, 20]), width)) * unit).astype(dtype)
    rows[size // 2] = queries[0] = 0
    check(rows, queries, int(min(size, random.choice([1, 10, 300]))), metric)


@every_metric
def test_iris_against_itself_has_one_answer(metric):
    X = load_iris().data
    check(X, X, 20, metric)


@every_metric
@pytest.mark.parametrize("width", [7, 8, 9, 31, 128, 129, 136, 257, 392, 3072, 9001])
def test_sums_are_numpys_at_every_width(metric, width):
    values = np.random.default_rng(width).standard_normal((45, width))
    agree(values[:40], values[40:], 40, metric)


@pytest.mark.parametrize("dtype", [bool, np.int16, np.float16, ">i2", ">f8", np.longdouble])
def test_other_types(dtype):
    values = np.random.default_rng(0).integers(-100, 100, (330, 12)).astype(dtype)
    check(values[:300], values[300:], 5)


def test_mixed_types_and_layouts():
    random = np.random.default_rng(0)
    rows = random.integers(0, 256, (300, 400), dtype=np.uint8)
    check(np.asfortranarray(rows)[:, ::2], random.normal(100, 99, (40, 400))[::2, ::2], 5)
    check(rows / 3, rows[:9], 5)


@every_metric
@pytest.mark.parametrize("width", [12, 48])
@pytest.mark.parametrize("offset, unit", [(1e9, 1), (1e15, 1), (0, 1e-60), (0, 1e60), (-1e6, 1e-3)])
def test_values_far_from_one(metric, width, offset, unit):
    values = offset + unit * np.random.default_rng(0).standard_normal((520, width))
    check(values[:500], values[500:], 10, metric)


@every_metric
@pytest.mark.parametrize("width", [6, 60])
def test_far_clusters_outliers_and_heavy_tails(metric, width):
    random = np.random.default_rng(0)
    values = random.standard_normal((550, width))
    values[::2] += 1e9
    values[[0, 5, 501]] *= 1e40
    agree(values[:500], values[490:], 10, metric)
    values = random.standard_cauchy((550, width)) * 10 ** random.uniform(-3, 3, width)
    agree(values[:500], values[490:] * 3, 10, metric)


@every_metric
@pytest.mark.parametrize("filled", [1, 0.02])
def test_rounding_shuts_most_rows_out(metric, filled):
    random = np.random.default_rng(0)
    values = random.standard_normal((2020, 384), np.float32)
    if filled < 1:  # like counts of words
        values = np.abs(values) * (random.random(values.shape) < filled)
    rows, queries = frozen(values[:2000]), values[2000:]
    screen = tuned.Screen(rows, Rounder(rows, sums.CODES[metric]), 1)
    table, measured = screen.nearest_to_few(queries, 10)
    np.testing.assert_array_equal(table, agree(rows, queries, 10, metric))
    assert measured < 0.05 * len(rows) * len(queries)


def test_distances_of_bytes_are_exact():
    rows = np.random.default_rng(0).choice(np.uint8([0, 1, 127, 128, 255]), (300, 332))
    words = frozen(rows.view(np.int32))
    for metric, name in ((sums.L2, "sqeuclidean"), (sums.L1, "cityblock")):
        packed = packing.room_for(*rows.shape, metric)
        packing.pack(words, 0, packed)
        out = packing.aligned(19, len(packed.sizes))
        packing.distances(words[:19], packed, np.empty(19, np.int32), out)
        np.testing.assert_array_equal(out[:, :300], cdist(rows[:19], rows, name))


def test_they_are_exact_on_a_processor_without_an_instruction_for_them():
    script = f"""
from knn_core.search.instructions import INSTRUCTION
from tests.test_search import {test_distances_of_bytes_are_exact.__name__} as test
assert INSTRUCTION is None
test()
"""
    generic = os.environ | {"NUMBA_CPU_NAME": "generic"}
    subprocess.run([sys.executable, "-c", script], env=generic, cwd=ROOT, check=True)


@both_routes
def test_integers_that_float64_cannot_tell_apart(route):
    index = Index(2**62 + np.array([[0], [7], [3]]), route=route)
    table = index.nearest(2**62 + np.array([[4]]), 3)
    assert (table.indices.tolist(), table.distances.tolist()) == ([[2, 1, 0]], [[1, 3, 4]])


@every_metric
@pytest.mark.parametrize("width", [33_000, 70_000])
def test_byte_sums_do_not_overflow(metric, width):
    rows = np.repeat(np.array([0, 255, 254, 128] * 2, np.uint8)[:, None], width, axis=1)
    check(rows, rows, 5, metric)


@both_routes
def test_parallel_rows_tie_in_cosine(route):
    index = Index(np.outer(np.arange(1, 60), [1, 1, 4]).astype(np.uint8), "cosine", route)
    assert index.nearest([[3, 0, 1]] * 9, 59).indices[0].tolist() == [*range(59)]


@pytest.mark.parametrize("size", [500, 2500])
def test_every_row_is_a_neighbour(size):
    values = np.random.default_rng(0).standard_normal((size + 10, 2))
    check(values[:size], values[size:], size)


@pytest.fixture
def small_projections(monkeypatch):
    monkeypatch.setattr(tuned, "PROJECTED_ROWS", 1000)
    monkeypatch.setattr(tuned, "PROJECTED_PAIRS_A_ROW", 10)


@pytest.mark.parametrize("width", [784, 601])
def test_pictures_are_projected(dataset, small_projections, width):
    digits = dataset("mnist-sample").X_train[:, :width]
    rows = np.vstack([digits, digits[::-1]])  # every distance is tied
    queries = np.vstack([np.roll(rows[:100], 1, axis=1), 255 - rows[:3], rows[:3]])
    search = tuned.TunedSearch(rows, "l2")
    table = search.nearest(queries, 11)
    np.testing.assert_array_equal(table, Index(rows, route="plain").nearest(queries, 11))
    assert search._screen is None


def test_noise_is_not_projected(small_projections):
    noise = np.random.default_rng(0).integers(0, 256, (3100, 600), dtype=np.uint8)
    search = tuned.TunedSearch(noise[:3000], "l2")
    search.nearest(noise[3000:], 10)
    assert search._may_project(noise[3000:]) and search._screen


@every_metric
def test_more_rows_tie_than_there_is_room_to_list(metric):
    rows = np.tile([[0.1, 0.7], [0.3, 0.2]], (10_000, 1))
    check(rows, rows[:11] * 1.5, 7, metric)


@pytest.mark.parametrize(
    "size, width, dtype, count, k",
    [(30_000, 1000, "u1", 40, 10), (10**6, 4, "f8", 40, 10), (3000, 8, "f4", 3000, 900)],
)
def test_the_memory_reserved_is_about_the_memory_taken(size, width, dtype, count, k):
    rows = np.random.default_rng(0).integers(0, 256, (size, width), np.uint8).astype(dtype)
    Index(rows[:9], route="tuned").nearest(rows[:2], 1)  # compiling takes memory too
    reserved = []
    with budget.keeper.set(lambda nbytes: nullcontext(reserved.append(nbytes))), traced() as memory:
        Index(rows, route="tuned", threads=1).nearest(rows[:count], k)
        assert max(20e6, sum(reserved) / 2) < memory()[1] < sum(reserved)


def test_the_distance_matrix_is_never_whole():
    rows = np.random.default_rng(0).integers(0, 256, (20_000, 8), dtype=np.uint8)
    index = Index(rows, route="tuned", threads=2)
    index.nearest(rows[:20], 1)
    with traced() as memory:
        index.nearest(rows, 1)
        assert memory()[1] < len(rows) ** 2 / 2  # an eighth of the matrix in float32


@both_routes
@every_metric
@pytest.mark.parametrize("dtype", [np.uint8, np.float16])
def test_the_rows_are_never_widened_whole(monkeypatch, route, metric, dtype):
    monkeypatch.setattr(plain, "BLOCK_VALUES", 20_000)
    rows = np.ones((3000, 1000), dtype)  # all are as near, so that no screen shuts any out
    Index(rows[:9], metric, route).nearest(rows[:4], 1)
    with traced() as memory:
        Index(rows, metric, route).nearest(rows[:4], 1)
        assert memory()[1] < 2 * rows.size


@every_metric
@pytest.mark.parametrize("width, dtype", [(5, "u1"), (20, "f8"), (200, "u1"), (200, "f4")])
@pytest.mark.parametrize("layout", ["C", "F"])
def test_nbytes_is_what_stays_after_any_search(metric, width, dtype, layout):
    rows = np.random.default_rng(0).integers(0, 9, (10_000, width)).astype(dtype, layout)
    for queries in (rows[:1], rows[:9]):
        Index(rows, metric, "tuned").nearest(queries, 3)  # compiling takes memory too
    with traced() as memory:
        index = Index(rows, metric, "tuned")
        promised = index.nbytes
        for queries in (rows[:1], rows[:9]):
            index.nearest(queries, 3)
        assert promised - 30 * len(rows) < memory()[0] < promised + 30_000


def test_every_thread_reports_to_the_callers_watcher():
    rows, both = np.random.default_rng(0).random((2000, 40)), threading.Barrier(2, timeout=20)
    with watched_by(lambda doing, done: both.wait()):
        Index(rows, route="tuned", threads=2).nearest(rows[:512], 3)
    assert not both.broken


def test_a_searched_index_can_be_pickled():
    rows = np.random.default_rng(0).random((50, 40))
    index = Index(rows, route="tuned")
    table = index.nearest(rows, 3)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(index)).nearest(rows, 3), table)


@both_routes
def test_progress_can_stop_a_search(route):
    def stop(doing, done):
        raise KeyboardInterrupt

    rows = np.random.default_rng(0).random((2000, 40))
    with pytest.raises(KeyboardInterrupt), watched_by(stop):
        Index(rows, route=route).nearest(rows, 3)


@pytest.mark.parametrize("columns", [slice(20, 40), slice(None)])
def test_searches_at_once_agree(dataset, columns):
    data = dataset("optdigits")
    shared, queries = (
        Index(data.X_train[:, columns] / 3, route="tuned"),
        data.X_test[:, columns] / 3,
    )
    with ThreadPoolExecutor(12) as pool:
        singles = pool.map(lambda query: shared.nearest([query], 12).indices[0], queries[:200])
        tables = list(pool.map(lambda k: shared.nearest(queries, k), range(1, 13)))
    np.testing.assert_array_equal(list(singles), tables[-1].indices[:200])
    for k, table in enumerate(tables, 1):
        np.testing.assert_array_equal(table.indices, tables[-1].indices[:, :k])
