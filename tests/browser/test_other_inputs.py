"""The main jobs without a mouse, and with a camera that looks at a real digit."""

import re

from PIL import Image, ImageOps
from playwright.sync_api import expect

from knn_core.digit.examples import example
from tests.driver import FAKE_CAMERA, QUIET, Visitor, find_chromium

NAME = "() => (({ ariaLabel, innerText }) => ariaLabel ?? innerText ?? '')(document.activeElement)"
MOST_TABS = 120


def press(visitor, name, *keys):
    """Tab to the control of that name, and press the keys there."""
    for _ in range(MOST_TABS):
        visitor.page.keyboard.press("Tab")
        if re.search(name, visitor.page.evaluate(NAME).strip()):
            break
    else:
        raise AssertionError(f"The keyboard never reaches {name}")
    for key in keys:
        visitor.page.keyboard.press(key)
    visitor.settle()


def test_by_keyboard_alone(visit):
    visitor = visit("/choose_k?k=3")
    press(visitor, "^k$", "ArrowRight", "ArrowRight")
    visitor.sees("k = 5: 1759 / 1797")
    press(visitor, "^k = 1$", "Enter")
    visitor.sees("k = 1: 1761 / 1797")
    press(visitor, "^Mistakes$", "Enter")
    press(visitor, "^9 as 3$", "Enter")
    visitor.sees("× 9 taken for 3")
    press(visitor, "^Save$", "Enter")
    with visitor.page.expect_download():
        press(visitor, "^Save as PNG$", "Enter")
    press(visitor, "^Digit$", "Enter")
    with visitor.page.expect_file_chooser() as chooser:
        press(visitor, "Upload$", "Enter")
    chooser.value.set_files({"name": "4.jpg", "mimeType": "image/jpeg", "buffer": example(4)})
    visitor.sees("Prediction: 4")


def test_a_camera_that_looks_at_a_real_digit(browser, server, real_digits, tmp_path):
    photo = next(path for path in real_digits if re.match(r"3_.*\.jpe?g", path.name))
    picture = ImageOps.exif_transpose(Image.open(photo)).convert("RGB")
    paper = picture.resize((1, 1)).getpixel((0, 0))
    ImageOps.pad(picture, (640, 360), color=paper).save(film := tmp_path / "3.mjpeg", "JPEG")
    flags = [*QUIET, *FAKE_CAMERA, f"--use-file-for-fake-video-capture={film}"]
    with browser.browser_type.launch(executable_path=find_chromium(), args=flags) as filming:
        visitor = Visitor(filming, server, permissions=["camera"])
        visitor.open("/digit")
        visitor.press("Camera")
        visitor.page.wait_for_function("() => document.querySelector('video')?.currentTime > 0.3")
        visitor.press("Take Photo")
        visitor.sees(re.compile("Your photo.*Prediction: 3", re.S))
        expect(visitor.main).not_to_contain_text("far from every")
