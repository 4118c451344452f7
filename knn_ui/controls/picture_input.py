"""Four ways to give a picture: the pad, a file, the camera and an example. The latest counts.

The pad shows whichever it is, so the answer always belongs to what is on the screen.
"""

import base64
import io
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import numpy as np
import streamlit as st
from PIL import Image, ImageOps

from knn_core.data import pictures
from knn_core.data.dataset import Dataset
from knn_core.digit.examples import example
from knn_core.errors import InputError
from knn_core.kinds.images import open_query
from knn_ui.controls import sidebar, widgets
from knn_ui.runtime import browser, jobs, link, uploads, visitors
from knn_ui.runtime.memory import MB
from knn_ui.runtime.scheduler import Cost
from knn_ui.views import markup, text

EXAMPLES = (7, 0, 3, 6, 9, 2, 5, 8, 1, 4)
PREVIEW_SIDE = 400
LARGEST_DRAWING = 200_000  # characters; a pad full of ink has a quarter of that
OPENING = Cost(0.3, 330 * MB)  # of the largest picture that is allowed
PNG_ADDRESS = "data:image/png;base64,"


class Picture(NamedTuple):
    content: bytes = b""  # an image file; empty for an empty pad
    origin: str = "Draw one digit"
    preview: str = ""  # for the pad to show, unless it was drawn there
    is_example: bool = False
    problem: InputError | None = None


def ask(data: Dataset) -> tuple[Picture, bool]:
    """Draw the pad and its tools. Gives the picture, and whether to prepare it."""
    state = st.session_state
    _take_file(data)
    picture, turn = _latest(data), state.get("files given", 0)
    if state.get("camera"):
        with st.container(key="pad_camera"):
            st.camera_input("Camera", key=f"photo {turn}", label_visibility="collapsed")
    else:
        shown = {
            "picture": picture.preview,
            "drawable": bool(data.digit_style),
            "turn": state.get("pad turn", 0),  # none yet in a new session, as after a restart
            "drawn": "drawing" in state,
        }
        browser.mount("pad", "pad", shown, png=_drawn, example=_next_example)
    with st.container(key="pad_tools"):
        st.caption(text.markdown(picture.origin))
        st.file_uploader(
            "Upload a picture",
            key=f"picture {turn}",
            max_upload_size=pictures.MOST_MEGABYTES,
            label_visibility="collapsed",
        )
        st.toggle("Camera", key="camera", on_change=_clear)
        if not data.digit_style:
            way_to_digits()
            return picture, True
        return picture, widgets.toggle("Prepare the picture", "prepare", True)


def way_to_digits() -> None:
    def go() -> None:
        link.change(**sidebar.DATASET_SETTINGS, dataset="Handwriting")
        _clear()

    st.button("Draw a digit instead", icon=":material/draw:", on_click=go)


def _latest(data: Dataset) -> Picture:
    state = st.session_state
    if "drawing" in state and (data.digit_style or not state["drawing"]):
        if state["drawing"]:
            return Picture(state["drawing"], "Your drawing")
        return Picture() if data.digit_style else Picture(origin="Give a picture")
    if given := visitors.current().get("picture"):
        return given
    number = _example_number()
    if data.digit_style:
        return _digit_example(EXAMPLES[number % len(EXAMPLES)])
    number %= len(data.X_test)
    if data.records and data.records.pictures:
        content = data.records.pictures[data.origin(number, test=True)]
    else:
        pixels = data.X_test[number].reshape(data.image_shape or ()) * (255 / data.pixel_max)
        content = markup.png_bytes(np.rint(pixels).astype(np.uint8))
    return Picture(content, "A test image", _preview(content), is_example=True)


def _example_number() -> int:
    return link.number("example", 0, 10**6, 0)


@cache
def _digit_example(digit: int) -> Picture:
    return Picture(example(digit), "An example", _preview(example(digit)), is_example=True)


def _preview(content: bytes) -> str:
    image, file = Image.open(io.BytesIO(content)).convert("RGB"), io.BytesIO()
    if max(image.size) <= markup.LARGEST_CRISP:
        image = ImageOps.scale(image, PREVIEW_SIDE // max(image.size), Image.Resampling.NEAREST)
    image.thumbnail((PREVIEW_SIDE, PREVIEW_SIDE))
    image.save(file, "JPEG", quality=85, subsampling=0)
    return markup.data_address(file.getvalue(), "image/jpeg")


def _take_file(data: Dataset) -> None:
    """Keep a small copy of a new file or photo, and let go of the file itself."""
    state = st.session_state
    turn = state.get("files given", 0)
    if not (upload := state.get(f"picture {turn}") or state.get(f"photo {turn}")):
        return
    origin = upload.name if state.get(f"picture {turn}") else "Your photo"
    content = upload.getvalue()

    def shrink() -> Picture:
        small = markup.png_bytes(np.asarray(open_query(content, data)))
        return Picture(small, origin, _preview(small))

    try:
        cost = Cost(OPENING.seconds, min(OPENING.bytes, 20 * MB + 30 * len(content)))
        picture = jobs.run(("picture", upload.file_id), shrink, cost)
    except InputError as error:
        problem = InputError(str(error))  # a new one, since the traceback holds the file
        picture = Picture(origin=origin, problem=problem)
    uploads.release(upload)
    state["files given"], state["camera"] = turn + 1, False
    _start_afresh()
    visitors.current().keep("picture", picture)


def _drawn(address: object) -> None:
    """The pad sends a PNG file, or "empty"."""
    visitors.current().forget("picture")
    st.session_state["drawing"] = b""
    if isinstance(address, str) and address.startswith(PNG_ADDRESS):
        with suppress(ValueError):
            st.session_state["drawing"] = base64.b64decode(
                address[len(PNG_ADDRESS) : LARGEST_DRAWING]
            )


def _next_example(_: object) -> None:
    state = st.session_state
    if "drawing" not in state and not visitors.current().get("picture"):
        link.change(example=_example_number() + 1)
    _start_afresh()


def _clear() -> None:
    _start_afresh()
    st.session_state["drawing"] = b""


def _start_afresh() -> None:
    """Drop the picture. A new turn tells the pad to drop its strokes."""
    st.session_state.pop("drawing", None)
    st.session_state["pad turn"] = st.session_state.get("pad turn", 0) + 1
    visitors.current().forget("picture")
