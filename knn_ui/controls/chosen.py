"""Which row a page explains. The link names it by its number."""

from functools import partial

import streamlit as st

from knn_core.experiment import Experiment
from knn_ui.controls import widgets
from knn_ui.runtime import jobs, link
from knn_ui.views import home
from knn_ui.views.mistakes import ConfusionMatrix
from knn_ui.views.results import Scoring


def query_row(run: Experiment) -> int:
    """A test row that is worth looking at, with a button for the next such row."""
    suggested = jobs.compute(home.suggested_rows, run)
    first = suggested[0]
    if link.DEFAULT_DATASET in st.session_state:  # any other link keeps the row that it always had
        first = jobs.compute(home.clearest_row, run, tuple(suggested))
    another = st.container(width="content")
    row = widgets.number("Test row", "row", 0, run.sizes.n_test - 1, first, width=230)
    link.settle(row=row)  # so that another metric or other features show the same query
    after = suggested.index(row) + 1 if row in suggested else 0
    go_on = partial(link.change, row=suggested[after % len(suggested)])
    another.button("Another query", icon=":material/refresh:", on_click=go_on)
    return row


def test_row(run: Experiment) -> int | None:
    return link.index("test_row", run.sizes.n_test)


def training_row(run: Experiment) -> int | None:
    return link.index("training_row", run.sizes.n_train)


def cell(run: Experiment) -> int | None:
    return link.index("cell", len(run.source.class_names) ** 2)


def upgrade_link(run: Experiment, view: str, k: int, scoring: Scoring) -> None:
    """Links saved with 0.1 and 0.2 name a position, as `point` on the map and `item` elsewhere."""
    n_train, n_test, _ = run.sizes
    point, item = link.index("point", n_train + n_test), link.index("item", n_test)
    if view == "map" and point is not None:
        link.settle(**{"training_row": point} if point < n_train else {"test_row": point - n_train})
    elif view == "errors" and item is not None:
        link.settle(test_row=item)
    elif view in ("counts", "shares") and item is not None:
        matrix = ConfusionMatrix(run, scoring, k, cell=cell(run))
        rows = jobs.compute(ConfusionMatrix.inside, matrix)[:, k - 1].nonzero()[0]
        link.settle(test_row=rows[item] if item < len(rows) else None)
    link.settle(point=None, item=None)
