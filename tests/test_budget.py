"""What the core says it will allocate, against what it does allocate."""

import tracemalloc
from contextlib import contextmanager

import numpy as np
import pytest

from knn_core import Dataset, Experiment, budget
from knn_core.data.dataset import Rows, class_means
from knn_core.knn import evaluation
from knn_core.knn.algorithm import Neighbours
from knn_ui.runtime.memory import MB
from knn_ui.runtime.reservations import SMALL_BYTES

SLACK = SMALL_BYTES  # for the blocks in which large work goes


@pytest.fixture(scope="module")
def pixels():
    random = np.random.default_rng(0)
    X, y = random.integers(0, 256, (64_000, 784), np.uint8), np.arange(64_000) % 30 // 29
    return Dataset("noise", X[100:], y[100:], X[:100], y[:100], ["a", "b"], (28, 28))


def deep_table(rows):
    return Neighbours(np.ones((rows, 100)), np.zeros((rows, 100), np.intp))


WORK = {
    "a draw": lambda data: Experiment(data, rows=Rows(len(data.X_train) - 1, 9, seed=0)).data,
    "all rows": lambda data: Experiment(data).with_all_rows(),
    "means": class_means,
    "standardised": lambda data: Experiment(data.subsample(20_000, 9), "standardised").fitted(),
    "pca": lambda data: Experiment(data.subsample(20_000, 9), "pca").fitted(),
}


def overdraft(work, *arguments):
    """The peak, and the most that was ever taken beyond what was held before and reserved."""
    promised, worst = [], [0]

    def look():
        current, peak = tracemalloc.get_traced_memory()
        worst.append(peak - (promised[0] + sum(promised[1:]) if promised else settled[0]))
        peaks.append(peak)
        tracemalloc.reset_peak()
        return current

    @contextmanager
    def keeper(nbytes):
        current = look()
        promised.extend([nbytes] if promised else [current, nbytes])
        yield
        current = look()
        promised.pop()
        if len(promised) == 1:
            settled[0] = current
            promised.clear()

    settled, peaks = [0], []
    tracemalloc.start()
    try:
        with budget.keeper.set(keeper):
            work(*arguments)
        look()
    finally:
        tracemalloc.stop()
    return max(peaks), max(worst)


@pytest.mark.parametrize("name", WORK)
def test_large_work_takes_no_more_than_it_reserves(pixels, name):
    Experiment(pixels.subsample(50, 9), "pca").fitted()  # so that no import is counted
    Experiment(pixels.subsample(50, 9), "standardised").fitted()
    peak, beyond = overdraft(WORK[name], pixels)
    assert peak > 2 * SLACK and beyond < SLACK, (peak / MB, beyond / MB)


@pytest.mark.parametrize("classes", [["a", "b"], []])
def test_so_do_the_answers_for_every_k(classes):
    y = np.arange(2)
    data = Dataset("two", y[:, None], y, y[:, None], y, classes)
    peak, beyond = overdraft(evaluation.answers, data, deep_table(60_000), "distance")
    assert peak > 2 * SLACK and beyond < SLACK, (peak / MB, beyond / MB)


def test_work_that_reserves_nothing_is_caught():
    assert overdraft(np.ones, 6 * SLACK // 8)[1] > 5 * SLACK
