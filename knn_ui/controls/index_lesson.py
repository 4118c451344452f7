"""The parts of the lesson on indexes: the timed KD-tree, each index on a plane, and on the data."""

import streamlit as st

from knn_core.teaching.lessons import indexes, recall
from knn_ui import frame
from knn_ui.controls import live, sidebar, widgets
from knn_ui.runtime import link
from knn_ui.views.lessons import dimensions, index_plane
from knn_ui.views.lessons.work_and_recall import WorkAndRecall

PARTS = {"timed": "Timed", **{name: name for name in recall.METHODS}, "data": "On the data"}


def show() -> None:
    with frame.beside_title():
        line = st.container(horizontal=True, vertical_alignment="center")
    with line:
        part = widgets.buttons("Index", "index", PARTS, label_visibility="collapsed")
    if part == "timed":
        with line:
            chosen = widgets.steps("Dimensions", "dimensions", indexes.DIMENSIONS, 16)
        live.show(dimensions.TreeOrNot(chosen))
    elif part == "data":
        run = recall.within_reach(sidebar.experiment())
        query, work = link.index("query", recall.QUERIES), link.index("work", recall.MOST_ROWS + 1)
        live.show(WorkAndRecall(run, query, work))
    else:
        x, y = index_plane.FIRST_QUERY
        place = link.number("qx", 0.0, 1.0, x), link.number("qy", 0.0, 1.0, y)
        count = link.number("distances", 1, index_plane.POINTS, index_plane.FIRST_DISTANCES)
        live.show(index_plane.IndexOnAPlane(part, place, count))
