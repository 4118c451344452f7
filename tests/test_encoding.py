"""Gaps and categories, against a scikit-learn pipeline."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cosine
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler

from knn_core import Experiment, Features, InputError, KNearestNeighbor, load_dataset
from knn_core.data.encoding import Column
from knn_core.knn import evaluation
from knn_core.knn.column_shares import column_shares
from knn_ui.views import table_cells
from knn_ui.views.template import render
from tests.tables import csv, read, row_count, survey

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
SCALERS = {"raw": "passthrough", "standardised": StandardScaler(), "min-max": MinMaxScaler()}


def encoder(frame, features="standardised"):
    numbers = list(frame.select_dtypes("number"))
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), SCALERS[features]), numbers),
        (
            make_pipeline(SimpleImputer(strategy="most_frequent"), one_hot),
            [name for name in frame if name not in numbers],
        ),
    )


def distances(train, queries, features):
    fitted = encoder(train, features).fit(train)
    search = KNeighborsClassifier(5, algorithm="kd_tree")
    return search.fit(fitted.transform(train), [0] * len(train)).kneighbors(
        fitted.transform(queries)
    )[0]


@pytest.mark.parametrize("features", SCALERS)
@pytest.mark.parametrize("folds", [4, 12])
def test_each_fold_and_subsample_is_fitted_on_its_own_training_rows(features, folds):
    frame = survey()
    data = read(frame).subsample(12 if folds == 12 else 60, 30, seed=1)
    train, test = (frame.iloc[rows, 1:4] for rows in (data.origin_train, data.origin_test))
    run = Experiment(data, features)
    assert run.neighbours(5).distances == pytest.approx(distances(train, test, features))
    for held in evaluation.fold_rows(data, folds)[:4]:
        expected = distances(train.drop(train.index[held]), train.iloc[held], features)
        assert run.held_out(5, folds).distances[held] == pytest.approx(expected)


def test_a_category_that_only_a_test_row_has():
    frame = survey()
    data = read(frame.drop(5), test=frame.iloc[4:7])
    assert "town = Derry" not in data.feature_names and not data.X_test[1, 2:].any()
    assert "town = Derry" in data.all_for_training().feature_names
    assert len(KNearestNeighbor().train(data.X_train, data.y_train).predict(data.X_test)) == 3


def test_a_fold_that_lacks_a_category_keeps_its_width():
    data = read(survey(), test=survey(9))
    every_component = Features("pca", data.X_train.shape[1])
    assert Experiment(data, every_component).cross_validate([3]).shape == (1, 5)


def test_rows_keep_their_names_and_numbers():
    data = read("A survey\n" + csv(survey())).subsample(40, 10, seed=3)
    fold = data.hold_out(np.arange(30), np.arange(30, 40))
    for row, pay in enumerate(fold.X_test[:, 1]):
        person = int((survey().pay - pay).abs().argmin())
        assert fold.row_title(row, test=True) == f"person {person} (row {person + 3})"


def test_penguins():
    data = load_dataset("penguins")
    assert (row_count(data), data.class_names) == (344, ["Adelie", "Chinstrap", "Gentoo"])
    assert Experiment(data).score(5) > 0.97


@pytest.mark.parametrize(
    "file, target, least",
    [
        ("seaborn_titanic.csv", "survived", 0.78),
        ("adult.data", "column 15", 0.82),
        ("agaricus-lepiota.data", "edibility", 0.99),
    ],
)
def test_course_tables_score_as_a_pipeline_does(shared, file, target, least):
    data = read(shared("tables") / file, target)
    by_fold = Experiment(data).cross_validate([5])[0]
    assert by_fold.mean() >= least

    names = [column.name for column in data.records.columns]
    frame = data.records.cells.iloc[data.origin_train][names].replace("?", np.nan)
    frame = frame.astype(dict.fromkeys(frame.select_dtypes(exclude="number"), object))
    frame = frame.map(lambda cell: np.nan if pd.isna(cell) else cell)
    held = evaluation.fold_rows(data, 5)[0]
    rest, y = np.delete(np.arange(len(frame)), held), data.y_train
    pipeline = make_pipeline(encoder(frame), KNeighborsClassifier(5)).fit(frame.iloc[rest], y[rest])
    # Only rows at equal distances may be ordered differently.
    assert by_fold[0] == pytest.approx(pipeline.score(frame.iloc[held], y[held]), abs=0.01)


@pytest.mark.parametrize(
    "metric, expected", [("l2", [9 / 11, 2 / 11]), ("l1", [3 / 5, 2 / 5]), ("cosine", None)]
)
def test_each_columns_share_of_a_distance(metric, expected):
    query, rows = np.array([1, 1, 0]), np.array([[4, 0, 1], [1, 1, 0]])
    if expected is None:
        parts = (rows[0] / 17**0.5 - query / 2**0.5) ** 2
        expected = np.array([parts[0], parts[1:].sum()]) / (2 * cosine(query, rows[0]))
    shares = column_shares(query, rows, metric, np.array([0, 1, 1]))
    assert shares[0] == pytest.approx(expected) and not shares[1].any()


@pytest.mark.parametrize(
    "values, shown",
    [
        ([2007, 2008, np.nan], ["2007", "2008", "<i>empty</i>"]),
        ([-122.416413, -122.410625], ["-122.416413", "-122.410625"]),
        ([1 / 3, 2 / 3, 123456.78], ["0.3333", "0.6667", "123457"]),
        ([51.5016431234567, 51.5049361234567], ["51.502", "51.505"]),
    ],
)
def test_values_are_shown_with_enough_digits_to_tell_them_apart(values, shown):
    assert list(map(render, table_cells.shown(Column("", np.array(values))))) == shown


def test_choosing_columns_is_reading_only_those():
    frame = survey().assign(leak=lambda frame: (frame.bought == "yes") + frame.pay / 1e6)
    whole, names = read(frame, "bought"), ["town", "age"]
    chosen, only = whole.with_columns(names), read(frame, "bought", features=names)
    assert chosen.feature_names == only.feature_names
    assert np.array_equal(chosen.X_test, only.X_test)
    assert "“leak”" in whole.notes[-1] and "“leak”" not in " ".join(chosen.notes)
    assert len(Experiment(chosen).predict({"age": 30, "town": "Ayr"})) == 1
    wine = load_dataset("wine")
    assert np.array_equal(wine.with_columns(["hue", "ash"]).X_train, wine.X_train[:, [2, 10]])
    assert Experiment(wine.with_columns(["hue"])) == Experiment(wine.with_columns(["hue"]))
    with pytest.raises(InputError, match=r"alcohol.*colour"):
        wine.with_columns(["colour"])


def test_a_large_table_of_categories_is_kept_as_bytes(monkeypatch):
    frame = survey().assign(age=np.arange(120) % 50)
    as_floats = read(frame.drop(columns="pay"))
    monkeypatch.setattr("knn_core.data.encoding.LARGE", 100)
    as_bytes = read(frame.drop(columns="pay"))
    assert as_bytes.X_train.dtype == np.uint8 and read(frame).X_train.dtype == np.float64
    assert np.array_equal(as_bytes.X_train, as_floats.X_train)
