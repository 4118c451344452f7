"""What was understood of a file, and what was left out or filled in."""

from collections.abc import Sequence

import streamlit as st

from knn_core.data.dataset import Dataset
from knn_ui.runtime import jobs
from knn_ui.views import displays
from knn_ui.views.template import render


def of_dataset(data: Dataset) -> None:
    show(data.notes, jobs.compute(_summary, data))


def show(notes: Sequence[str], summary: str = "") -> None:
    """At most two lines, and all of it behind a button."""
    lines = [summary, *notes] if summary else notes
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.html(render(t'<p class="understood">{" ".join(lines)}</p>'))
        if notes:
            with st.popover(f"Notes ({len(notes)})", type="tertiary"):
                st.html(render([t"<p>{line}</p>" for line in lines]))


def _summary(data: Dataset) -> str:
    sizes = f"{len(data.X_train):,} training and {len(data.X_test):,} test rows"
    task = "regression" if data.is_regression else f"{len(data.class_names)} classes"
    return " · ".join([sizes, task, *displays.of(data).summary()]) + "."
