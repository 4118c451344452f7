"""Draw, upload or photograph a digit, and see its nearest neighbours."""

import hashlib
from functools import partial

import streamlit as st

from knn_core.errors import InputError
from knn_core.teaching.recipes import ours
from knn_core.teaching.recipes.view import View
from knn_ui import frame
from knn_ui.controls import added_digits, code, live, picture_input, sidebar
from knn_ui.runtime import costs, visitors
from knn_ui.runtime.memory import MB
from knn_ui.runtime.scheduler import Cost
from knn_ui.views import digit, results

PREPARING = Cost(0.03, 20 * MB)

run = sidebar.experiment(dataset="handwriting", features="strokes")
if not run.source.image_shape or run.source.is_regression:
    st.info("This dataset has no classes of images to compare a picture with.")
    picture_input.way_to_digits()
    st.stop()
largest = results.largest_k(run.sizes.n_train)
k = live.k_slider(largest)

with st.container(key="digit_page"):
    picture, prepare = picture_input.ask(run.source)
    cost = costs.search(run, 1, largest) + PREPARING
    try:
        if picture.problem:
            raise picture.problem
        added = added_digits.current(run, picture, prepare, cost)
        rows = b"".join(one.row.tobytes() + bytes([one.label]) for one in added)
        digests = hashlib.sha256(picture.content).digest(), hashlib.sha256(rows).digest()
        recipe = partial(ours.picture, prepare=prepare, has_added=bool(added))
        files = {ours.PICTURE: picture.content}
        if added:
            files[ours.ADDED] = ours.added_file(added)
        live.show(
            ("digit", run.key, prepare, digests),
            partial(digit.draw, run, picture.content, prepare, added),
            cost,
            run.memo if picture.is_example and not added else visitors.current().shelf,
            actions=code.action(View(run, k), recipe, files=files) if picture.content else None,
            on_event=added_digits.note,
        )
    except InputError as error:  # shown here, it takes the answer's place beside the pad
        frame.problem(error)
