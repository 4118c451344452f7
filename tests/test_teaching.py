"""The race and the lessons."""

import numpy as np
import psutil
import pytest
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knn_core import accuracy_by_k
from knn_core.knn.distances import METRICS
from knn_core.teaching import lessons, race
from knn_core.teaching.race_process import race_apart


@pytest.mark.parametrize("metric", METRICS)
def test_every_lane_gives_the_same_answer(dataset, metric):
    data = dataset("optdigits").subsample(120, 30)
    *laps, finish = race.race(race.Entry(data, metric, "uniform", 3))
    assert [lap.lane for lap in laps if lap.done == 1] == list(race.LANES)
    assert set(finish.scores.values()) == {accuracy_by_k(data, [3], metric)[0]}
    assert set(finish.differences.values()) == {0}
    assert finish.picture.shape == (30, 120)


def test_closing_a_race_ends_its_process(dataset):
    before = set(psutil.Process().children())
    events = race_apart(race.Entry(dataset("optdigits"), "l2", "uniform", 3))
    assert next(events).lane == "Two loops"
    [racer] = set(psutil.Process().children()) - before
    events.close()
    assert not racer.is_running()


def test_race_sizes():
    assert race.race_sizes(5000, 500, 3072, quick=False) == (5000, 500)
    for sizes in [(50_000, 10_000, 3072), (5, 1, 1), (500_000, 1, 13_000), (5, 100_000, 3072)]:
        n_train, n_test = race.race_sizes(*sizes, quick=False)
        assert 0 < n_train * n_test <= race.MOST_PAIRS
        assert max(n_train, n_test) * sizes[2] <= race.MOST_VALUES


def test_scale_lesson():
    (shares, raw), (even, scaled) = lessons.scale("raw"), lessons.scale("standardised")
    assert shares[-1] > 0.99 and np.allclose(even, 1 / 13)
    assert raw < 0.8 < 0.94 < scaled


def test_irrelevant_features_lesson():
    wines, noise = lessons.all_wines(), np.random.default_rng(0).standard_normal((500, 178)).T
    expected = [
        cross_val_score(
            make_pipeline(SelectKBest(k=kept), StandardScaler(), KNeighborsClassifier(5)),
            np.hstack([wines.X_train, noise]),
            wines.y_train,
            cv=KFold(5),
        ).mean()
        for kept in ("all", 13)
    ]
    assert lessons.irrelevant_features(500) == pytest.approx(expected)
    assert expected[0] < 0.8 < 0.9 < expected[1]


def test_index_lesson():
    low, high = lessons.index_trial(2), lessons.index_trial(64)
    assert low.same and high.same and low.contrast < 0.05 < 0.5 < high.contrast
