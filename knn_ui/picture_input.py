"""Four ways to give a picture: the pad, a file, the camera and an example. The latest counts."""

import streamlit as st

from knn_core.data import pictures
from knn_core.data.dataset import Dataset
from knn_core.digit.examples import example
from knn_ui import clicks, markup, sidebar, visitor

FIRST_EXAMPLE = 7


def ask(data: Dataset) -> tuple[bytes, str]:
    """The picture, and a few words on where it came from."""
    state = st.session_state
    generation = state.get("pictures given", 0)  # a new one empties the pad and the uploader
    if state.get("camera"):
        st.camera_input(
            "Camera",
            key=(key := f"photo {generation}"),
            on_change=_take,
            args=(key,),
            label_visibility="collapsed",
        )
    elif data.digit_style:
        clicks.drawing_pad(generation, _drawn)
    else:
        way_to_digits()
    st.file_uploader(
        "Upload a picture",
        pictures.ENDINGS,
        key=(key := f"picture {generation}"),
        on_change=_take,
        args=(key,),
        max_upload_size=pictures.MOST_MEGABYTES,
        label_visibility="collapsed",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Example", icon=":material/auto_awesome:", on_click=_next_example)
        st.toggle("Camera", key="camera")

    if given := visitor.belongings().get("picture"):
        return given
    number = state.get("example", 0)
    if data.digit_style:
        return example((FIRST_EXAMPLE + 3 * number) % 10), "An example"
    row = data.X_test[number % len(data.X_test)].reshape(data.image_shape or ())
    return markup.png_bytes(row * (255 // data.pixel_max)), "A test image"


def way_to_digits() -> None:
    st.button(
        "Draw a digit instead",
        icon=":material/draw:",
        on_click=sidebar.start_afresh,
        args=("optdigits",),
    )


def _drawn(png: bytes) -> None:
    if png:
        visitor.belongings()["picture"] = png, "Your drawing"
    else:
        visitor.belongings().pop("picture", None)


def _take(key: str) -> None:
    if upload := st.session_state[key]:
        visitor.belongings()["picture"] = (
            upload.getvalue(),
            upload.name if key.startswith("picture") else "Your photo",
        )
        visitor.release(upload)
        _count("pictures given")


def _next_example() -> None:
    visitor.belongings().pop("picture", None)
    _count("example")
    _count("pictures given")


def _count(key: str) -> None:
    st.session_state[key] = st.session_state.get(key, 0) + 1
