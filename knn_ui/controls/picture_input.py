"""Four ways to give a picture: the pad, a file, the camera and an example. The latest counts.

The pad shows whichever it is, so the answer always belongs to what is on the screen.
"""

import base64
import io
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from math import ceil, floor
from typing import Any

import numpy as np
import streamlit as st
from PIL import Image, ImageOps

from knn_core.data import pictures
from knn_core.data.dataset import Dataset
from knn_core.digit.examples import example
from knn_core.errors import InputError
from knn_core.experiment import Experiment
from knn_core.kinds.images import open_query
from knn_ui.controls import added_digits, dependents, own_files, widgets
from knn_ui.controls.own_files import File
from knn_ui.runtime import browser, inbox, jobs, link, visitors
from knn_ui.views import imaging, wording
from knn_ui.views.digit import DigitView, Picture

PICTURE = "picture"
EXAMPLES = (7, 0, 3, 6, 9, 2, 5, 8, 1, 4)
PREVIEW_SIDE = 400
SHARES = pictures.Box(0, 0, 1, 1)  # the whole picture, as the pad measures it
LARGEST_DRAWING = 200_000  # characters; a pad full of ink has a quarter of that


def ask(run: Experiment) -> tuple[Picture, bool]:
    """Draw the pad and its tools. Gives the picture, and whether to prepare it."""
    data = run.source
    for name, value in inbox.take("drawing", "example", "box", "digit", "event"):
        if name == "drawing":
            visitors.current().keep(PICTURE, _drawing(value))
        elif name == "example":
            _next_example()
        elif name == "event":
            added_digits.teach(value, DigitView(run, _latest(data), link.flag("prepare", True)))
        elif given := visitors.current().get(PICTURE):
            visitors.current().keep(PICTURE, _chosen_part(given, name, value))
    own_files.check(PICTURE, partial(_accept, data))

    picture = _latest(data)
    if st.session_state.get("camera"):
        with st.container(key="pad_camera"):
            own_files.camera(PICTURE)
    else:
        shown: dict[str, object] = {"picture": picture.preview, "strokes": picture.strokes}
        shown["isUpload"] = bool(picture.preview) and picture.example is None
        shown["box"] = picture.box and picture.box.moved(picture.whole, SHARES)
        shown["name"] = picture.name
        browser.mount(
            "pad", "pad", shown | {"drawable": bool(data.digit_style), "heard": inbox.heard()}
        )
    with st.container(key="pad_tools"):
        st.caption(wording.markdown(picture.origin))
        most = {"max_upload_size": pictures.MOST_MEGABYTES}
        own_files.box("Upload a picture", PICTURE, label_visibility="collapsed", **most)
        st.toggle("Camera", key="camera", on_change=_clear)
        if not data.digit_style:
            way_to_digits()
            return picture, True
        return picture, widgets.toggle("Prepare the picture", "prepare", True)


def way_to_digits() -> None:
    def go() -> None:
        link.change(**dependents.OF_DATASET, dataset="Handwriting")
        _clear()

    st.button("Draw a digit instead", icon=":material/draw:", on_click=go)


def _latest(data: Dataset) -> Picture:
    given: Picture | None = visitors.current().get(PICTURE)
    if given == Picture() and not data.digit_style:
        return Picture(origin="Give a picture")
    if given and (data.digit_style or given.strokes == Picture().strokes):
        return given
    number = _example_number()
    if data.digit_style:
        return _digit_example(number % len(EXAMPLES))
    row = data.observation(number % len(data.X_test), test=True)
    pixels = row.values.reshape(data.image_shape or ()) * (255 / data.pixel_max)
    content = row.picture or imaging.png_bytes(np.rint(pixels).astype(np.uint8))
    return Picture(content, number, origin="A test image", preview=_preview(content))


def _chosen_part(picture: Picture, name: str, value: Any) -> Picture:
    """The pad sends the number of a "digit" that was tapped, or a "box" that was dragged."""
    if name == "digit":
        return replace(picture, chosen=max(0, int(value)))
    if not (value and picture.content):
        return replace(picture, box=None, chosen=0)
    left, top, right, bottom = pictures.Box(*value).moved(SHARES, picture.whole)
    box = pictures.Box(floor(left), floor(top), ceil(right), ceil(bottom))
    return replace(picture, box=box, chosen=0)


def _example_number() -> int:
    return link.number("example", 0, 10**6, 0)


def _next_example() -> None:
    if not visitors.current().get(PICTURE):
        link.settle(example=_example_number() + 1)
    visitors.current().forget(PICTURE)


@cache
def _digit_example(number: int) -> Picture:
    content = example(EXAMPLES[number])
    return Picture(content, number, origin="An example", preview=_preview(content))


def _preview(content: bytes) -> str:
    image, file = Image.open(io.BytesIO(content)).convert("RGB"), io.BytesIO()
    if max(image.size) <= imaging.LARGEST_CRISP:
        image = ImageOps.scale(image, PREVIEW_SIDE // max(image.size), Image.Resampling.NEAREST)
    image.thumbnail((PREVIEW_SIDE, PREVIEW_SIDE))
    image.save(file, "JPEG", quality=85, subsampling=0)
    return imaging.data_address(file.getvalue(), "image/jpeg")


def _accept(data: Dataset, files: tuple[File, ...]) -> None:
    """Keep a small copy of a new file or photo, and let go of the file itself."""
    [file] = files
    origin = "Your photo" if st.session_state.get("camera") else file.name

    def shrink() -> Picture:
        small = imaging.png_bytes(np.asarray(open_query(file.content(), data)))
        return Picture(small, origin=origin, preview=_preview(small))

    try:
        picture = jobs.run(file.id, shrink, "Reading")
    except InputError as error:
        picture = Picture(problem=str(error), origin=origin)
    visitors.current().keep(PICTURE, picture)
    st.session_state["camera"] = False


def _drawing(sent: dict[str, Any]) -> Picture:
    """The pad sends a PNG file in a data address, and the strokes that it was made from."""
    with suppress(ValueError):
        if content := base64.b64decode(sent["png"][:LARGEST_DRAWING].partition(",")[2]):
            strokes = sent["strokes"] if len(sent["strokes"]) < LARGEST_DRAWING else "[]"
            return Picture(content, origin="Your drawing", strokes=strokes)
    return Picture()


def _clear() -> None:
    visitors.current().keep(PICTURE, Picture())
