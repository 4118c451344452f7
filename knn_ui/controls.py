"""Controls that several pages use. Their values live in the URL."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from knn_core.knn.distances import METRICS
from knn_core.knn.votes import USUAL_K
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


def whole_number(label: str, low: int, high: int, usual: int, key: str, **options: Any) -> int:
    _keep_within(key, low, high)
    return int(st.number_input(label, low, high, min(usual, high), key=key, **KEEP, **options))


def k_slider(place: DeltaGenerator, largest: int) -> int:
    """A plain slider would forget its value whenever `largest` changed."""
    _keep_within("k", 1, largest)
    label, ks = "k, the number of neighbours", range(1, largest + 1)
    return place.select_slider(label, ks, min(USUAL_K, largest), key="k", **KEEP)


def _keep_within(key: str, low: int, high: int) -> None:
    """When its bounds move, a value moves as little as it must."""
    if not low <= (value := st.session_state.get(key, low)) <= high:
        st.session_state[key] = min(max(low, value), high)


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
