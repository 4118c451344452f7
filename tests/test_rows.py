"""Condensing, doubtful rows and the indexes, against plain loops and scikit-learn."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.preprocessing import StandardScaler

from knn_core import Dataset, Experiment, InputError, load_dataset, read_table
from knn_core.knn import algorithm, condensing
from knn_core.knn.distances import METRICS
from knn_core.knn.minkowski import minkowski
from knn_core.search.index import Index
from knn_core.teaching import approximate, toy
from knn_core.teaching.lessons import fewer_rows, recall
from knn_core.teaching.plane import Plane
from knn_ui.views.lessons.kept_rows import KeptRows
from knn_ui.views.lessons.work_and_recall import WorkAndRecall
from knn_ui.views.results import Scoring
from knn_ui.views.suspects import Suspects
from tests.test_views import words


def hart(X, y, metric):
    kept, size = {0}, 0
    while size < len(kept):
        size = len(kept)
        for row in range(len(X)):
            rows = sorted(kept)
            nearest = algorithm.search(X[rows], X[[row]], 1, METRICS[metric].distance).indices
            if y[rows[nearest[0, 0]]] != y[row]:
                kept.add(row)
    return sorted(kept)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("form, block", [(np.asarray, 37), (np.asarray, 512), (csr_array, 37)])
def test_condensing_is_harts_loop_even_among_ties(monkeypatch, metric, form, block):
    monkeypatch.setattr(condensing, "BLOCK_ROWS", block)
    random = np.random.default_rng(0)
    X = random.integers(0, 6, (150, 3)) * 0.1
    y = (X.sum(axis=1) + random.normal(0, 0.05, len(X)) > 0.75).astype(int)
    assert condensing.condense(
        form(X), y, lambda rows: Index(rows, metric).nearest
    ).tolist() == hart(X, y, metric)


def test_condensed_digits_beat_as_many_random_ones():
    run = Experiment(load_dataset("optdigits"))
    small, drawn = run.condensed(), fewer_rows.at_random(run)
    assert small.sizes.n_train == drawn.sizes.n_train == 305
    assert small.score(k=1) > drawn.score(k=1)
    assert small == Experiment(run.source).condensed() != drawn


@pytest.mark.parametrize("name", ["wine", "penguins"])
def test_condensed_rows_keep_the_scaling_and_so_every_training_label(name):
    run = Experiment(load_dataset(name))
    small, X = run.condensed(), run.data.X_train
    assert small.sizes.n_train < len(X) / 3
    np.testing.assert_array_equal(small.test_features(), run.test_features())
    labels = small.data.y_train[small.search(X, 1).indices[:, 0]]
    np.testing.assert_array_equal(labels, run.data.y_train)


def test_rows_drawn_from_condensed_ones_are_scaled_anew():
    data = Experiment(load_dataset("wine")).condensed().data.subsample(10, 5)
    scaled = StandardScaler().fit_transform(data.X_train)
    np.testing.assert_allclose(Experiment(data).fitted().X_train, scaled, atol=1e-6)


def test_too_little_to_work_on():
    X = np.arange(40.0)[:, None]
    amounts = Experiment(Dataset("sizes", X, X[:, 0], X, X[:, 0], []))
    with pytest.raises(InputError, match="needs classes"):
        amounts.condensed()
    with pytest.raises(InputError, match="at least two"):
        Experiment(amounts.source.subsample(1, 1)).suspects()
    with pytest.raises(InputError, match="30 training rows or more, not 29"):
        recall.trade_off(Experiment(amounts.source.subsample(29, 1)))


def test_changed_labels_come_first_and_the_data_stays():
    data, random = load_dataset("optdigits"), np.random.default_rng(7)
    y, changed = data.y_train.astype(int), random.choice(3823, 115, replace=False)
    y[changed] = (y[changed] + random.integers(1, 10, 115)) % 10
    run = Experiment(replace(data, y_train=y.copy()))
    table = run.suspects()
    first = table.head(115)
    assert first["row"].isin(changed).mean() > 0.93
    assert np.mean(first["neighbours say"] == data.y_train[first["row"]]) > 0.93
    assert sorted(table["row"]) == [*range(3823)] and table["doubt"].is_monotonic_decreasing
    np.testing.assert_array_equal(table["label"], y[table["row"]])
    np.testing.assert_array_equal(run.data.y_train, y)
    distances, _ = NearestNeighbors(n_neighbors=10).fit(data.X_train.astype(float)).kneighbors()
    np.testing.assert_allclose(table["loneliness"], distances.mean(axis=1)[table["row"]])


def test_a_small_class_is_not_taken_for_wrong_labels():
    X = np.r_[np.linspace(0, 1, 200), 5 + np.linspace(0, 0.1, 3)][:, None]
    y = (np.arange(203) >= 200).astype(int)
    y[77] = 1
    assert Experiment(Dataset("rare", X, y, X, y, ["a", "b"])).suspects()["row"][0] == 77


def test_a_wrong_amount_comes_first_with_its_row_in_the_file():
    frame = pd.DataFrame({"area": np.linspace(20.5, 200, 60)})
    frame["price"] = 3.1 * frame["area"]
    frame.loc[17, "price"] *= 10
    data = read_table(frame.to_csv(index=False).encode(), target="price").all_for_training()
    first = Experiment(data).suspects().iloc[0]
    assert data.row_title(int(first["row"])) == f"row {first['row in the file']:.0f}"
    assert first["label"] == pytest.approx(frame["price"][17])
    assert first["neighbours say"] == pytest.approx(first["label"] / 10, rel=0.2)


def test_duplicates_name_the_first_copy():
    X, y = np.array([[0], [5], [0], [9], [0]]), np.array([0, 1, 0, 1, 1])
    run = Experiment(Dataset("copies", X, y, np.array([[1], [9]]), y[:2], ["a", "b"]))
    assert run.duplicates().to_numpy().tolist() == [
        ["test", 1, "b", 3, "b"],
        ["training", 2, "a", 0, "a"],
        ["training", 4, "b", 0, "a"],
    ]


@pytest.mark.parametrize("name", recall.METHODS)
def test_an_index_finds_the_neighbours_on_a_plane_among_few_rows(name):
    random, method = np.random.default_rng(0), recall.METHODS[name]
    X, queries = random.random((2000, 2)), random.random((30, 2))
    index = method.build(X, "l2")
    for query, distances in zip(queries, cdist(queries, X), strict=True):
        rows = list(islice(method.search(index, query, distances.__getitem__, 5), 200))
        assert len(set(rows)) == len(rows) and set(np.argsort(distances)[:5]) <= set(rows)


@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
def test_the_tree_stops_by_itself_and_is_exact(metric):
    random = np.random.default_rng(1)
    X, queries = random.integers(0, 30, (3000, 3)), random.integers(0, 30, (30, 3))
    boxes = approximate.build_tree(X)
    for query, distances in zip(queries, cdist(queries, X, metric), strict=True):
        rows = list(approximate.search_tree(boxes, query, distances.__getitem__, 5))
        assert len(rows) < 600 and set(np.argsort(distances, kind="stable")[:5]) <= set(rows)


@pytest.mark.parametrize("metric", METRICS)
def test_more_distances_find_more_and_end_exact(metric):
    run = Experiment(load_dataset("optdigits").subsample(800, 40), metric=metric)
    result, data = recall.trade_off(run), run.data
    peer = KNeighborsClassifier(10, metric=metric).fit(data.X_train.astype(float), data.y_train)
    assert result.exact_score == peer.score(data.X_test.astype(float), data.y_test)
    for outcome in result.outcomes.values():
        assert outcome.recall[0] < 0.9 and np.all(np.diff(outcome.recall) >= 0)
        np.testing.assert_array_equal(outcome.found.indices[-1], run.neighbours(10).indices)
        assert outcome.score[-1] == result.exact_score


def test_all_of_it_on_words(dataset):
    run = Experiment(dataset("clinc150").subsample(600, 30, seed=0))
    small = run.condensed()
    labels = small.data.y_train[small.search(run.data.X_train, 1).indices[:, 0]]
    assert small.sizes.n_train < 400 and np.array_equal(labels, run.data.y_train)
    assert len(run.suspects()) == 600
    assert all(one.recall[-1] > 0.95 for one in recall.trade_off(run).outcomes.values())


def test_condensed_points_answer_for_every_point_in_any_metric():
    data = toy.points("moons", 200, classes=3, noise=0.1)
    kept, fewer = Plane(data, minkowski(3), features="standardised").condensed()
    assert len(kept) < 60
    np.testing.assert_array_equal(fewer.answers(data.X_train)[:, 0], data.y_train)


def test_copies_of_training_rows_flatter_the_score():
    X, y = np.array([[0], [10], [20], [30]]), np.array([0, 1, 0, 1])
    data = Dataset("leaky", X, y, np.array([[0], [10], [21], [29]]), y[[0, 1, 0, 0]], ["a", "b"])
    shown = words(Suspects(Experiment(data), Scoring(), "duplicates").scene(), 1)
    assert "2 of 4 test rows" in shown and "Accuracy 75.0%; without them 50.0%" in shown


def test_show_code_gives_each_views_numbers(capsys):
    run = Experiment(load_dataset("wine"))
    views = {
        Suspects(run, Scoring(), "labels"): f"{run.suspects()['doubt'][0]:.6f}",
        KeptRows(run): f"{run.condensed().sizes.n_train} rows: {run.condensed().score(1):.1%}",
        WorkAndRecall(run, None, None): f"{recall.trade_off(run).outcomes['Graph'].recall[0]:.6f}",
    }
    for view, expected in views.items():
        code = view.code(5)
        exec("\n".join(code.ours(code.settings)), {})
        assert expected in capsys.readouterr().out
