"""Two loops, one loop, no loops and the tuned search, really run and timed, and their matrix."""

from functools import partial

import streamlit as st

from knn_core.teaching import matrix, race
from knn_ui.controls import live, sidebar, track, widgets
from knn_ui.runtime import costs, jobs, link
from knn_ui.views import distance_matrix, lanes, results

run = sidebar.experiment()
cost = costs.features(run) + jobs.LIGHT
tools = st.container(horizontal=True, vertical_alignment="center", key="tools")
with tools:
    parts = {"race": "The race", "matrix": "Distance matrix"}
    part = widgets.buttons("Show", "part", parts, label_visibility="collapsed")

if part == "matrix":
    with tools:
        by_label = widgets.toggle("Sort by label", "sorted")
    i = link.number("i", -1, min(matrix.MOST_TEST, run.sizes.n_test) - 1, -1)
    j = link.number("j", -1, min(matrix.MOST_TRAIN, run.sizes.n_train) - 1, -1)
    draw = partial(distance_matrix.draw, run, by_label, i, j)
    live.show(("matrix", run.key, by_label, i, j), draw, cost, run.memo, "Computing features")
else:
    live.k_slider(results.largest_k(run.sizes.n_train))
    with tools:
        sizes = {"quick": "Quick", "full": "Full"}
        size = widgets.buttons("Size", "size", sizes, label_visibility="collapsed")
        start = st.button("Start the race", type="primary", icon=":material/play_arrow:")
        stop = st.button("Stop", icon=":material/stop:")
    waiting = st.empty()
    width = jobs.compute(
        ("width", run.key),
        lambda: run.fitted().X_train.shape[1],
        cost,
        run.memo,
        jobs.bar("Computing features", waiting),
    )
    waiting.empty()
    n_train, n_test = race.race_sizes(run.sizes.n_train, run.sizes.n_test, width, size == "quick")
    course = lanes.Course(run, n_train, n_test, width)
    finish = track.follow(course, start, stop)
    times = tuple(finish.seconds.values()) if finish else None
    live.show(("lanes", course, times), lambda: lanes.draw(course, finish), memo=run.memo)
