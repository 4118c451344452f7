"""kNN in one picture."""

from functools import partial

import streamlit as st

from knn_ui.controls import live, sidebar, widgets
from knn_ui.runtime import costs, jobs, link
from knn_ui.views import home, results

run = sidebar.experiment()
largest = results.largest_k(run.sizes.n_train)
live.k_slider(largest)

with st.container(horizontal=True, vertical_alignment="center", key="options"):
    another = st.container(width="content")
    waiting = st.empty()
    cost = costs.search(run, home.CANDIDATES, home.TELLING_K)
    work, watch = partial(home.suggested_rows, run), jobs.bar("Searching", waiting)
    suggested = jobs.compute(("disputed", run.key), work, cost, run.memo, watch)
    with waiting:
        row = widgets.number("Test row", "row", 0, run.sizes.n_test - 1, suggested[0], width=230)
    link.settle("row", row)  # so that another metric or other features show the same query
    after = suggested.index(row) + 1 if row in suggested else 0
    another.button(
        "Another query",
        icon=":material/refresh:",
        on_click=lambda: link.change(row=suggested[after % len(suggested)]),
    )

live.show(
    ("home", run.key, row), partial(home.draw, run, row), costs.search(run, 1, largest), run.memo
)
