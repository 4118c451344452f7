"""Draw, upload or photograph a digit, and see its nearest neighbours."""

import hashlib

import streamlit as st

from knn_core.digit.prepare import prepare_picture
from knn_core.errors import InputError
from knn_ui import (
    clicks,
    controls,
    frame,
    markup,
    neighbour_view,
    picture_input,
    sidebar,
    text,
    visitor,
)
from knn_ui.selection import Selection


def show_answer(selection: Selection, picture: bytes, clean: bool, k: int) -> None:
    data, metric, weights = selection.data, selection.metric, selection.weights
    key = hashlib.sha256(picture).digest(), selection.rows, clean
    with frame.progress_bar("Preparing the picture") as progress:
        row, steps = visitor.private_cache().get(
            key, lambda _: prepare_picture(picture, data, clean), progress
        )
    table = selection.derive(
        (key, metric),
        "Searching",
        lambda space, _: space.search_raw(row, selection.largest_k, metric),
        private=True,
    ).first(k)
    reach = selection.derive(
        ("reach", metric), "Searching", lambda space, _: space.usual_reach(metric)
    )

    seen = markup.image(data, row, "What the classifier sees")
    last = "4×4 block counts" if "32×32 bitmap" in steps else "What kNN sees"
    strip = [markup.card(markup.picture(step, title), title) for title, step in steps.items()]
    rank = min(st.session_state.get("compared", 0), k - 1)
    difference = markup.card(neighbour_view.difference(data, row, table.indices[0, rank]))
    legend = f"Orange: only in your picture.<br>Blue: only in neighbour #{rank + 1}.<br>Click another to compare."
    if (nearest := table.distances[0, 0]) > reach:
        st.warning(
            f"This is far from every training image: d = {text.number(nearest)}, while 99% of real "
            f"test images are within {text.number(reach)}. Do not trust the prediction."
        )
    clicks.clickable(
        neighbour_view.flow(
            neighbour_view.panel(
                "",
                neighbour_view.verdict(data, table, weights)
                + neighbour_view.tally(data, table, weights),
                "vote",
            ),
            neighbour_view.panel(
                "",
                f'<div class="beside">{markup.gallery([difference], 116)}<span>{legend}</span></div>',
                "vote",
            ),
        )
        + neighbour_view.panel(
            "Nearest training images", neighbour_view.images(data, table, 660, rank), "spaced"
        )
        + neighbour_view.panel(
            "From your picture to a row of numbers",
            markup.gallery([*strip, markup.card(seen, last)], 100),
            "spaced",
        ),
        "answer",
        lambda number: st.session_state.update(compared=number),
    )


with frame.page("digit") as beside_title:
    selection = sidebar.choose()
    data = selection.data
    if not data.image_shape:
        st.info("This dataset is a table, so it has no images to compare a picture with.")
        picture_input.way_to_digits()
        st.stop()
    k = controls.k_slider(beside_title, selection.largest_k)
    left, right = st.columns([1, 2.5], gap="medium")
    with left:
        picture, origin = picture_input.ask(data)
        clean = not data.digit_style or st.toggle(
            "Prepare the picture", True, key="prepare", **frame.KEEP
        )
    with right:
        try:
            show_answer(selection, picture, clean, k)
        except InputError as error:
            frame.problem(error)
        st.caption(text.markdown(f"{origin}, searched in {selection.describe()}"))
