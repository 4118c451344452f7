"""Home, Explore, Choose k and Mistakes, used as a visitor uses them."""

import csv
import re

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.metrics import confusion_matrix, recall_score
from sklearn.neighbors import KNeighborsClassifier

from knn_core import KNearestNeighbor, load_dataset
from knn_ui.frame import PAGES

DATA = load_dataset("optdigits")


def test_home_opens_on_a_disputed_query_and_offers_another(visit):
    visitor, model = visit("/?k=5"), KNearestNeighbor().train(DATA.X_train, DATA.y_train)
    rows = []
    for _ in range(2):
        rows.append(int(visitor.page.get_by_label("Test row", exact=True).input_value()))
        assert len({model.predict(DATA.X_test[rows[-1:]], k)[0] for k in range(1, 10)}) > 1
        visitor.press("Another query")
    assert rows[0] != rows[1]
    visitor.type("Test row", 7)
    visitor.sees(f"truly {DATA.y_test[7]}")


def test_explore(visit):
    visitor = visit("/explore?images=3")
    images = visitor.main.locator("img")
    expect(images).to_have_count(10 * (3 + 1))
    before = images.nth(1).get_attribute("src")
    visitor.press("Reshuffle")
    expect(images.nth(1)).not_to_have_attribute("src", before)
    visitor.type("Training rows", 5)
    visitor.sees("0 training")


def test_choose_k_reads_out_ucis_table(visit):
    visitor = visit("/choose_k?k=3")
    visitor.sees("k = 3: 1758 / 1797 correct, 97.8%")
    visitor.main.get_by_text("recommended: k = 1").click()
    visitor.sees("k = 1: 1761 / 1797")
    visitor.click_chart("curve", 0.5, 0.1)
    visitor.sees("k = 10: 1753 / 1797")
    assert "k=10" in visitor.link
    visitor.pick("Compare", "Metrics")
    table = list(csv.DictReader(visitor.download("CSV").splitlines()))
    assert len(table) == 100 and table[1]["Test, L2"] == f"{1750 / 1797:.6f}"
    assert {"Test, L1", "Test, Cosine", "Fold 5"} <= set(table[0])
    assert table[0]["data"].startswith("Optdigits · 3,823 training")


def test_a_cell_of_the_matrix_opens_its_images(visit):
    predicted = KNeighborsClassifier(1).fit(DATA.X_train, DATA.y_train).predict(DATA.X_test)
    visitor = visit("/mistakes?k=1")
    visitor.click_chart("matrix", 0.35, 1 - 0.95)
    visitor.sees(f"{confusion_matrix(DATA.y_test, predicted)[9, 3]} × 9 taken for 3")
    visitor.main.locator("button.card").nth(1).click()
    visitor.settle()
    assert f"test_row={np.flatnonzero((DATA.y_test == 9) & (predicted == 3))[1]}" in visitor.link
    visitor.sees(re.compile("truly 9.*Prediction: 3 ✗ wrong"))
    visitor.click_chart("matrix", 0.05, 0.95)
    visitor.sees("178 × 0 recognised")
    table = list(csv.DictReader(visitor.download("Predictions").splitlines()))
    assert sum(row["true"] == row["predicted"] for row in table) == 1761
    visitor.press("Per class")
    recalls = visitor.main.locator("td:nth-child(4)").all_inner_texts()
    assert recalls == [f"{r:.1%}" for r in recall_score(DATA.y_test, predicted, average=None)]


def test_the_map_opens_a_ringed_neighbour_and_keeps_the_legends_choice(visit):
    visitor = visit("/mistakes?view=Map&k=1")
    visitor.sees("1,500 of 5,620 rows")
    images = visitor.main.locator(".marks image").filter(visible=True)
    everything = images.count()
    visitor.main.locator(".legendtoggle").nth(4).click()
    expect(images).not_to_have_count(everything)
    visitor.main.locator(".marks circle[data-rank='1']").click()
    nearest = np.linalg.norm(DATA.X_train - DATA.X_test[0].astype(float), axis=1).argmin()
    visitor.sees(f"Training row {nearest}, without itself")
    distances = np.linalg.norm(DATA.X_train - DATA.X_train[nearest].astype(float), axis=1)
    visitor.sees(f"d = {np.sort(distances)[1]:.4g}")
    visitor.settle()
    assert 0 < images.count() < everything


def test_share_says_how_to_let_the_room_in(visit):
    visitor = visit("/choose_k?k=3")
    visitor.press("Share")
    dialog = visitor.page.get_by_role("dialog")
    expect(dialog).to_contain_text(
        re.compile("/choose_k.dataset=optdigits.*k=3.*--server.address 0.0.0.0", re.S)
    )


@pytest.mark.parametrize("address", PAGES)
def test_nothing_sticks_out_on_a_phone(visit, address):
    visitor = visit("/" + address.removeprefix("home"), viewport={"width": 375, "height": 700})
    visitor.sees(PAGES[address][1])
    assert visitor.main.evaluate("main => main.scrollWidth") <= 375
