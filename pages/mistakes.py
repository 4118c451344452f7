"""The confusion matrix, the test rows behind each cell, and a map."""

from functools import partial

import streamlit as st

from knn_core.teaching.recipes import ours, scikit
from knn_core.teaching.recipes.view import View
from knn_ui.controls import code, live, scoring, sidebar, widgets
from knn_ui.runtime import costs, link
from knn_ui.runtime.memory import MB
from knn_ui.runtime.scheduler import Cost
from knn_ui.views import mistakes, results
from knn_ui.views.mistakes import Look

CLASS_VIEWS = {"counts": "Counts", "shares": "Shares", "classes": "Per class", "map": "Map"}
AMOUNT_VIEWS = {"errors": "Errors", "map": "Map"}
MAPPING = Cost(0.2, 30 * MB)


def picked(name: str) -> int:
    return link.number(name, -1, 10**9, -1)


run = sidebar.experiment()
largest = results.largest_k(run.sizes.n_train)
k, cost = live.k_slider(largest), costs.neighbours(run, largest)

with st.container(horizontal=True, vertical_alignment="bottom", key="options"):
    view = widgets.buttons(
        "View", "view", AMOUNT_VIEWS if run.source.is_regression else CLASS_VIEWS
    )
    judged = scoring.choose(run.source)
    columns = partial(mistakes.predictions, run, judged.threshold, k)
    widgets.download("Predictions", f"{run.source.name}, predictions at k={k}.csv", columns, cost)

if view == "map":
    look, cost = Look(view, judged, point=picked("point")), cost + costs.features(run) + MAPPING
elif view == "classes":
    look = Look(view, judged)
else:
    look = Look(view, judged, k, picked("cell"), picked("item"))
actions = code.action(
    View(run, k, judged.measure, judged.threshold), ours.mistakes, scikit.mistakes
)
draw = partial(mistakes.draw, run, look)
live.show(("mistakes", run.key, look), draw, cost, run.memo, actions=actions)
