"""Short lessons: each has a question, one control, a picture and the answer."""

from functools import partial

import streamlit as st

from knn_core.experiment import Experiment
from knn_core.features.extractors import EXTRACTORS
from knn_core.teaching.lessons import changes, curse, indexes, pixels, wines
from knn_ui import frame
from knn_ui.controls import datasets, live, sidebar, widgets
from knn_ui.runtime import costs
from knn_ui.runtime.memory import MB
from knn_ui.runtime.scheduler import Cost
from knn_ui.views import results
from knn_ui.views.lessons import columns, dimensions, learning_curve, likeness

LESSONS = {
    "scale": "Scale",
    "irrelevant_features": "Irrelevant features",
    "curse": "Curse of dimensionality",
    "indexes": "Indexes",
    "pixels": "Pixel distance",
    "changes": "Changing all data",
    "more_data": "More data",
}
SCALINGS = {name: EXTRACTORS[name].title for name in ("raw", "standardised", "min-max")}
CHANGES = {name: change.title for name, change in changes.CHANGES.items()}
NORMS = {"l2": "L2", "l1": "L1"}
SMALL = Cost(0.15, 30 * MB)  # measured once for everybody, so it may go with the clicks

with st.container(horizontal=True, key="tools"):
    lesson = widgets.buttons("Lesson", "lesson", LESSONS, label_visibility="collapsed")
control = frame.beside_title()

if lesson == "scale":
    with control:
        scaling = widgets.buttons("Columns", "scaling", SCALINGS, label_visibility="collapsed")
    live.show((lesson, scaling), partial(columns.scale, scaling), SMALL)
elif lesson == "irrelevant_features":
    with control:
        noise = widgets.steps("Columns of noise", "columns", wines.NOISE_COLUMNS, 100)
    live.show((lesson, noise), partial(columns.irrelevant_features, noise), SMALL)
elif lesson == "curse":
    with control:
        chosen = widgets.steps("Dimensions", "d", curse.DIMENSIONS, 100)
    live.show((lesson, chosen), partial(dimensions.the_curse, chosen), SMALL)
elif lesson == "indexes":
    with control:
        chosen = widgets.steps("Dimensions", "dimensions", indexes.DIMENSIONS, 16)
    live.show((lesson, chosen), partial(dimensions.tree_or_not, chosen), SMALL)
elif lesson == "changes":
    with control:
        change = widgets.buttons("Change", "change", CHANGES, label_visibility="collapsed")
    live.show((lesson, change), partial(likeness.changed_data, change))
elif lesson == "pixels":
    run = sidebar.experiment("mnist-sample", measures=False)
    if not pixels.suits(run.source):
        st.caption(
            f"This needs images {pixels.LEAST_WIDTH} pixels wide or more, so it uses MNIST’s."
        )
        source, memo = datasets.load("mnist-sample")
        run = Experiment(source, memo=memo)
    with control, st.container(horizontal=True, vertical_alignment="center"):
        norm = widgets.buttons("Distance", "norm", NORMS, label_visibility="collapsed")
        row = widgets.number("Test row", "row", 0, run.sizes.n_test - 1, 0, width=230)
    draw = partial(likeness.three_copies, run, row, norm)
    live.show((lesson, run.key, row, norm), draw, costs.rows(run) + Cost(0.05, 30 * MB), run.memo)
else:
    run = sidebar.experiment()
    largest = results.largest_k(run.sizes.n_train)
    live.k_slider(largest)
    # The halves, quarters and so on together cost as much as the whole once more.
    cost = costs.neighbours(run, largest) + costs.search(run, run.sizes.n_test, largest)
    live.show((lesson, run.key), partial(learning_curve.draw, run), cost, run.memo)
