"""Predict new rows: one that is typed, a table, pictures or a ZIP of them."""

import json
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from knn_core.teaching.recipes import ours
from knn_core.teaching.recipes.view import View
from knn_ui.controls import code, live, new_rows, pretrained, scoring, sidebar, widgets
from knn_ui.runtime import costs, jobs, link, visitors
from knn_ui.runtime.scheduler import Cost
from knn_ui.views import predict, results, text
from knn_ui.views.scene import Scene

WAYS = {"type": "Type a row", "upload": "Upload"}

chosen = sidebar.experiment(dataset="penguins")
source, files, shelf = chosen.source, new_rows.files(), visitors.current().shelf
has_rows = bool(files or source.unlabelled)
tools = st.container(horizontal=True, vertical_alignment="bottom", key="tools")
slot = st.empty()

with tools:
    way = "upload"
    if new_rows.can_be_typed(source):
        usual = "upload" if has_rows else "type"
        way = widgets.buttons("New rows", "way", WAYS, usual, label_visibility="collapsed")
    if way == "upload" and has_rows:
        with st.popover(
            text.markdown(text.short(new_rows.title(files))), icon=":material/upload_file:"
        ):
            new_rows.upload_box(source, slot)
    threshold = scoring.threshold(source)
    everything = widgets.toggle("Search all labelled rows", "all_rows", not source.image_shape)

run, caption = chosen, str(chosen)
if everything:
    size = source.X_train.nbytes + source.X_test.nbytes
    cost, key = Cost(size / 5e8, size), ("with all rows", chosen.key)
    run = jobs.compute(key, lambda: replace(chosen, rows=None).with_all_rows(), cost, chosen.memo)
    pretrained.prepare(run)
    searched = f"{source.title or source.name} · all {run.sizes.n_train:,} labelled rows"
    caption = str(run).replace(run.rows_caption, searched)
largest = results.largest_k(run.sizes.n_train)
k = live.k_slider(largest)


def show_code(new: object) -> dict[str, Any]:
    recipe = partial(ours.new_rows, source=new, all_rows=everything)
    return code.action(View(chosen, k, threshold=threshold), recipe)


if way == "type":
    row = new_rows.typed(source)

    def draw_typed() -> Scene:
        found = predict.search(run, run.read_queries(row))
        return predict.one(run, found, threshold, caption)

    scene = "typed", run.key, caption, threshold, json.dumps(row)
    live.show(scene, draw_typed, costs.search(run, 1, largest), run.memo, actions=show_code(row))
    st.stop()

new_rows.show_refusal()
if not has_rows:
    new_rows.upload_box(source, slot)
    st.stop()

queries = new_rows.read(files, source, slot) if files else run.read_queries()
total, step = queries.size, predict.listed(run)
pick = link.number("pick", 0, total - 1, 0)
first = pick - pick % step
stretch = "new rows", run.key, tuple(file.id for file in files), first


def draw_listed() -> Scene:
    some = queries.part(slice(first, first + step))
    found = shelf.get(stretch, lambda: predict.search(run, some))
    return predict.many(run, found, first, total, pick - first, threshold, caption)


def columns() -> dict[str, Any]:
    return predict.columns(run.search_new(queries, k), threshold)


with tools:
    stem = Path(files[0].name).stem if len(files) == 1 else source.name
    file_name = f"{stem}, predictions at k={k}.csv"
    widgets.download("Predictions", file_name, columns, costs.search(run, total, k))
names = [file.name for file in files]
actions = show_code(names[0] if len(names) == 1 else names or None)
cost = costs.search(run, step, largest)
live.show((stretch, pick, threshold), draw_listed, cost, shelf, actions=actions)
