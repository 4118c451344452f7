"""Draw, upload or photograph a digit, and see its nearest neighbours."""

import hashlib

import streamlit as st
from knn_ui.selection import Selection

from knn_core.digit.prepare import prepare_picture
from knn_core.errors import InputError
from knn_ui import (
    clicks,
    controls,
    frame,
    markup,
    picture_input,
    sidebar,
    text,
    visitor,
)
from knn_ui import neighbour_view as view


def show_answer(selection: Selection, picture: bytes, clean: bool, k: int) -> str:
    """Returns the verdict alone, which a phone repeats above the pad."""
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
    last = "Block counts" if "32×32 bitmap" in steps else "What kNN sees"
    strip = [markup.card(markup.picture(step, title), title) for title, step in steps.items()]
    strip.append(markup.card(seen, last))
    rank = min(st.session_state.get("compared", 0), k - 1)
    difference = markup.card(view.difference(data, row, table.indices[0, rank]))
    legend = (
        f"Orange: more in your picture.<br>Blue: more in neighbour #{rank + 1}.<br>"
        "Click another to compare."
    )
    comparison = f'<div class="beside">{markup.gallery([difference], 104)}<div>{legend}</div></div>'
    if (nearest := table.distances[0, 0]) > reach:
        st.warning(
            f"This is far from every training image: d = {text.number(nearest)}, while 99% of real "
            f"test images are within {text.number(reach)}. Do not trust the prediction."
        )
    verdict = view.verdict(data, table, weights)
    result = verdict + view.tally(data, table, weights)
    clicks.clickable(
        view.flow(view.panel("", result, "vote"), view.panel("", comparison, "vote"))
        + view.flow(
            view.panel("Nearest training images", view.images(data, table, 660, rank), "wide")
        )
        + view.flow(view.panel("From picture to row", markup.gallery(strip, 100), "wide")),
        "answer",
        lambda number: st.session_state.update(compared=number),
    )
    return verdict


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
        above_pad = st.container(key="phone_only")
        picture, origin = picture_input.ask(data)
        clean = not data.digit_style or st.toggle(
            "Prepare the picture", True, key="prepare", **frame.KEEP
        )
    with right:
        try:
            above_pad.html(show_answer(selection, picture, clean, k))
        except InputError as error:
            frame.problem(error)
        st.caption(text.markdown(f"{origin}, searched in {selection.describe()}"))
