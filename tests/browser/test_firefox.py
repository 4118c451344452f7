"""The main jobs, from start to end, in Firefox."""

import io
import re

import numpy as np
import pytest
from PIL import Image

from knn_core import KNearestNeighbor, load_dataset
from tests.firefox import find_firefox, firefox

ARROW_RIGHT = "\ue014"


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    if not find_firefox():
        pytest.skip("these tests need `firefox` on PATH, or its path in KNN_FIREFOX")
    with firefox(tmp_path_factory.mktemp("firefox")) as tab:
        yield tab


def right_answers(k):
    data = load_dataset("optdigits")
    model = KNearestNeighbor().train(data.X_train, data.y_train)
    return np.sum(model.predict(data.X_test, k) == data.y_test)


def test_choose_k_save_the_figure_and_go_back(tab, server):
    tab.open(f"{server.url}/choose_k")
    tab.drag("input[name=k]", [(0.2, 0.5), (0.4, 0.5), (0.6, 0.5)])
    dragged = int(re.search(r"k = (\d+):", tab.text())[1])
    tab.press(ARROW_RIGHT)
    readout = f"k = {dragged + 1}: {right_answers(dragged + 1)} / 1797"
    tab.sees(readout)
    assert dragged > 10 and f"k={dragged + 1}" in tab.value("() => location.search")

    picture = Image.open(io.BytesIO(tab.download("PNG", "*.png"))).convert("RGB")
    red, _, blue = np.asarray(picture, int).T
    assert picture.size == (1920, 1080) and (blue - red > 80).any(axis=1).sum() > 1000  # the curve

    tab.click("[data-testid=stTopNavLink]", "Mistakes")
    tab.drag(".nsewdrag", [(0.15, 0.85)])
    tab.sees("8 taken for 1")
    tab.in_tab("browsingContext.traverseHistory", delta=-1)
    tab.sees(readout)


def test_from_an_own_table_to_predictions(tab, server, tmp_path):
    rows = [f"{n % 2 * 9 + n / 97:.2f},{n % 7},{'pear' if n % 2 else 'fig'}" for n in range(80)]
    (tmp_path / "fruit.csv").write_text("\n".join(["length,spots,class", *rows]))
    (tmp_path / "new.csv").write_text("length,spots\n9.2,3\n0.4,3\n")
    tab.open(f"{server.url}/choose_k?dataset=own")
    tab.upload(tmp_path / "fruit.csv")
    tab.sees("20 / 20")
    tab.click("[data-testid=stTopNavLink]", "Predict")
    tab.click("button", "Upload")
    tab.upload(tmp_path / "new.csv")
    tab.sees("new.csv")
    tab.settle()
    lines = tab.download("Predictions", "*.csv").decode("utf-8-sig").splitlines()
    assert [line.split(",")[2] for line in lines] == ["prediction", "pear", "fig"]
