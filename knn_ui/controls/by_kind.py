"""The controls that differ with the kind of data."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import streamlit as st

from knn_core.data.dataset import Dataset
from knn_core.experiment import Experiment
from knn_ui.controls import typed_row, widgets
from knn_ui.runtime import link
from knn_ui.views import explore
from knn_ui.views.text_examples import TextExamples
from knn_ui.views.view import View


class KindControls(NamedTuple):
    explore: Callable[[Experiment], View]  # draws Explore's controls, and gives its view
    upload_label: str  # for rows to predict
    takes_many_files: bool
    searches_all_rows: bool  # at first; for images that would be slow
    can_be_typed: Callable[[Dataset], bool] = lambda data: False
    types_sentences: bool = False  # in place of a box for each column
    has_columns: bool = False  # of which some can be chosen


def _gallery(view: type[explore.Gallery], label: str, usual: int, run: Experiment) -> View:
    count = widgets.slider(label, "images", 1, 20, usual)
    shuffle = link.number("shuffle", 0, 999_999, 0)
    again = partial(link.change, shuffle=shuffle + 1)
    st.button("Reshuffle", icon=":material/shuffle:", on_click=again)
    return view(run, count, shuffle)


def _scatter(run: Experiment) -> View:
    names, usual = dict(enumerate(explore.axis_names(run.source))), explore.usual_axes(run.source)
    across = widgets.menu("Across", "across", names, usual[0])
    return explore.Scatter(run, across, widgets.menu("Up", "up", names, usual[1]))


TABLE = KindControls(
    _scatter,
    "A table with the same columns",
    takes_many_files=False,
    searches_all_rows=True,
    can_be_typed=typed_row.is_short_enough,
    has_columns=True,
)
PICTURES = KindControls(
    partial(_gallery, explore.Gallery, "Images per class", 4),
    "Pictures, or a ZIP of them",
    takes_many_files=True,
    searches_all_rows=False,
)
TEXT = KindControls(
    partial(_gallery, TextExamples, "Texts per class", 2),
    "A table with the text’s column, a file with a text per line, or a ZIP of text files",
    takes_many_files=False,
    searches_all_rows=False,
    can_be_typed=lambda data: True,
    types_sentences=True,
)
CONTROLS = {"table": TABLE, "pictures": PICTURES, "digits": PICTURES, "text": TEXT}


def of(data: Dataset) -> KindControls:
    return CONTROLS[data.kind]
