"""An experiment as a value: its identity, its defaults, and that it computes each step once."""

from dataclasses import FrozenInstanceError, replace

import numpy as np
import pytest

from knn_core import Experiment, InputError, KNearestNeighbor, load_dataset
from knn_core.data.dataset import Rows


def test_the_same_description_is_the_same_key_and_caption():
    digits = load_dataset("optdigits")
    in_python = Experiment(digits.subsample(300, 50, seed=2), "raw")
    on_a_page = Experiment(digits, rows=Rows(300, 50, 2))
    assert {in_python: 1}[on_a_page] and in_python.score(3) == on_a_page.score(3)
    assert str(in_python) == str(on_a_page)
    assert Experiment(digits) == Experiment(digits, rows=Rows(3823, 1797))
    assert Experiment(digits) != Experiment(replace(digits, y_train=digits.y_train[::-1]))
    assert in_python != replace(in_python, weights="distance")
    with pytest.raises(FrozenInstanceError):
        in_python.metric = "l1"


def test_equal_experiments_predict_alike_with_all_their_rows():
    penguins = load_dataset("penguins")
    runs = Experiment(penguins.subsample(10, 5)), Experiment(penguins, rows=Rows(10, 5))
    assert runs[0] == runs[1] and [run.with_all_rows().sizes.n_train for run in runs] == [15, 15]


def test_it_searches_once_and_through_the_model_that_students_read(monkeypatch):
    searches, search = [], KNearestNeighbor.kneighbors
    monkeypatch.setattr(
        KNearestNeighbor, "kneighbors", lambda *given: searches.append(1) or search(*given)
    )
    run = Experiment(load_dataset("wine"))
    scores = [
        variant.score(k) for variant in (run, replace(run, weights="distance")) for k in (1, 9)
    ]
    assert len(searches) == 1 and min(scores) > 0.9  # standardised, as on the pages


def test_a_training_row_is_not_its_own_neighbour():
    run, rows = Experiment(load_dataset("optdigits")), np.array([5, 900])
    with_self = run.search(run.data.X_train[rows], 4).indices
    assert with_self[:, 0].tolist() == [5, 900]
    np.testing.assert_array_equal(run.others(rows, 3).indices, with_self[:, 1:])


def test_it_wants_a_dataset():
    with pytest.raises(InputError, match="load_dataset"):
        Experiment("wine")
