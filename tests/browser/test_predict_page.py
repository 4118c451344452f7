"""The Predict page gives what `Experiment.predict` gives."""

import io
import re

import pandas as pd
import pytest

from knn_core import Experiment, load_dataset
from tests.handwriting import saved, written
from tests.tables import csv, read, survey

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def test_a_typed_row_comes_back_from_its_link(visit):
    visitor = visit("/predict")
    visitor.type("body_mass_g", 6000)
    visitor.type("flipper_length_mm", 230)
    visitor.sees("Prediction: Gentoo")
    again = visit(visitor.page.url.removeprefix(visitor.url))
    again.sees(re.compile("query.*230.*6000.*Prediction: Gentoo.*all 344 labelled rows", re.S))
    again.press("Upload")
    again.upload("new.csv", b"island,sex\nDream,male\n")
    again.sees("new.csv: There is no column “bill_length_mm”")


def test_a_test_file_without_labels_is_predicted(visit):
    train, new = csv(survey()), csv(survey(60, seed=1).drop(columns="bought").round(3))
    visitor = visit("/predict?dataset=own&k=3")
    visitor.upload("train.csv", train.encode())
    visitor.press("train.csv")
    visitor.upload("test.csv", new.encode(), which=1)
    visitor.sees("1–50 of 60")
    visitor.page.keyboard.press("Escape")
    expected = Experiment(read(train)).predict(new.encode(), 3, all_rows=True, neighbours=True)
    downloaded = pd.read_csv(io.StringIO(visitor.download("Predictions")))
    pd.testing.assert_frame_equal(downloaded, expected, check_dtype=False, atol=1e-4)
    visitor.press("Next")
    visitor.sees(re.compile(f"Prediction: {expected.prediction[50]}.*query person 50", re.S))


def test_pictures(visit):
    pictures = {f"{digit}.png": saved(written(digit)) for digit in (0, 1, 7)}
    expected = Experiment(load_dataset("mnist-sample")).predict(list(pictures.items()))
    visitor = visit("/predict?dataset=mnist-sample")
    files = [{"name": n, "mimeType": "image/png", "buffer": b} for n, b in pictures.items()]
    visitor.page.locator("input[type=file]").set_input_files(files)
    visitor.sees("3 predicted")
    downloaded = pd.read_csv(io.StringIO(visitor.download("Predictions")))
    assert downloaded.prediction.tolist() == expected.prediction.tolist() == [0, 1, 7]
    assert downloaded.file.tolist() == list(pictures)


def test_a_row_is_found_by_name_on_chosen_columns_and_a_distance_is_worked_out(visit):
    frame = survey().dropna()
    visitor = visit("/predict?dataset=own&k=1&features=raw")
    visitor.upload("survey.csv", csv(frame).encode())
    box = visitor.page.get_by_role("combobox", name="Columns")
    box.fill("ag")
    visitor.page.get_by_role("option", name="age", exact=True).click()
    visitor.page.keyboard.press("Escape")
    visitor.sees("1 feature.")
    visitor.press("Find a row")
    visitor.type("Name or row number", frame.name.iloc[3].upper())
    apart = (frame.age - frame.age.iloc[3]).abs().sort_values()[1:]
    visitor.sees(f"#1 {frame.name[apart.index[0]]} ")
    visitor.page.locator("table.near tr[data-set]").first.click()
    visitor.sees(f"√{apart.iloc[0] ** 2:.4g} = {apart.iloc[0]:.4g}")
    assert "columns=age" in visitor.link
    visitor.press("Upload")
    visitor.upload("new.csv", b"name,age\nAl,30\nBo,old\n", which=-1)
    visitor.sees(re.compile("“old” \\(row 3\\).*2 predicted", re.S))
