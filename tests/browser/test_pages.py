"""Each page, used as a visitor uses it."""

import csv
import re

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.metrics import confusion_matrix
from sklearn.neighbors import KNeighborsClassifier

from knn_core import load_dataset
from knn_ui.frame import PAGES
from tests.driver import serve


@pytest.mark.parametrize("address", PAGES)
def test_a_page_is_whole_as_the_first_on_a_fresh_server(visit, address):
    with serve() as server:
        visitor = visit("/" + address.removeprefix("home"), server)
        visitor.sees(PAGES[address][2])
        assert not visitor.page.get_by_test_id("stAlert").count()
        visitor.go("Choose k" if address != "choose_k" else "Mistakes")
        visitor.sees("1759 / 1797 correct, 97.9%")


def test_home_shows_the_neighbours_and_the_ways_on(visit):
    visitor = visit("/?k=3")
    expect(visitor.main.get_by_alt_text(re.compile("Neighbour"))).to_have_count(3)
    visitor.type("Test row", 7)
    visitor.sees(f"truly {load_dataset('optdigits').y_test[7]}")
    visitor.main.get_by_role("link", name="Explore").click()
    visitor.sees("What is in the data?")


def test_explore(visit):
    visitor = visit("/explore?images=3")
    images = visitor.main.locator("img")
    expect(images).to_have_count(10 * (3 + 1))
    before = images.nth(1).get_attribute("src")
    visitor.press("Reshuffle")
    assert images.nth(1).get_attribute("src") != before
    visitor.type("Training rows", 5)
    visitor.sees("0 training")


def test_choose_k_reads_out_ucis_table(visit):
    visitor = visit("/choose_k?k=1")
    visitor.sees("k = 1: 1761 / 1797 correct, 98.0%")
    visitor.slide("k,", "ArrowRight", 2)
    visitor.sees("k = 3: 1758 / 1797")
    visitor.press("5 folds")
    visitor.sees("Cross-validation recommends k = ")
    visitor.press("Metrics")
    table = list(csv.DictReader(visitor.download("Table as CSV").splitlines()))
    assert len(table) == 100 and round(float(table[1]["Test, L2"]) * 1797) == 1750
    assert {"Test, L1", "Test, Cosine", "Fold 5"} <= set(table[0])


def test_a_cell_of_the_matrix_opens_its_images(visit):
    data = load_dataset("optdigits")
    predicted = KNeighborsClassifier(1).fit(data.X_train, data.y_train).predict(data.X_test)
    visitor = visit("/mistakes?k=1")
    visitor.click_chart("matrix", 0.35, 1 - 0.95)
    visitor.sees(f"{confusion_matrix(data.y_test, predicted)[9, 3]} × 9 taken for 3")
    visitor.main.locator("button.card").nth(1).click()
    expect(visitor.page).to_have_url(re.compile("item=1"))
    visitor.sees(re.compile("truly 9.*Prediction: 3 ✗ wrong"))
    table = list(csv.DictReader(visitor.download("Predictions").splitlines()))
    assert sum(row["true"] == row["predicted"] for row in table) == 1761
    visitor.press("Per class")
    visitor.sees("precision")


def test_a_point_of_the_map_shows_its_neighbours(visit):
    visitor = visit("/mistakes?view=Map")
    visitor.click_chart("map", 0.6, 0.9)
    point = int(re.search(r"point=(\d+)", visitor.page.url)[1])
    data = load_dataset("optdigits")
    row = np.r_[data.X_train, data.X_test][point].astype(float)
    distances = np.linalg.norm(data.X_train - row, axis=1)
    visitor.sees(f"d = {distances[distances > 0].min():.4g}")


def test_a_race_can_be_stopped_and_its_result_stays(visit):
    visitor = visit("/race?size=Full")
    visitor.page.get_by_role("button", name="Start the race").click()
    visitor.sees(re.compile(r"Two loops [\d.]+ m?s"))
    visitor.press("Stop")
    visitor.sees("The race was stopped.")
    visitor.type("Training rows", 200)
    visitor.type("Test rows", 50)
    visitor.press("Start the race")
    visitor.sees("def two_loops")
    accuracies = visitor.main.locator("table.lanes td:nth-child(5)").all_inner_texts()
    assert len(accuracies) == 4 and len(set(accuracies)) == 1
    visitor.pick("Dataset", "Wine")
    visitor.go("Explore")
    visitor.go("Race")
    visitor.sees("Ran on Optdigits · 200 training / 50 test")


def test_the_playground_takes_clicks(visit):
    visitor = visit("/playground?k=1")
    visitor.click_chart("plane", 0.1, 0.9)
    visitor.sees("Prediction: A")
    assert float(visitor.page.get_by_label("Query x").input_value()) == pytest.approx(-1.2, 0.02)
    visitor.press("Add B")
    visitor.click_chart("plane", 0.1, 0.88)
    visitor.sees("Prediction: B")
    visitor.slide("k,", "ArrowRight")
    visitor.sees("a tie, so the smallest label wins")
    visitor.press("Remove the added points (1)")
    expect(visitor.main).not_to_contain_text("a tie, so")
    visitor.press("A curve")
    visitor.slide("k,", "Home")
    visitor.sees("training error 0.000")


def test_the_lessons(visit):
    visitor = visit("/lessons")
    visitor.sees(re.compile(r"Accuracy: [67]\d"))
    visitor.press("Standardised")
    visitor.sees(re.compile(r"Accuracy: 9\d"))
    visitor.press("Irrelevant features")
    visitor.slide("Columns of noise", "End")
    visitor.sees(re.compile(r"All columns: [3-6]\d.* after selection: 9\d"))
    visitor.press("Indexes")
    visitor.slide("Dimensions", "End")
    visitor.sees("the same neighbours")


@pytest.mark.parametrize("address", PAGES)
def test_nothing_sticks_out_on_a_phone(visit, address):
    visitor = visit("/" + address.removeprefix("home"), viewport={"width": 375, "height": 700})
    assert visitor.main.evaluate("main => main.scrollWidth") <= 375
