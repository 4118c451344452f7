"""A visitor's own files, on every page."""

import io
import re
import time
import zipfile

import numpy as np
import psutil
import pytest
from playwright.sync_api import expect

from knn_core import load_dataset
from tests.driver import DASHBOARD, serve
from tests.handwriting import saved, written

OWN = "/choose_k?dataset=Your+own+data"
LABELS = ["<img src=x>", "**bold** :red[x]", "=1+1", "猫"]


def table(head, rows, separator=","):
    return "\r\n".join(separator.join(map(str, row)) for row in [*head, *rows]).encode()


def flowers():
    random = np.random.default_rng(0)
    rows = [
        [n, *(f"{v:.2f}".replace(".", ",") for v in random.normal(n % 4, 0.1, 2)), LABELS[n % 4]]
        for n in range(1, 81)
    ]
    return table([["id", "<b>Länge</b>", "width", "kind"]], rows, ";")


def test_a_table_works_on_every_page_and_its_text_stays_text(visit):
    visitor = visit(OWN)
    visitor.upload("_my_ flowers.csv", flowers())
    visitor.sees(re.compile("60 training and 20 test rows.*2 features, standardised.*“id”", re.S))
    visitor.sees("20 / 20 correct")
    for title in ("Home", "Explore", "Mistakes"):
        visitor.go(title)
        visitor.sees("<b>Länge</b>")
        assert not visitor.main.locator("img").count()
    for label in LABELS:
        expect(visitor.main.locator(".stPlotlyChart")).to_contain_text(label)
    assert ",'=1+1," in visitor.download("Predictions")
    visitor.go("Race")
    visitor.press("Start the race")
    visitor.sees("Ran on _my_ flowers.csv")
    visitor.go("Digit")
    visitor.sees("no images to compare")
    assert "flowers" not in visit(OWN).main.inner_text()


def test_another_target_gives_regression(visit):
    visitor = visit(OWN)
    visitor.upload("flowers.csv", flowers())
    visitor.pick("Target", "width")
    visitor.sees(re.compile(r"this is regression.*error \(RMSE\) 0\.\d", re.S))
    visitor.press("Leave one out")
    visitor.sees("recommends")
    visitor.go("Mistakes")
    visitor.click_chart("errors", 0.1, 0.1)
    visitor.sees("off by")
    visitor.press("Map")
    for title in ("Home", "Explore", "Race"):
        visitor.go(title)
        assert not visitor.page.get_by_test_id("stAlertContentError").count()


def test_the_uci_pair_gives_its_published_table(visit):
    data = load_dataset("optdigits")
    visitor = visit(OWN + "&k=1")
    visitor.upload("optdigits.tra", table([], np.c_[data.X_train, data.y_train]))
    visitor.upload("optdigits.tes", table([], np.c_[data.X_test, data.y_test]), which=1)
    visitor.sees("Images of 8×8 pixels")
    visitor.sees("k = 1: 1761 / 1797 correct")
    visitor.upload("broken.zip", b"PK\x03\x04 and no more")
    visitor.sees(re.compile("cut short or damaged.*1761 / 1797 correct", re.S))
    visitor.go("Digit")
    visitor.sees("Prediction: 7")


def test_a_zip_of_images(visit):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("__MACOSX/._shapes", "")
        for digit, name in ((0, "ring"), (1, "stick")):
            for pen in range(20, 32):
                archive.writestr(f"shapes/{name}/{pen}.png", saved(written(digit, pen=pen)))
    visitor = visit(OWN)
    visitor.upload("shapes.zip", file.getvalue())
    visitor.sees(re.compile("2 classes: .*ring.*6 / 6 correct", re.S))
    visitor.go("Digit")
    visitor.upload("new.png", saved(written(1, pen=25)), which=2)
    visitor.sees("Prediction: stick")


@pytest.mark.skipif(not psutil.LINUX, reason="it reads a process's memory as Linux reports it")
def test_an_upload_stays_off_the_disk_and_leaves_with_its_visitor(visit, tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (4000, 64, 64, 3), np.uint8)
    np.savez(tmp_path / "large.npz", X=pixels, y=np.arange(4000) % 2)
    with serve([*DASHBOARD, "--server.disconnectedSessionTTL", "2"]) as server:
        process = psutil.Process(server.pid)
        visitor = visit(OWN, server)
        written_before = process.io_counters().write_bytes
        visitor.upload("large.npz", (tmp_path / "large.npz").read_bytes())
        visitor.sees("3,000 training")
        assert process.io_counters().write_bytes - written_before < 10e6
        held = process.memory_info().rss
        visitor.page.close()
        for _ in range(300):
            time.sleep(0.1)
            if process.memory_info().rss < held - 40e6:
                return
        pytest.fail("the visitor's 49 MB were not freed")
