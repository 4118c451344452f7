"""Time the three teaching implementations and the tuned search on the same rows."""

import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from knn_core import budget
from knn_core.data.dataset import Dataset
from knn_core.experiment import Experiment
from knn_core.knn.algorithm import Neighbours, nearest_in
from knn_core.knn.distances import BY_LOOPS, METRICS
from knn_core.knn.evaluation import scores
from knn_core.search.index import Index
from knn_core.sparse_rows import dense, is_sparse

LOOPS = {"Two loops": 2, "One loop": 1, "No loops": 0}
TUNED = "Tuned search"
LANES = (*LOOPS, TUNED)
MOST_VALUES = 16_000_000  # in the training rows: CIFAR-10's 5,000 just fit
MOST_PAIRS = 7_000_000  # all of optdigits just fits
MOST_TEST_ROWS = 10_000  # each lane keeps a neighbour table of them
QUICK_SECONDS = 4
TIMED_K = 10  # how many neighbours the tuned search finds against the clock
REST_SECONDS = 0.2  # before each lane, since the last one's threads may still be spinning
ROUNDING = 1e-6  # of the largest distance. The root of a rounded square keeps half its digits.
FAIR_SHARE = 0.75  # of their time on a core; with less, the lanes’ times say little
CLOCK_TICK = 0.02  # Windows counts time on a core no finer than this
PROCESS_BYTES = 200e6  # Python with NumPy and the compiled search


class Contest(NamedTuple):
    data: Dataset  # of features
    metric: str
    weights: str
    largest_k: int


class Lap(NamedTuple):
    lane: str
    done: float
    seconds: float


class Finish(NamedTuple):
    seconds: dict[str, float]
    scores: dict[str, np.ndarray]  # for k = 1, 2, ...
    agree: bool  # whether all lanes found the same distances, but for rounding
    disturbed: bool  # whether the lanes had to wait for a core


def race_sizes(n_train: int, n_test: int, width: int, quick: bool) -> tuple[int, int]:
    """As many of the rows as memory allows or, for a quick race, as take a few seconds."""
    pairs = int(QUICK_SECONDS / expected_seconds(1, 1, width)) if quick else MOST_PAIRS
    most_rows, n_test = MOST_VALUES // width, min(n_test, MOST_TEST_ROWS)
    n_train = min(n_train, most_rows, pairs // min(n_test, 100))
    return n_train, min(n_test, most_rows, pairs // n_train)


def expected_seconds(n_train: int, n_test: int, width: int) -> float:
    """Each pair costs a call from Python, and each of its values some arithmetic."""
    return n_train * n_test * (4e-6 + 5e-9 * width)


def peak_bytes(n_train: int, n_test: int, width: int, largest_k: int) -> float:
    """The rows, the matrix and the lanes' neighbour tables, each with its temporaries."""
    values = 4 * (n_train + n_test) * width + 7 * n_train * n_test + 14 * n_test * largest_k
    return PROCESS_BYTES + 8 * values


def enter(run: Experiment, n_train: int, n_test: int, largest_k: int) -> Contest:
    """The first rows' features and labels, without the records that the race does not need."""
    X_train, X_test = run.fitted().X_train[:n_train], run.test_features()[:n_test]
    if is_sparse(X_train):  # the loops know only arrays, and all lanes get the same rows
        with budget.reserve(8 * (n_train + n_test) * X_train.shape[1]):
            X_train, X_test = dense(X_train), dense(X_test)
    y_train, y_test = run.data.y_train[:n_train], run.data.y_test[:n_test]
    data = Dataset(run.data.name, X_train, y_train, X_test, y_test, run.data.class_names)
    return Contest(data, run.metric, run.weights, min(largest_k, n_train))


def race(contest: Contest) -> Iterator[Lap | Finish]:
    data, metric, weights, k = contest
    train, test = data.X_train.astype(np.float64), data.X_test.astype(np.float64)
    seconds, tables, gaps = dict.fromkeys(LANES, 0.0), dict[str, Neighbours](), []
    reference, on_core = None, 0.0
    for lane, loops in LOOPS.items():
        compute, dists = BY_LOOPS[loops], np.empty((len(test), len(train)))
        compute(test[:1], train[:1], METRICS[metric])  # so that no import is timed
        time.sleep(REST_SECONDS)
        # The looping lanes get the test rows in helpings, so that their bars can move.
        for rows in np.array_split(np.arange(len(test)), min(len(test), 100) if loops else 1):
            start, used = time.perf_counter(), time.process_time()
            dists[rows] = compute(test[rows], train, METRICS[metric])
            on_core += time.process_time() - used
            seconds[lane] += time.perf_counter() - start
            yield Lap(lane, (int(rows[-1]) + 1) / len(test), seconds[lane])
        reference = dists if reference is None else reference
        tables[lane] = nearest_in(dists, k)
        gaps.append(np.abs(dists - reference).max())

    tables[TUNED] = Index(data.X_train, metric).nearest(data.X_test, k)  # loads the compiled code
    time.sleep(REST_SECONDS)
    start = time.perf_counter()
    Index(data.X_train, metric).nearest(data.X_test, min(k, TIMED_K))
    seconds[TUNED] = time.perf_counter() - start
    yield Lap(TUNED, 1, seconds[TUNED])

    gaps.append(np.abs(tables[TUNED].distances - tables[LANES[0]].distances).max())
    results = {lane: scores(data, tables[lane], data.y_test, weights) for lane in LANES}
    agree = bool(max(gaps) <= ROUNDING * dists.max())
    disturbed = on_core + CLOCK_TICK < FAIR_SHARE * sum(seconds[lane] for lane in LOOPS)
    yield Finish(seconds, results, agree, disturbed)
