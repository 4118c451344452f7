"""Time the three teaching implementations and the tuned search on the same rows."""

import inspect
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from knn_core.data.dataset import Dataset
from knn_core.knn import distances
from knn_core.knn.distances import BY_LOOPS, METRICS
from knn_core.knn.evaluation import scores
from knn_core.knn.neighbours import Neighbours, nearest_in
from knn_core.search.index import Index

LANES = {"Two loops": 2, "One loop": 1, "No loops": 0, "Tuned search": None}
MOST_VALUES = 16_000_000  # in the training rows: CIFAR-10's 5,000 just fit
MOST_PAIRS = 7_000_000  # all of optdigits just fits
QUICK_SECONDS = 4
REST_SECONDS = (
    0.3  # before each lane, while the last one's bar and BLAS threads still use the cores
)


class Entry(NamedTuple):
    data: Dataset
    metric: str
    weights: str
    k: int


class Lap(NamedTuple):
    lane: str
    done: float
    seconds: float


class Finish(NamedTuple):
    seconds: dict[str, float]
    scores: dict[str, float]
    differences: dict[str, float]  # the largest, from the two-loop distances
    picture: np.ndarray  # the distance matrix sorted by label, averaged down to screen size


def race_sizes(n_train: int, n_test: int, width: int, quick: bool) -> tuple[int, int]:
    """As many of the rows as memory allows or, for a quick race, as take a few seconds."""
    pairs = int(QUICK_SECONDS / (4e-6 + 5e-9 * width)) if quick else MOST_PAIRS
    most_rows = MOST_VALUES // width
    n_train = min(n_train, most_rows, pairs // min(n_test, 100))
    return n_train, min(n_test, most_rows, pairs // n_train)


def race(entry: Entry) -> Iterator[Lap | Finish]:
    data, metric, weights, k = entry
    train, test = data.X_train.astype(np.float64), data.X_test.astype(np.float64)
    seconds, tables, differences = {}, {}, {}
    reference = None
    for lane, loops in list(LANES.items())[:-1]:
        compute, dists, seconds[lane] = BY_LOOPS[loops or 0], np.empty((len(test), len(train))), 0.0
        compute(test[:1], train[:1], METRICS[metric])  # so that no import is timed
        time.sleep(REST_SECONDS)
        # The looping lanes get the test rows in helpings, so that their bars can move.
        for rows in np.array_split(np.arange(len(test)), min(len(test), 100) if loops else 1):
            start = time.perf_counter()
            dists[rows] = compute(test[rows], train, METRICS[metric])
            seconds[lane] += time.perf_counter() - start
            yield Lap(lane, (rows[-1] + 1) / len(test), seconds[lane])
        reference = dists if reference is None else reference
        tables[lane], differences[lane] = nearest_in(dists, k), np.abs(dists - reference).max()

    lane = list(LANES)[-1]
    tables[lane], seconds[lane] = _second_run(
        lambda: Index(data.X_train, metric).nearest(data.X_test, k)
    )
    differences[lane] = np.abs(tables[lane].distances - tables["Two loops"].distances).max()
    yield Lap(lane, 1, seconds[lane])
    results = {
        lane: scores(data, table, data.y_test, weights)[-1] for lane, table in tables.items()
    }
    yield Finish(seconds, results, differences, _picture(dists, data))


def source(lane: str, metric: str) -> str:
    """The code that a lane runs."""
    loops, chosen = LANES[lane], METRICS[metric]
    if loops is None:
        from knn_core.search import screens

        return inspect.getsource(
            screens.TiledScreen.fill if metric != "l1" else screens.Screen.fill
        )
    functions: list[Callable[..., object]] = [
        BY_LOOPS[loops],
        chosen.distance if loops else chosen.all_pairs,
    ]
    functions += [distances.one_minus_cosine] * (metric == "cosine")
    return "\n\n".join(inspect.getsource(function) for function in functions)


def _second_run(search: Callable[[], Neighbours]) -> tuple[Neighbours, float]:
    search()  # the first loads the compiled kernels
    time.sleep(REST_SECONDS)
    start = time.perf_counter()
    return search(), time.perf_counter() - start


def _picture(dists: np.ndarray, data: Dataset) -> np.ndarray:
    for axis, (y, most) in enumerate([(data.y_test, 100), (data.y_train, 300)]):
        starts = np.linspace(0, len(y), min(len(y), most), endpoint=False).astype(int)
        sums = np.add.reduceat(dists.take(np.argsort(y, kind="stable"), axis), starts, axis)
        dists = sums / np.expand_dims(np.diff(starts, append=len(y)), 1 - axis)
    return dists.astype(np.float32)
