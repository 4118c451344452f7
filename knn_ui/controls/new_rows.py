"""The rows to predict: one that is typed, or files."""

import json
import math
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from knn_core import kinds
from knn_core.data import pictures
from knn_core.data.dataset import Dataset
from knn_core.data.encoding import Column
from knn_core.data.own.upload import TABLE_ENDINGS
from knn_core.data.records import Queries
from knn_core.errors import InputError
from knn_core.kinds.images import holds_pictures
from knn_ui import frame
from knn_ui.controls import own_files
from knn_ui.controls.own_files import File
from knn_ui.runtime import jobs, link, visitors
from knn_ui.runtime.scheduler import Cost
from knn_ui.views import table_rows, text

FILES, REFUSAL = "new files", "new refusal"
MOST_TYPED_COLUMNS = 100  # nobody types more, and each box costs the page time
TYPICAL_ROWS = 300  # are enough to find a typical value


def can_be_typed(source: Dataset) -> bool:
    return not source.image_shape and len(table_rows.column_names(source)) <= MOST_TYPED_COLUMNS


def typed(source: Dataset) -> dict[str, Any]:
    """A box for each column. They start with a typical row, and the link holds the changes."""
    everything = range(len(table_rows.column_names(source)))
    changes, row = _changes(), {}
    with st.container(horizontal=True, key="typed"):
        for column in table_rows.columns_of(source, slice(TYPICAL_ROWS), everything):
            name, categories = column.name, column.categories
            value = changes[name] if _fits(changes.get(name, ()), column) else _typical(column)
            key, label = f"new {source.name} {name} {bool(categories)}", text.short(name)
            row[name] = st.session_state[key] = value
            more: Any = {"key": key, "on_change": _change, "args": (name, key), "width": 128}
            if categories:
                st.selectbox(text.markdown(label), categories, None, placeholder="empty", **more)
            else:
                more |= {"value": None, "step": 1.0, "format": "%g", "placeholder": "empty"}
                st.number_input(text.markdown(label), **more)
    return row


def _typical(column: Column) -> str | float | None:
    known = np.sort(column.values[~np.isnan(column.values)])
    if not len(known):
        return None
    if column.categories:
        return column.categories[int(np.bincount(known.astype(int)).argmax())]
    return float(known[len(known) // 2])


def _fits(value: object, column: Column) -> bool:
    """The link may have been made for another table."""
    if column.categories:
        return value is None or value in column.categories
    return value is None or (isinstance(value, float) and math.isfinite(value))


def _change(name: str, key: str) -> None:
    link.change(new=json.dumps(_changes() | {name: st.session_state[key]}, separators=(",", ":")))


def _changes() -> dict[str, Any]:
    with suppress(ValueError, TypeError, RecursionError):
        return dict(json.loads(link.text("new", "{}"), parse_int=float))
    return {}


def files() -> tuple[File, ...]:
    return visitors.current().get(FILES, ())


def title(new: tuple[File, ...]) -> str:
    """For the button that opens the upload box."""
    if not new:
        return "Other rows"
    return new[0].name if len(new) == 1 else f"{len(new)} files"


def upload_box(source: Dataset, slot: Any) -> None:
    """Files that are refused change nothing."""
    endings = [*TABLE_ENDINGS, *pictures.ENDINGS, "zip"] if source.image_shape else TABLE_ENDINGS
    label = "Pictures, or a ZIP of them" if source.image_shape else "A table with the same columns"
    many = bool(source.image_shape)
    if sent := own_files.uploader(label, "new rows", endings, accept_multiple_files=many):
        sent = sent if many else [sent]
        with own_files.taking(sent, REFUSAL):
            new = own_files.take(sent)
            read(new, source, slot)
            visitors.current().keep(FILES, new)
            link.change(pick=None)
    if files():
        st.button("Remove", on_click=visitors.current().forget, args=[FILES], type="tertiary")


def show_refusal() -> None:
    if refusal := st.session_state.pop(REFUSAL, None):
        frame.problem(InputError(refusal))


def read(new: tuple[File, ...], source: Dataset, slot: Any) -> Queries:
    key = "new rows", tuple(file.id for file in new), source.identity
    cost = Cost(sum(file.cost.seconds for file in new), sum(file.cost.bytes for file in new))
    work, shelf = partial(_read, new, source), visitors.current().shelf
    return jobs.compute(key, work, cost, shelf, jobs.bar("Reading", slot))


def _read(new: tuple[File, ...], source: Dataset) -> Queries:
    named = [(file.name, file.content()) for file in new]
    if len(new) > 1 and not source.image_shape:
        raise InputError(f"{source.name} is a table, but these are pictures. Send a table.")
    is_table = len(new) == 1 and not (source.image_shape and holds_pictures(named[0][1]))
    try:
        return kinds.of(source).read_queries(named[0][1] if is_table else named)
    except InputError as error:
        raise InputError(f"{new[0].name}: {error}" if is_table else str(error)) from None
