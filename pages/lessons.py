"""Short lessons: each has a question, one control, a picture and the answer."""

import streamlit as st

from knn_core.features.extractors import EXTRACTORS
from knn_core.teaching.lessons import changes, curse, pixels, wines
from knn_ui import frame
from knn_ui.controls import index_lesson, live, sidebar, tour, widgets
from knn_ui.views import results
from knn_ui.views.lessons import columns, dimensions, kept_rows, learning_curve, likeness

LESSONS = {
    "scale": "Scale",
    "irrelevant_features": "Irrelevant features",
    "curse": "Curse of dimensionality",
    "indexes": "Indexes",
    "fewer_rows": "Fewer rows",
    "pixels": "Pixel distance",
    "changes": "Changing all data",
    "more_data": "More data",
}
SCALINGS = {name: EXTRACTORS[name].title for name in ("raw", "standardised", "min-max")}
CHANGES = {name: change.title for name, change in changes.CHANGES.items()}
NORMS = {"l2": "L2", "l1": "L1"}

with frame.options("lesson_menu", "center"):
    lesson = widgets.buttons("Lesson", "lesson", LESSONS, label_visibility="collapsed")
    tour.guess_first(LESSONS[lesson])
tour.lesson_question()
control = frame.beside_title()

if lesson == "scale":
    with control:
        scaling = widgets.buttons("Columns", "scaling", SCALINGS, label_visibility="collapsed")
    live.show(columns.Scale(scaling))
elif lesson == "irrelevant_features":
    with control:
        noise = widgets.steps("Columns of noise", "columns", wines.NOISE_COLUMNS, 100)
    live.show(columns.IrrelevantFeatures(noise))
elif lesson == "curse":
    with control:
        chosen = widgets.steps("Dimensions", "d", curse.DIMENSIONS, 100)
    live.show(dimensions.TheCurse(chosen))
elif lesson == "indexes":
    index_lesson.show()
elif lesson == "fewer_rows":
    live.show(kept_rows.KeptRows(sidebar.experiment("handwriting", "strokes")))
elif lesson == "changes":
    with control:
        change = widgets.buttons("Change", "change", CHANGES, label_visibility="collapsed")
    live.show(likeness.ChangedData(change))
elif lesson == "pixels":
    run = sidebar.experiment("mnist-sample", measures=False)
    if not pixels.suits(run.source):
        st.caption(
            f"This needs images {pixels.LEAST_WIDTH} pixels wide or more, so it uses MNIST’s."
        )
        run = sidebar.without_controls("mnist-sample")
    with control, st.container(horizontal=True, vertical_alignment="center"):
        norm = widgets.buttons("Distance", "norm", NORMS, label_visibility="collapsed")
        row = widgets.number("Test row", "row", 0, run.sizes.n_test - 1, 0, width=230)
    live.show(likeness.ThreeCopies(run, row, norm))
else:
    run = sidebar.experiment()
    k = live.k_slider(results.largest_k(run))
    live.show(learning_curve.LearningCurve(run), k)
