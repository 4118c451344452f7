"""The Digit page: the ways to give a picture, adding it, and a phone."""

import re

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.driver import serve
from tests.handwriting import photographed, saved, written

ONE, OF_FOUR = [(0.62, 0.15), (0.6, 0.85)], [(0.35, 0.15), (0.25, 0.55), (0.78, 0.55)]
LETTER_M = [(0.15, 0.8), (0.2, 0.2), (0.5, 0.65), (0.8, 0.2), (0.85, 0.8)]


def test_the_answer_belongs_to_what_the_pad_shows(visit):
    visitor = visit("/digit")
    picture = visitor.main.get_by_alt_text("The picture")
    visitor.sees(re.compile("An example.*Prediction: 7.*Handwriting.*Stroke directions"))
    expect(picture).to_be_visible()
    visitor.draw(ONE)
    visitor.sees(re.compile("Your drawing.*Prediction: 1"))
    expect(picture).to_be_hidden()
    visitor.draw(OF_FOUR)
    visitor.sees("Prediction: 4")
    visitor.press("Undo")
    visitor.sees("Prediction: 1")
    visitor.press("Clear")
    expect(visitor.main).not_to_contain_text("Prediction")

    visitor.upload("**three**.jfif", saved(photographed(written(3, (450, 600))), "JPEG"))
    visitor.sees(re.compile(r"\*\*three\*\*.jfif.*Prediction: 3"))
    expect(picture).to_be_visible()
    expect(visitor.main.get_by_role("button", name="Undo")).to_be_disabled()
    visitor.press("Prepare the picture")
    visitor.sees("far from every training image")
    visitor.upload("notes.pdf", b"%PDF-1.7")
    visitor.sees("not an image")
    expect(visitor.main).not_to_contain_text("Prediction")
    expect(picture).to_be_hidden()


def test_an_added_digit_is_found_privately_and_can_be_taken_out(visit):
    visitor = visit("/digit?k=1")
    visitor.draw(LETTER_M)
    visitor.sees("far from every training image")
    visitor.main.get_by_label("Add it as 3").click()
    visitor.sees("1 added by you")
    again = [(x + 0.03, 0.9 * y) for x, y in LETTER_M]
    visitor.press("Clear")
    visitor.draw(again)
    visitor.sees(re.compile("Prediction: 3.*yours"))
    other = visit("/digit?k=1")
    other.draw(again)
    other.sees("far from every training image")
    expect(other.main.locator(".yours")).to_have_count(0)
    visitor.press("Undo adding")
    visitor.sees("far from every training image")


def test_an_own_digit_that_is_outvoted_offers_k_1(visit):
    visitor = visit("/digit")
    visitor.draw(ONE)
    visitor.main.get_by_label("Add it as 7").click()
    visitor.page.get_by_role("button", name="Clear").click()  # at once, and both must count
    visitor.settle()
    visitor.draw(ONE)
    visitor.sees(re.compile("Prediction: 1.*Your own 7 is nearest"))
    visitor.press("Try k = 1")
    visitor.sees("Prediction: 7")
    expect(visitor.main.locator(".lesson")).to_have_count(0)


def test_each_digit_is_marked_and_a_finger_chooses_one_or_drags_a_box(visit):
    page = written(4, (900, 400), (80, 100, 200))
    page = written(0, None, (650, 100, 200), paper=written(2, None, (370, 100, 200), paper=page))
    visitor = visit("/digit", viewport={"width": 390, "height": 720}, has_touch=True)
    with visitor.page.expect_file_chooser() as asked:
        visitor.page.locator(".pad").get_by_role("button", name="Upload").tap()
    asked.value.set_files({"name": "420.png", "mimeType": "image/png", "buffer": saved(page)})
    marks = visitor.page.locator(".pad .mark")
    expect(marks).to_have_text(["4", "2", "0"])
    visitor.sees(re.compile("Prediction: 4.*Digit 1 of 3"))
    zero = marks.last.bounding_box()
    visitor.page.touchscreen.tap(zero["x"] + zero["width"] / 2, zero["y"] + zero["height"] / 2)
    visitor.sees(re.compile("Prediction: 0.*Digit 3 of 3"))

    over = visitor.page.locator(".pad .over").bounding_box()
    finger = visitor.page.context.new_cdp_session(visitor.page)
    for kind, x, y in ("Start", 0.37, 0.1), ("Move", 0.5, 0.5), ("Move", 0.62, 0.9):
        point = {"x": over["x"] + x * over["width"], "y": over["y"] + y * over["height"]}
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [point]})
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    visitor.sees("Prediction: 2")
    expect(marks).to_have_count(1)
    visitor.page.locator(".pad .over").tap(position={"x": 5, "y": 5})  # which takes the box away
    expect(marks).to_have_count(3)


