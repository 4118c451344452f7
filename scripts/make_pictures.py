"""Make the README's animation and screenshots: `python -m scripts.make_pictures`."""

import io

import numpy as np
from PIL import Image

from tests.driver import ROOT, Visitor, chromium, serve

FOLDER = ROOT / "docs" / "images"
SHOTS = {"choose_k": "/choose_k", "mistakes": "/mistakes?dataset=MNIST+sample", "digit": "/digit"}
DRAGGED = "/playground?k=1&shape=Spirals&classes=3&points=200&noise=0.15&present=true"
FRAMES, FRAME_MS, PAUSE_MS = 22, 160, 900
WIDTH = 960


def screenshot(visitor: Visitor) -> Image.Image:
    return Image.open(io.BytesIO(visitor.page.screenshot())).convert("RGB")


def animation(visitor: Visitor) -> None:
    """k is dragged with the button held, so the server draws none of these frames."""
    page, frames = visitor.open(DRAGGED), []
    box = visitor.slider("k").bounding_box()
    assert box
    page.mouse.move(box["x"], middle := box["y"] + box["height"] / 2)
    page.mouse.down()
    for share in np.linspace(0.02, 0.85, FRAMES):
        page.mouse.move(box["x"] + share * box["width"], middle)
        frames.append(screenshot(visitor).resize((WIDTH, WIDTH * 9 // 16)).quantize(128))
    page.mouse.up()
    times = [PAUSE_MS, *[FRAME_MS] * (FRAMES - 2), PAUSE_MS]
    frames[0].save(FOLDER / "dragging_k.gif", append_images=frames[1:], duration=times, loop=0)


if __name__ == "__main__":
    with chromium() as browser, serve() as server:
        animation(visitor := Visitor(browser, server))
        for name, path in SHOTS.items():
            visitor.open(path)
            screenshot(visitor).save(FOLDER / f"{name}.png", optimize=True)
