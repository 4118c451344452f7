"""Images, counts and means per class; for a table, a scatter plot."""

from functools import partial

import streamlit as st

from knn_core.teaching.recipes import ours, scikit
from knn_core.teaching.recipes.view import View
from knn_ui import frame
from knn_ui.controls import code, live, sidebar, widgets
from knn_ui.runtime import costs, link
from knn_ui.runtime.scheduler import Cost
from knn_ui.views import explore, table_rows

run = sidebar.experiment(measures=False)
source = run.source
size = run.sizes.n_train * source.X_train[0].nbytes
cost = costs.rows(run) + Cost(size / 5e8, size / max(1, len(source.class_names)))  # for the means

with frame.beside_title(), st.container(horizontal=True, vertical_alignment="bottom"):
    if source.image_shape:
        count = widgets.slider("Images per class", "images", 1, 20, 4)
        shuffle = link.number("shuffle", 0, 999_999, 0)
        st.button(
            "Reshuffle",
            icon=":material/shuffle:",
            on_click=partial(link.change, shuffle=shuffle + 1),
        )
    else:
        names = dict(enumerate([*table_rows.column_names(source), source.target_name]))
        usual = explore.usual_axes(source)
        across = widgets.menu("Across", "across", names, usual[0])
        up = widgets.menu("Up", "up", names, usual[1])

actions = code.action(View(run), ours.counts, scikit.counts)
if source.image_shape:
    key = "images", run.key, count, shuffle
    draw = partial(explore.images, run, count, shuffle)
else:
    key = "scatter", run.key, across, up
    draw = partial(explore.scatter, run, across, up)
live.show(key, lambda: draw(), cost, run.memo, "Averaging", actions)