def test_on_a_phone_the_pad_stays_and_the_answer_is_in_view(visit):
    visitor = visit("/digit", viewport={"width": 390, "height": 720})
    pad = visitor.page.get_by_label("Drawing pad")
    place = pad.bounding_box()
    visitor.draw([(0.4, 0.2), (0.75, 0.2)])  # the bar of a 5
    expect(visitor.main.get_by_text("No ink found")).to_be_in_viewport(ratio=1)
    assert pad.bounding_box() == place
    visitor.draw(LETTER_M)
    for part in ("p.verdict", "p.far", "[data-rank='5']", ".teach"):
        expect(visitor.main.locator(part)).to_be_in_viewport(ratio=0.99)
    assert pad.bounding_box() == place
    for name in ("Upload", "Camera"):
        expect(visitor.page.locator(".pad").get_by_role("button", name=name)).to_be_in_viewport()
    label = visitor.main.get_by_label("Add it as 3")
    place = label.bounding_box()
    label.click()
    visitor.sees("1 added by you")
    assert label.bounding_box() == place


def test_comparing_keeps_the_place_and_the_camera_waits_to_be_chosen(visit):
    visitor = visit("/digit?k=100", permissions=["camera"])
    card = visitor.main.locator("[data-rank='60']")
    visitor.main.get_by_text("From picture to row").click()
    visitor.settle()
    card.scroll_into_view_if_needed()
    place = card.bounding_box()
    card.click()
    visitor.sees("More in #60")
    expect(card).to_be_focused()
    assert card.bounding_box() == place

    expect(visitor.page.get_by_test_id("stCameraInput")).to_have_count(0)
    visitor.press("Camera")
    visitor.page.wait_for_function("() => document.querySelector('video')?.currentTime > 0.3")
    visitor.press("Take Photo")
    visitor.sees("Your photo")
    expect(visitor.main.get_by_alt_text("The picture")).to_be_visible()


def test_a_photo_finds_its_like_in_cifar(visit, dataset):
    data = dataset("cifar10")
    visitor = visit("/digit?dataset=CIFAR-10&k=1")
    photo = np.kron(data.X_train[7].reshape(32, 32, 3), np.ones((9, 9, 1), np.uint8))
    visitor.upload("photo.png", saved(Image.fromarray(photo)))
    visitor.sees(re.compile(f"Prediction: {data.class_names[data.y_train[7]]}.*d = 0"))
    visitor.press("Draw a digit instead")
    expect(visitor.main).not_to_contain_text("Prediction")
    visitor.draw(ONE)
    visitor.sees(re.compile("Your drawing.*Prediction: 1.*Handwriting"))


def test_a_drawing_outlasts_a_restart(visit):
    with serve() as first:
        visitor = visit("/digit?dataset=Optdigits", first)
        visitor.draw(ONE, OF_FOUR)
    connected = visitor.page.locator("[data-test-connection-state=CONNECTED]")
    expect(connected).to_have_count(0)
    with serve(port=int(first.url.rpartition(":")[2])):
        expect(connected).to_have_count(1)
        visitor.settle()
        visitor.press("L1")
        visitor.sees(re.compile("Your drawing.*Prediction: 4.*L1"))
