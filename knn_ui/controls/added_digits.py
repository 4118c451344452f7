"""The digits that a visitor has added to the training rows. Nobody else's search sees them."""

import numpy as np
import streamlit as st

from knn_core.classify import Added, classify_picture
from knn_core.experiment import Experiment
from knn_ui.controls.picture_input import Picture
from knn_ui.runtime import jobs, link, visitors
from knn_ui.runtime.scheduler import Cost

MOST_ADDED = 100  # ten of each digit


def note(event: object) -> None:
    """The scene sends "add 7" or "undo". The page acts on it, since adding takes a job."""
    st.session_state["teaching"] = str(event)


def current(run: Experiment, picture: Picture, prepare: bool, cost: Cost) -> tuple[Added, ...]:
    """The visitor's rows for this dataset, once their last click is carried out."""
    data, visitor = run.source, visitors.current()
    name = f"added to {data.name} {data.image_shape} {data.class_names}"
    added: tuple[Added, ...] = visitor.get(name, ())
    event = st.session_state.pop("teaching", "")
    labels = {f"add {label}": label for label in range(len(data.class_names))}
    if event == "undo":
        added = added[:-1]
    elif event in labels and picture.content and data.digit_style:
        row = jobs.run(
            object(), lambda: classify_picture(picture.content, run, 1, prepare=prepare).row, cost
        )
        # A second click on the same picture corrects the first.
        others = [one for one in added if not np.array_equal(one.row, row)]
        if len(others) == MOST_ADDED:
            link.notice(f"You can add {MOST_ADDED} digits, so your oldest one was taken out.")
        added = (*others, Added(row, labels[event]))[-MOST_ADDED:]
    else:
        return added
    if added:
        visitor.keep(name, added)
    else:
        visitor.forget(name)
    return added
