"""The score against k: on the test rows, the training rows and by cross-validation."""

from functools import partial

import streamlit as st

from knn_core.teaching.recipes import ours, scikit
from knn_ui.controls import code, comparing, live, pretrained, scoring, sidebar, widgets
from knn_ui.runtime import costs
from knn_ui.views import choose_k

run = sidebar.experiment()
with st.container(horizontal=True, vertical_alignment="bottom", key="options"):
    folds = comparing.choose_folds(run)
    runs = comparing.choose_runs(run)
    judged = scoring.choose(run.source)
    with_training = widgets.toggle("Training rows too", "training")
    question = choose_k.Question(tuple(runs.items()), judged, folds, with_training)
    largest = question.largest_k
    k = live.k_slider(largest)

    cost = sum((costs.neighbours(other, largest) for other in runs.values()), costs.FREE)
    if with_training:
        cost += costs.neighbours(run, largest, training=True)
    if folds:
        cost += costs.held_out(run, question.largest_fold_k, folds)
    name = f"{run.source.name}, scores by k.csv"
    widgets.download("CSV", name, partial(choose_k.table, question), cost)

for variant in runs.values():
    pretrained.prepare(variant)
actions = code.action(question.at(k), ours.scores, scikit.scores)
draw = partial(choose_k.draw, question)
live.show(("curves", question.key), draw, cost, run.memo, actions=actions)
