"""Predict rows: one that is typed or found by its name, a table, pictures or a ZIP of them."""

from dataclasses import replace

import streamlit as st

from knn_core import kinds
from knn_core.data.own import limits
from knn_ui import frame
from knn_ui.controls import (
    by_kind,
    live,
    new_rows,
    notes,
    pretrained,
    scoring,
    sidebar,
    typed_row,
    typed_sentence,
    widgets,
)
from knn_ui.runtime import link
from knn_ui.views import results
from knn_ui.views.predict import FoundRows, ListedRows, TypedRow

run = sidebar.experiment(dataset="penguins")
source, kind = run.source, by_kind.of(run.source)
has_rows = new_rows.are_there(source)

with (tools := frame.options("tools")):
    way = new_rows.way(source, has_rows)
    if way == "find":
        text = new_rows.search_box()
    if is_sentence := way == "type" and kind.types_sentences:
        text = typed_sentence.box()
    if way == "upload" and has_rows:
        new_rows.folded_box(source)
    threshold = scoring.threshold(source)
    usually = kind.searches_all_rows and kinds.of(source).usual_share == 1
    all_rows = widgets.toggle("Search all labelled rows", "all_rows", usually)

searched = run.sizes.n_train
if all_rows:
    run = replace(run, rows=None)
    searched = run.sizes.n_train + run.sizes.n_test
    pretrained.prepare(run)
if is_sentence:
    typed_sentence.show(run, text, tools, all_rows, threshold)
    st.stop()
largest = results.largest_k_among(searched)
k = live.k_slider(min(largest, searched - 1) if way == "find" else largest)

if way == "type":
    live.show(TypedRow(run, all_rows, threshold, typed_row.boxes(source)), k)
elif way == "find":
    live.show(FoundRows(run, all_rows, threshold, text, link.number("pick", 0, limits.ROWS, 0)), k)
elif has_rows:
    new = new_rows.current(source)
    if new.file_names and new.queries.records.notes:
        notes.show(new.queries.records.notes)
    view = ListedRows(
        run, all_rows, threshold, new, link.number("pick", 0, new.queries.size - 1, 0)
    )
    with tools:
        live.download("Predictions", view.file_name(k), lambda: view.columns(k))
    live.show(view, k)
else:
    new_rows.upload_box(source)
