"""A visitor's own files, on every page."""

import io
import re

import numpy as np
import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect

from knn_core import Experiment, load_dataset
from tests.tables import csv, flowers, read, survey

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
OWN = "/choose_k?dataset=Your+own+data"
LABELS = ["<img src=x>", "**bold** :red[x]", "=1+1"]


def readout(text, *target, **options):
    """What the page must say, from the same file in Python."""
    run = Experiment(read(text, *target, **options))
    return f"k = 5: {round(run.score(5) * run.sizes.n_test)} / {run.sizes.n_test} correct"


def test_a_table_works_on_every_page_and_its_text_stays_text(visit):
    text = csv(flowers(LABELS).rename(columns={"length": "<b>Länge</b>"}), sep=";", decimal=",")
    visitor = visit(OWN)
    visitor.upload("_my_ flowers.csv", text.encode())
    visitor.sees(re.compile(f"18 training and 6 test rows.*{readout(text)}", re.S))
    expect(visitor.page.locator(".chart")).to_be_in_viewport(ratio=1)
    for title in ("Home", "Explore", "Predict", "Mistakes"):
        visitor.go(title)
        visitor.sees("<b>Länge</b>")
        assert not visitor.main.locator("img").count()
    head, *rows = visitor.download("Predictions").splitlines()
    assert "<b>Länge</b>,weight,kind" in head and any(",'=1+1," in row for row in rows)
    visitor.press("_my_ flowers.csv")
    visitor.upload("broken.zip", b"PK\x03\x04 and no more")
    visitor.sees(re.compile("cut short or damaged.*6 correct", re.S))
    assert "flowers" not in visit(OWN).main.inner_text()


def test_a_question_then_a_role_and_another_target(visit):
    text = csv(survey().rename(columns={"bought": "b"})[["name", "age", "b", "town", "pay"]])
    visitor = visit(OWN)
    visitor.upload("survey", text.encode())  # a file needs no ending
    visitor.sees("Which column is to be predicted?")
    visitor.press("b")
    visitor.sees(readout(text, "b"))
    visitor.pick("Features", "Min-max")
    visitor.type("Training rows", 50)

    visitor.press("Roles")
    grid = visitor.page.get_by_test_id("stDataFrame")
    grid.dblclick(position={"x": 210, "y": 35 * 3 + 17})  # the target's role
    visitor.page.get_by_role("option", name="number").click()
    expect(visitor.page.get_by_text("Choose another target first")).to_be_visible()
    visitor.settle()
    expect(grid.get_by_test_id("glide-cell-1-2")).to_have_text("target")
    grid.click(position={"x": 210, "y": 35 * 2 + 17})  # the role of "age"
    expect(grid.get_by_test_id("glide-cell-1-1")).to_have_attribute("aria-selected", "true")
    visitor.page.keyboard.press("Enter")
    visitor.page.get_by_role("option", name="left out").click()
    visitor.sees(re.compile("2 features.*50 training.*Min-max", re.S))
    visitor.page.keyboard.press("Escape")

    visitor.pick("Target", "pay")
    visitor.sees(re.compile(r"regression · 2 features.*error \(RMSE\)", re.S))
    visitor.go("Home")
    visitor.sees(re.compile(r"made the distance|same in every column"))
    visitor.sees(re.compile(r"#1 person \d+ \(row \d+\)"))


def test_a_read_option_settles_an_unclear_mark(visit):
    text = "a;label\n" + "".join(f"{n},250;{'xy'[n > 10]}\n" for n in range(1, 21))
    visitor = visit(OWN)
    visitor.upload("marks.csv", text.encode())
    visitor.sees("decimals or thousands")
    visitor.press("Read options")
    visitor.pick("Decimal mark", "comma")
    visitor.sees(readout(text, decimal=","))


def test_the_uci_pair_gives_its_published_table(visit):
    data = load_dataset("optdigits")
    train, test = (
        csv(pd.DataFrame(np.c_[X, y]), header=False).encode()
        for X, y in [(data.X_train, data.y_train), (data.X_test, data.y_test)]
    )
    visitor = visit(OWN + "&k=1")
    visitor.upload("optdigits.tra", train)
    visitor.sees("images of 8×8 pixels")
    visitor.press("optdigits.tra")
    visitor.upload("optdigits.tes", test, which=1)
    visitor.sees("k = 1: 1761 / 1797 correct")
    visitor.page.reload()
    visitor.sees("k = 1: 1761 / 1797 correct")


@pytest.mark.skipif(not psutil.LINUX, reason="it reads what a process wrote as Linux reports it")
def test_an_upload_stays_off_the_disk_and_can_be_removed(visit, server):
    pixels, file = (
        np.random.default_rng(0).integers(0, 256, (1600, 64, 64, 3), np.uint8),
        io.BytesIO(),
    )
    np.savez(file, X=pixels, y=np.arange(1600) % 2)
    visitor, process = visit("/explore?dataset=own"), psutil.Process(server.pid)
    before = process.io_counters().write_bytes
    visitor.upload("large.npz", file.getvalue())
    visitor.sees("1,200 training")
    assert process.io_counters().write_bytes - before < pixels.nbytes / 2
    visitor.press("large.npz")
    visitor.page.get_by_role("button", name="Remove large.npz").click()
    visitor.sees("It stays in the server’s memory")
