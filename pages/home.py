"""kNN in one picture."""

from functools import partial

import streamlit as st

from knn_core import kinds
from knn_core.experiment import Experiment
from knn_core.teaching.recipes import ours, scikit
from knn_core.teaching.recipes.view import View
from knn_ui.controls import code, live, pretrained, sidebar, widgets
from knn_ui.runtime import costs, jobs, link
from knn_ui.views import by_features, home, results

run = sidebar.experiment()
can_compare = "hog" in kinds.of(run.source).features
largest = results.largest_k(run.sizes.n_train)
if can_compare and link.flag("by_features"):
    largest = min(largest, by_features.LARGEST_K)
k = live.k_slider(largest)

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
        on_click=partial(link.change, row=suggested[after % len(suggested)]),
    )
    compares = can_compare and widgets.toggle("Compare features", "by_features")
    with_model = pretrained.offer(run) if compares else None

others: tuple[Experiment, ...] = ()
if compares:
    runs = by_features.variants(run, with_model)
    pretrained.prepare(runs[-1])
    others = tuple(other for other in runs if other != run)
    draw = partial(by_features.draw, runs, row)
    cost = sum((costs.neighbours(variant, largest) for variant in runs), costs.FREE)
else:
    draw, cost = partial(home.draw, run, row), costs.search(run, 1, largest)
key = "home", run.key, tuple(other.key for other in others), row
actions = code.action(View(run, k, row=row, others=others), ours.one_row, scikit.one_row)
live.show(key, draw, cost, run.memo, actions=actions)
