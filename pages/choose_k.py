"""The score against k: on the test rows, the training rows and by cross-validation."""

import streamlit as st

from knn_ui import frame
from knn_ui.controls import comparing, live, pretrained, scoring, sidebar, widgets
from knn_ui.views import results
from knn_ui.views.choose_k import ScoreCurves

run = sidebar.experiment()
k = live.k_slider(results.largest_k(run))
with frame.options(align="center"):
    folds = comparing.folds(run)
    others = comparing.other_curves(run)
    with_training = widgets.toggle("Training rows too", "training")
    with st.popover("More", key="more_options"):
        judged = scoring.choose(run.source)
        each_fold = bool(folds) and widgets.toggle("Dots for each fold", "each_fold")
    view = ScoreCurves(run, judged, folds, with_training, others, each_fold)
    live.download("CSV", f"{run.source.name}, scores by k.csv", view.columns)

pretrained.prepare(*others)
live.show(view, k)
