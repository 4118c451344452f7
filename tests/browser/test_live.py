"""k follows the thumb without the server, and any view can be taken away."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from sklearn.metrics import confusion_matrix

from knn_core import KNearestNeighbor, load_dataset

DATA = load_dataset("optdigits")
MODEL = KNearestNeighbor().train(DATA.X_train, DATA.y_train)
CELLS = """cells => cells.map(cell => ['y', 'x'].map(n => Math.floor(cell.getAttribute(n) / 100))
    .concat(+cell.textContent))"""


def check_home(page, k):
    expect(page.get_by_alt_text(re.compile("Neighbour")).filter(visible=True)).to_have_count(k)
    [label] = MODEL.predict(DATA.X_test[[57]], k)
    expect(page.locator(".verdict")).to_contain_text(f"Prediction: {label}")


def check_curve(page, k):
    right = np.sum(MODEL.predict(DATA.X_test, k) == DATA.y_test)
    expect(page.locator(".readout")).to_contain_text(f"k = {k}: {right} / 1797")


def check_matrix(page, k):
    shown = np.zeros((10, 10), int)
    for true, said, count in page.locator(".marks text").evaluate_all(CELLS):
        shown[true, said] = count
    expected = confusion_matrix(DATA.y_test, MODEL.predict(DATA.X_test, k))
    np.testing.assert_array_equal(shown, expected)


VIEWS = {"/?row=57": check_home, "/choose_k": check_curve, "/mistakes": check_matrix}


def drag(page, shares):
    """Yields k at each share of the slider's length, with the button still held."""
    slider = page.get_by_role("slider", name="k", exact=True)
    box = slider.bounding_box()
    for number, share in enumerate(shares):
        page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2, steps=2)
        if number == 0:
            page.mouse.down()
        yield int(slider.input_value())


@pytest.mark.parametrize("path", VIEWS)
def test_a_held_slider_shows_pythons_answer_and_asks_the_server_nothing(visit, path):
    visitor, sent = visit(None), []
    visitor.page.on("websocket", lambda socket: socket.on("framesent", lambda f: sent.append(f)))
    page, ks = visitor.open(path), []
    sent.clear()
    for k in drag(page, [0.0, 0.1, 0.5, 1.0, 0.75]):
        VIEWS[path](page, k)
        ks.append(k)
    assert ks[0] == 1 and ks[2] < 20 and ks[3] == 100  # small k has most of the length
    assert not sent and "k=5" in visitor.link
    page.mouse.up()
    visitor.settle()
    assert len(sent) == 1 and f"k={ks[-1]}" in visitor.link
    VIEWS[path](page, ks[-1])


def test_a_held_key_and_the_sweep(visit):
    visitor = visit("/choose_k?dataset=Wine")
    visitor.slider("k").focus()
    for _ in range(3):
        visitor.page.keyboard.down("ArrowRight")
    visitor.sees("k = 8:")
    assert "k=5" in visitor.link
    visitor.page.keyboard.up("ArrowRight")
    expect(visitor.page).to_have_url(re.compile("k=8"))
    expect(visitor.slider("k")).to_have_attribute("max", "125")
    visitor.page.get_by_label("Sweep k").click()
    visitor.page.wait_for_function("() => document.querySelector('.stage').dataset.k == 2")
    visitor.page.get_by_label("Sweep k").click()
    visitor.settle()
    assert f"k={visitor.slider('k').input_value()}" in visitor.link


def test_a_finger_moves_k(visit):
    visitor = visit("/", viewport={"width": 390, "height": 720}, has_touch=True)
    box = visitor.slider("k").bounding_box()
    visitor.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    visitor.sees("Its 15 nearest neighbours")
    expect(visitor.page).to_have_url(re.compile("k=15"))


@pytest.mark.parametrize("path", VIEWS)
def test_a_saved_page_works_offline(visit, browser, tmp_path, path):
    saved = tmp_path / "saved.html"
    saved.write_bytes(visit(path).save("Save as a web page").read_bytes())
    page, asked = browser.new_context(offline=True).new_page(), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(saved.as_uri())
    expect(page.locator(".stage")).to_have_attribute("data-k", "5")
    for k in drag(page, [0.0, 0.6]):
        VIEWS[path](page, k)
    assert k > 5 and [url for url in asked if not url.startswith("data:")] == [saved.as_uri()]


def test_pictures_have_a_slides_size_and_a_caption(visit):
    visitor = visit("/mistakes?k=3", viewport={"width": 900, "height": 600})
    pixels = np.asarray(Image.open(visitor.save("Save as PNG")).convert("RGB"), int)
    green = (pixels[..., 1] - pixels[..., 0] > 80)[:, :900]
    assert pixels.shape == (1080, 1920, 3) and green.any(axis=0).sum() > 600  # the diagonal
    words = list(ElementTree.parse(visitor.save("Save as SVG")).getroot().itertext())
    assert "Optdigits · 3,823 training / 1,797 test, first rows · Raw values · L2 · k = 3" in words
    assert {"Predicted class", "178"} <= set(words)


@pytest.mark.parametrize("path", ["/", "/mistakes?present=true"])
def test_the_picture_fills_a_large_screen(visit, path):
    visitor = visit(path, viewport={"width": 1920, "height": 1080})
    bottoms = visitor.main.locator(".stage img, .nsewdrag").evaluate_all(
        "parts => parts.map(part => part.getBoundingClientRect().bottom)"
    )
    assert max(bottoms) > 0.8 * 1080
    assert visitor.main.evaluate("main => main.scrollHeight <= main.clientHeight")


def test_presentation_mode_is_kept_in_the_link(visit):
    visitor = visit("/")
    sidebar = visitor.page.get_by_test_id("stSidebar")
    visitor.press("Present")
    expect(sidebar).to_be_hidden()
    visitor.go("Choose k")
    expect(visit(visitor.link).page.get_by_test_id("stSidebar")).to_be_hidden()
    visitor.page.keyboard.press("Escape")
    expect(sidebar).to_be_visible()
