"""A row to predict that is typed in, column by column."""

import json
import math
from contextlib import suppress
from typing import Any

import numpy as np
import streamlit as st

from knn_core.data.dataset import Dataset
from knn_core.data.encoding import Column
from knn_ui.runtime import link
from knn_ui.views import table_cells, wording

MOST_TYPED_COLUMNS = 100  # nobody types more, and each box costs the page time
TYPICAL_ROWS = 300  # are enough to find a typical value


def is_short_enough(source: Dataset) -> bool:
    return len(source.column_names) <= MOST_TYPED_COLUMNS


def boxes(source: Dataset) -> dict[str, Any]:
    """A box for each column. They start with a typical row, and the link holds the changes."""
    everything = range(len(source.column_names))
    changes, row = _changes(), {}
    with st.container(horizontal=True, key="typed"):
        for column in table_cells.columns_of(source, slice(TYPICAL_ROWS), everything):
            name, categories = column.name, column.categories
            value = changes[name] if _fits(changes.get(name, ()), column) else _typical(column)
            key, label = f"new {source.name} {name} {bool(categories)}", wording.short(name)
            row[name] = st.session_state[key] = value
            more: Any = {"key": key, "on_change": _change, "args": (name, key), "width": 128}
            if categories:
                st.selectbox(wording.markdown(label), categories, None, placeholder="empty", **more)
            else:
                more |= {"value": None, "step": 1.0, "format": "%g", "placeholder": "empty"}
                st.number_input(wording.markdown(label), **more)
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
