"""The four ways to give a picture."""

import re

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.handwriting import photographed, saved, written


def test_drawing_with_undo_and_clear(visit):
    visitor = visit("/digit")
    visitor.draw([(0.62, 0.15), (0.6, 0.85)])
    visitor.sees(re.compile("Prediction: 1.*Your drawing"))
    visitor.draw([(0.35, 0.15), (0.25, 0.55), (0.78, 0.55)])
    visitor.sees("Prediction: 4")
    visitor.press("Undo")
    visitor.sees("Prediction: 1")
    visitor.press("Clear")
    visitor.sees(re.compile("Prediction: 7.*An example"))


def test_an_upload_and_its_steps(visit):
    visitor = visit("/digit?k=3")
    visitor.upload("**three**.heic", saved(photographed(written(3, (900, 1200))), "HEIF"))
    visitor.sees(re.compile(r"Prediction: 3.*32×32 bitmap.*\*\*three\*\*.heic, searched in Optd"))
    visitor.main.get_by_alt_text("Neighbour 3").click()
    visitor.sees("more in neighbour #3")
    visitor.press("Prepare the picture")
    visitor.sees("far from every training image")
    visit("/digit").sees("An example")


def test_bad_pictures_get_a_message(visit):
    visitor = visit("/digit")
    visitor.upload("notes.png", b"not a picture")
    visitor.sees("not an image")
    visitor.upload("blank.png", saved(Image.new("RGB", (300, 300), "white")))
    visitor.sees("No ink found")
    visitor.press("Example")
    visitor.sees("Prediction: 0")


def test_the_camera_is_asked_for_only_when_chosen(visit):
    visitor = visit("/digit", permissions=["camera"])
    expect(visitor.page.get_by_test_id("stCameraInput")).to_have_count(0)
    visitor.press("Camera")
    visitor.page.wait_for_function("() => document.querySelector('video')?.currentTime > 0.3")
    visitor.press("Take Photo")
    visitor.sees("Your photo, searched in Optdigits")


def test_a_photo_finds_its_like_in_cifar(visit, dataset):
    data = dataset("cifar10")
    visitor = visit("/digit?dataset=CIFAR-10&k=1")
    photo = np.kron(data.X_train[7].reshape(32, 32, 3), np.ones((9, 9, 1), np.uint8))
    visitor.upload("photo.png", saved(Image.fromarray(photo)))
    visitor.sees(re.compile(f"Prediction: {data.class_names[data.y_train[7]]}.*d = 0"))
    visitor.press("Draw a digit instead")
    visitor.draw([(0.5, 0.15), (0.5, 0.85)])
    visitor.sees(re.compile("Prediction: 1.*Your drawing, searched in Optdigits · 3,823"))
