"""The pretrained model and users' photos on the pages."""

import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from knn_core import Experiment, load_dataset
from knn_core.features.dinov2 import WEIGHTS
from tests.driver import serve
from tests.hub import hub
from tests.test_images import saved, zipped

SMALL = "train=30&test=5"


@pytest.fixture(scope="module")
def fresh(browser, model_folder, tmp_path_factory):
    """A dashboard with an empty data folder, whose hub is a loopback server."""
    folder = tmp_path_factory.mktemp("data")
    with hub((model_folder / WEIGHTS.path).read_bytes()) as source:
        settings = {"KNN_DATA_DIR": str(folder), "HF_ENDPOINT": source.url}
        settings |= {"XDG_CACHE_HOME": str(folder), "KNN_MODEL_DIR": str(folder / "model")}
        with serve(env=settings) as server:
            yield server, source


def test_from_the_download_to_the_comparison(visit, fresh):
    server, source = fresh
    visitor = visit(f"/?{SMALL}&by_features=true", server)
    page, lines = visitor.page, visitor.page.locator(".by-features > .across")
    expect(lines.locator("h2")).to_have_text([re.compile("^Pixels"), re.compile("^HOG")])
    visitor.press("Add DINOv2")
    assert not source.asked
    visitor.press("Download DINOv2 (88 MB)")
    expect(lines).to_have_count(3)
    visitor.slide("k", "ArrowLeft", 2)
    expect(lines.last.locator("img").filter(visible=True)).to_have_count(3)
    by_hog = Experiment(load_dataset("optdigits").subsample(30, 5), "hog").score(3)
    expect(lines.nth(1)).to_contain_text(f"{by_hog:.1%} right")

    visitor.open(f"/choose_k?{SMALL}&compare=features")  # they are ready, so nobody need ask
    visitor.sees("Test, DINOv2")
    visitor.open("/choose_k?compare=features&cv=Off")
    assert "Test, HOG" in (words := visitor.main.inner_text()) and "Test, DINOv2" not in words

    def to_go():
        page.get_by_role("button", name="Stop").filter(has_text="stop").last.click()
        visitor.sees("What is done is kept")
        return int(
            re.search(r"with ([\d,]+) of 5,620", visitor.main.inner_text())[1].replace(",", "")
        )

    page.goto(f"{server.url}/mistakes?features=dinov2")
    visitor.sees(re.compile(r"looking at 5,5\d\d new images… about \d+ (s|min) left"))
    left = to_go()
    assert left < 5585
    page.get_by_role("button", name="Resume").click()
    visitor.sees("is looking at")
    assert to_go() < left


def test_uploaded_photos_are_sharp_and_named(visit):
    photos = {
        f"{colour}/<i>{colour} {i}.jpg": saved(Image.new("RGB", (900, 600), colour), "JPEG")
        for colour in ("red", "blue")
        for i in range(6)
    }
    visitor = visit("/?dataset=own")
    visitor.upload("photos.zip", zipped(photos))
    query = visitor.page.locator(".query .card")
    expect(query).to_contain_text(re.compile(r"<i>(red|blue) \d\.jpg"))
    assert query.locator("img").evaluate("image => image.naturalWidth") == 224
