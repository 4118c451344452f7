"""Predictions for new rows."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline

from knn_core import Experiment, InputError, load_dataset, read_images
from tests.tables import csv, flowers, read, survey, xlsx
from tests.test_encoding import encoder

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
FEATURES = ["age", "pay", "town"]
NEW = survey(20, seed=1).drop(columns="bought").replace({"town": {"Cork": "Ennis"}})


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("all_rows", [False, True])
def test_predictions_and_shares_are_those_of_a_pipeline(all_rows, weights):
    frame = survey()
    data = read(frame)
    train = frame if all_rows else frame.iloc[data.origin_train]
    model = make_pipeline(encoder(train[FEATURES]), KNeighborsClassifier(5, weights=weights))
    model.fit(train[FEATURES], train.bought)
    result = Experiment(data, weights=weights).predict(NEW, all_rows=all_rows)
    assert list(result) == [*NEW, "prediction", "vote share"] and result[list(NEW)].equals(NEW)
    assert result.prediction.tolist() == model.predict(NEW[FEATURES]).tolist()
    assert result["vote share"].to_numpy() == pytest.approx(model.predict_proba(NEW).max(axis=1))


def test_an_amount_and_gaps_that_training_never_had():
    frame = flowers().assign(price=np.arange(24) * 1.5).drop(columns="kind")
    run = Experiment(read(frame), "raw")
    model = KNeighborsRegressor(3).fit(run.data.X_train, run.data.y_train)
    expected = model.predict([[1, np.median(run.data.X_train[:, 1])]])
    assert run.predict({"length": 1, "weight": None}, 3).prediction[0] == pytest.approx(expected[0])


@pytest.mark.parametrize(
    "save",
    [
        lambda frame: csv(frame).encode(),
        lambda frame: csv(
            frame.iloc[:, ::-1].rename(columns=str.upper), sep=";", decimal=","
        ).encode(),
        xlsx,
        lambda frame: frame.to_dict("records"),
    ],
    ids=["CSV", "reordered", "Excel", "dicts"],
)
@pytest.mark.parametrize("rows", [1, 20])
def test_columns_are_matched_by_name(save, rows):
    run = Experiment(read(csv(survey())))
    assert run.predict(save(NEW[:rows])).prediction.equals(run.predict(NEW[:rows]).prediction)


def test_a_missing_column_or_a_word_among_numbers_is_named():
    run = Experiment(read(survey()))
    with pytest.raises(InputError, match="no column “age”, “town”"):
        run.predict(NEW[["pay"]])
    with pytest.raises(InputError, match=r"“age” needs a number.*“old” \(row 2\)"):
        run.predict(b"age,pay,town\nold,1,Ayr\n")


def test_a_pair_of_files_as_kaggle_gives_them():
    train = survey().assign(bought=lambda frame: (frame.bought == "yes") * 1, id=range(120))
    new = csv(NEW.assign(id=range(200, 220))).encode()
    run = Experiment(read(csv(train), test=new))
    result = run.predict(neighbours=True)
    assert result.equals(run.predict(new, neighbours=True))
    assert set(result.prediction) == {0, 1} and (result.id + 100).tolist() == [*range(300, 320)]
    nearest = run.predict(train[:1], 1, all_rows=True, neighbours=True)
    assert nearest.neighbours[0] == "person 0 (row 2)"


def test_files_without_names_are_matched_by_position():
    run = Experiment(read(csv(flowers().iloc[:, ::-1], header=False)))
    assert run.predict(b"1500,2.5\n", 1).prediction.tolist() == ["rose"]
    with pytest.raises(InputError, match="4 columns"):
        run.predict(b"1,2,3,4\n")


def test_a_single_column_with_decimal_commas():
    run = Experiment(read(csv(flowers().drop(columns="weight"), sep=";", decimal=",")))
    assert run.predict(b"length\n0,500\n2,500\n", 1).prediction.tolist() == ["Größe", "rose"]


@pytest.mark.parametrize("name", ["wine", "optdigits"])
def test_the_test_rows_of_a_named_dataset_get_its_score(name):
    data = load_dataset(name).subsample(120, 50)
    run, frame = Experiment(data), pd.DataFrame(data.X_test, columns=data.feature_names or None)
    for source in (csv(frame).encode(), data.X_test):
        labels = run.predict(source).prediction.astype(str)
        assert np.mean(labels == np.array(data.class_names)[data.y_test]) == run.score()


def test_pictures_and_a_zip_of_them():
    def swatch(colour):
        file = io.BytesIO()
        Image.new("RGB", (12, 12), colour).save(file, "PNG")
        return file.getvalue()

    def zipped(names):
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for name in names:
                archive.writestr(name, swatch("red" if "red" in name else "blue"))
        return file.getvalue()

    run = Experiment(read_images(zipped(f"{c}/{i}.png" for c in ("red", "blue") for i in range(4))))
    result = run.predict(zipped(["a red.png", "b.png"]), 3)
    assert result.to_numpy().tolist() == [["a red.png", "red", 1], ["b.png", "blue", 1]]
    assert list(result) == ["file", "prediction", "vote share"]
    assert run.predict(swatch("navy"), 1, all_rows=True).prediction.tolist() == ["blue"]
