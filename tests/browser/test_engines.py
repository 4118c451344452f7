"""The main jobs, from start to end, in Firefox and in WebKit."""

import io
import re

import numpy as np
import pytest
from PIL import Image

from knn_core import KNearestNeighbor, load_dataset
from knn_core.teaching import toy
from tests.handwriting import photographed, saved, written

ARROW_RIGHT = "\ue014"
SPILLS = """() => {  // how many numbers of the confusion matrix are wider than a cell
    const width = (element) => element.getBoundingClientRect().width;
    const cell = width(document.querySelector(".marks .hover"));
    const numbers = [...document.querySelectorAll(".marks text")];
    return numbers.length ? numbers.filter(number => width(number) > cell).length : -1;
}"""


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
    tab.drag(".nsewdrag", [(0.95, 0.75)])
    tab.sees("7 taken for 9")
    assert tab.value(SPILLS) == 0
    tab.back()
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


def test_a_drawn_and_a_photographed_digit(tab, server, tmp_path):
    tab.open(f"{server.url}/digit")
    tab.drag("[aria-label='Drawing pad']", [(0.62, 0.15), (0.61, 0.5), (0.6, 0.85)])
    tab.sees("Prediction: 1")
    tab.drag("[aria-label='Drawing pad']", [(0.35, 0.15), (0.25, 0.55), (0.78, 0.55)])
    tab.sees("Prediction: 4")
    (tmp_path / "three.jpg").write_bytes(saved(photographed(written(3, (450, 600))), "JPEG"))
    tab.upload(tmp_path / "three.jpg")
    tab.sees("Prediction: 3")


def test_the_playgrounds_query_follows_the_pointer(tab, server):
    tab.open(f"{server.url}/playground?k=7")
    tab.drag("[data-name=plane] .marks", [(0.5, 0.5), (0.4, 0.4), (0.25, 0.25)])
    read = "all => [...document.querySelectorAll(all)].map(e => e.value ?? e.dataset.row) + ''"
    place = [float(x) for x in tab.value(read, ".playground [type=number]").split(",")]
    assert place == pytest.approx([-toy.REACH / 2, toy.REACH / 2], abs=0.05)
    moons = toy.points("moons", 100, 2, 0.2)
    nearest = KNearestNeighbor().train(moons.X_train, moons.y_train).kneighbors([place], 7).indices
    assert tab.value(read, "[data-row]") == ",".join(map(str, nearest[0]))
