"""Controls that several pages use. Their values live in the URL."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from knn_core.distances import METRICS
from knn_core.votes import USUAL_K
from knn_ui import text
from knn_ui.frame import KEEP

Option = TypeVar("Option")
WEIGHT_TITLES = {"uniform": "Uniform", "distance": "1/d"}
METRIC_TITLES = {name: metric.title for name, metric in METRICS.items()}


def buttons(label: str, titles: dict[Option, str], key: str, **options: Any) -> Option:
    """One of a few choices, side by side. The first is the default."""
    first = next(iter(titles))
    chosen = st.segmented_control(
        label,
        list(titles),
        default=first,
        required=True,
        format_func=titles.__getitem__,
        key=key,
        **KEEP,
        **options,
    )
    return first if chosen is None else chosen


def whole_number(
    widget: Callable[..., Any],
    label: str,
    low: int,
    high: int,
    usual: int,
    key: str,
    **options: Any,
) -> int:
    """A slider or number box that keeps its value, as far as it can, when its bounds change."""
    state = st.session_state
    moved = key in state and state.get(f"{key} bounds") not in (None, (low, high))
    state[f"{key} bounds"] = (low, high)
    if moved or (state.pop(f"{key} moved", False) and key in state):
        state[key] = min(max(low, state[key]), high)
    value = int(widget(label, low, high, min(usual, high), key=key, **KEEP, **options))
    if moved and key == "k":  # the old slider takes its value out of the URL, so set it once more
        state[f"{key} moved"] = True
        st.rerun()
    return value


def k_slider(place: DeltaGenerator, largest: int) -> int:
    return whole_number(place.slider, "k, the number of neighbours", 1, largest, USUAL_K, "k")


def metric() -> str:
    return buttons("Metric", METRIC_TITLES, "metric")


def weights() -> str:
    return buttons("Vote weights", WEIGHT_TITLES, "weights")


def download(label: str, name: str, columns: Callable[[], dict[str, Any]]) -> None:
    st.download_button(
        label,
        lambda: text.as_csv(columns()),
        name,
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
    )
