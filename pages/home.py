"""kNN in one picture."""

import streamlit as st

from knn_ui import frame
from knn_ui.controls import (
    by_kind,
    chosen,
    comparing,
    live,
    pretrained,
    scoring,
    sidebar,
    tour,
    typed_sentence,
)
from knn_ui.views import by_features, home, results

run = sidebar.experiment()
with (options := frame.options(align="center")):
    sentence = typed_sentence.box() if by_kind.of(run.source).types_sentences else ""
    judged = scoring.carried_over(run.source)
if sentence:
    typed_sentence.show(run, sentence, options, threshold=judged.threshold)
    st.stop()

with options:
    row = chosen.query_row(run)
    runs = comparing.row_above_row(run)
    tour.offer()
pretrained.prepare(*runs)

if runs:
    k = live.k_slider(by_features.depth(run))
    live.show(by_features.RowAboveRow(run, row, runs, scoring=judged), k)
else:
    k = live.k_slider(results.largest_k(run))
    live.show(home.OneQuery(run, row, scoring=judged), k)
