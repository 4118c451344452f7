"""The race, its process, the code that it shows and the distance matrix."""

import os
import sys
import time

import numpy as np
import psutil
import pytest
from scipy.spatial.distance import cdist

from knn_core import Experiment, InputError, load_dataset
from knn_core.knn import distances
from knn_core.knn.distances import BY_LOOPS, METRICS
from knn_core.teaching import child, listing, matrix, race
from knn_core.teaching.race_process import race_apart

SCIPY_NAMES = {"l2": "euclidean", "l1": "cityblock", "cosine": "cosine"}


@pytest.fixture
def no_rest(monkeypatch):
    monkeypatch.setattr(race, "REST_SECONDS", 0)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("name", ["optdigits", "wine"])
def test_every_lane_gives_the_same_answer(name, metric, no_rest):
    run = Experiment(load_dataset(name).subsample(120, 30), metric=metric)
    *laps, finish = race.race(race.enter(run, 120, 30, largest_k=3))
    assert tuple(lap.lane for lap in laps if lap.done == 1) == race.LANES
    assert {scores[2] for scores in finish.scores.values()} == {run.score(3)} and finish.agree


def test_a_lane_that_differs_is_noticed(monkeypatch, no_rest):
    monkeypatch.setitem(BY_LOOPS, 1, lambda *given: 1.001 * distances.one_loop(*given))
    *_, finish = race.race(race.enter(Experiment(load_dataset("wine")), 20, 5, largest_k=3))
    assert not finish.agree


def test_a_race_that_had_to_wait_says_so(monkeypatch, no_rest):
    monkeypatch.setitem(BY_LOOPS, 0, lambda *given: time.sleep(0.3) or distances.one_loop(*given))
    monkeypatch.setattr(time, "process_time", time.thread_time)  # pytest has other threads
    *_, finish = race.race(race.enter(Experiment(load_dataset("wine")), 20, 5, largest_k=3))
    assert finish.disturbed


def test_race_sizes():
    assert race.race_sizes(5000, 500, 3072, quick=False) == (5000, 500)
    for sizes in [(50_000, 10_000, 3072), (5, 1, 1), (500_000, 1, 13_000), (5, 100_000, 3072)]:
        n_train, n_test = race.race_sizes(*sizes, quick=False)
        assert 0 < n_train * n_test <= race.MOST_PAIRS
        assert max(n_train, n_test) * sizes[2] <= race.MOST_VALUES


def long_race(watch):
    """`watch` is given the race's process after its first lap."""
    before = set(psutil.Process().children())

    def on_lap(lap):
        if lap:
            watch(*set(psutil.Process().children()) - before)

    race_apart(race.enter(Experiment(load_dataset("optdigits")), 3823, 1797, largest_k=3), on_lap)


def test_a_race_gives_way_and_ends_with_its_watcher():
    seen = []

    def stop(racer):
        seen.extend([racer, racer.nice()])
        raise StopIteration

    with pytest.raises(StopIteration):
        long_race(stop)
    racer, niceness = seen
    assert not racer.is_running()
    if sys.platform != "win32":
        assert niceness == max(child.NICENESS, os.nice(0))


def test_a_killed_race_says_so():
    with pytest.raises(InputError, match="ended early"):
        long_race(lambda racer: racer.kill())


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("loops", BY_LOOPS)
def test_the_code_shown_computes_what_the_lane_does(loops, metric):
    code, names = listing.source(loops, metric), dict(vars(distances))
    assert "metric" not in code
    exec(listing.shared_source(metric) + code, names)
    test, train = np.random.default_rng(0).normal(size=(2, 4, 3))
    shown = names[BY_LOOPS[loops].__name__](test, train[:3])
    assert np.array_equal(shown, BY_LOOPS[loops](test, train[:3], METRICS[metric]))


@pytest.mark.parametrize("value, hidden", [("1", True), ("yes", True), ("0", False), ("", False)])
def test_the_option_that_hides_the_code(monkeypatch, value, hidden):
    monkeypatch.setenv("KNN_HIDE_CODE", value)
    assert listing.is_hidden() == hidden


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("by_label", [False, True])
def test_each_cell_of_the_matrix_is_one_pair(metric, by_label):
    data = load_dataset("optdigits")
    dists, test, train = matrix.corner(Experiment(data, metric=metric), by_label)
    assert np.allclose(dists, cdist(data.X_test[test], data.X_train[train], SCIPY_NAMES[metric]))
    assert np.all(np.diff(data.y_train[train].astype(int)) >= 0) == by_label
