"""Make the README's picture of a room: `python -m scripts.make_room_picture`.

Its phones trace digits of the bundled MNIST sample, each by another writer, and send the strokes.
"""

import io
import json

import numpy as np
from PIL import Image, ImageOps
from skimage import measure, morphology, transform
from websockets.sync.client import connect

from knn_core import load_dataset
from tests.browser.rooms import open_room, send
from tests.driver import ROOT, Visitor, chromium, serve

PHONES = 209
FINER = 4  # a digit is enlarged so much before its middle line is found


def traced(row: np.ndarray) -> list[list[list[float]]]:
    middle = morphology.skeletonize(transform.rescale(row.reshape(28, 28), FINER, order=3) > 0.5)
    return [line[::FINER, ::-1].tolist() for line in measure.find_contours(middle, 0.9)]


def fill(address: str) -> None:
    data = load_dataset("mnist-sample")
    unused = [iter(data.X_test[data.y_test == label]) for label in range(10)]
    for number in range(PHONES):
        with connect(f"{address.replace('http', 'ws')}&phone={number}", proxy=None) as phone:
            screen = json.loads(phone.recv())["screen"]
            strokes = traced(next(unused[int(screen["title"][-1])]))
            phone.send(json.dumps([1, "draw", screen["number"], strokes]))
            phone.recv()


if __name__ == "__main__":
    with chromium() as browser, serve() as server:
        (lecturer := Visitor(browser, server)).open("/room?present=true")
        address = server.url + open_room(lecturer, classes="")
        phone = browser.new_page(viewport={"width": 360, "height": 620})
        phone.goto(address)
        fill(address)
        send(phone, "0")
        phone.wait_for_selector("#nearest img")
        lecturer.page.wait_for_timeout(3000)
        projector, held = (Image.open(io.BytesIO(p.screenshot())) for p in (lecturer.page, phone))
    picture = Image.new("RGB", (1680, 720), "white")
    picture.paste(projector)
    picture.paste(ImageOps.expand(held, 10, "#333"), (1290, 40))
    picture.save(ROOT / "docs" / "images" / "room.png", optimize=True)
