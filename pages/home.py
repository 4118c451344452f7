"""kNN in one picture."""

from functools import partial

import streamlit as st

from knn_core.features import kinds
from knn_ui.controls import live, model, sidebar, widgets
from knn_ui.runtime import costs, jobs, link
from knn_ui.views import by_features, home, results

run = sidebar.experiment()
can_compare = "hog" in kinds.offered(run.source)
largest = results.largest_k(run.sizes.n_train)
if can_compare and link.flag("by_features"):
    largest = min(largest, by_features.LARGEST_K)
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
    compares = can_compare and widgets.toggle("Compare features", "by_features")
    pretrained = model.offer(run) if compares else None

if compares:
    runs = by_features.variants(run, pretrained)
    model.prepare(runs[-1])
    key = "by features", tuple(variant.key for variant in runs), row
    cost = sum((costs.neighbours(variant, largest) for variant in runs), costs.FREE)
    live.show(key, partial(by_features.draw, runs, row), cost, run.memo)
else:
    cost = costs.search(run, 1, largest)
    live.show(("home", run.key, row), partial(home.draw, run, row), cost, run.memo)
