"""Two loops, one loop, no loops and the tuned search, really run and timed, and their matrix."""

import streamlit as st

from knn_core.teaching import matrix
from knn_ui import frame
from knn_ui.controls import live, sidebar, track, widgets
from knn_ui.runtime import link
from knn_ui.views import results
from knn_ui.views.distance_matrix import DistanceMatrix

PARTS = {"race": "The race", "matrix": "Distance matrix"}
SIZES = {"quick": "Quick", "full": "Full"}

run = sidebar.experiment()
with (tools := frame.options("tools", "center")):
    part = widgets.buttons("Show", "part", PARTS, label_visibility="collapsed")

if part == "matrix":
    with tools:
        by_label = widgets.toggle("Sort by label", "sorted")
    i = link.index("i", min(matrix.MOST_TEST, run.sizes.n_test))
    j = link.index("j", min(matrix.MOST_TRAIN, run.sizes.n_train))
    live.show(DistanceMatrix(run, by_label, i, j))
else:
    k = live.k_slider(results.largest_k(run))
    with tools:
        size = widgets.buttons("Size", "size", SIZES, label_visibility="collapsed")
        start = st.button("Start the race", type="primary", icon=":material/play_arrow:")
        stop = st.button("Stop", icon=":material/stop:")
    live.show(track.follow(run, size == "quick", start, stop), k)
