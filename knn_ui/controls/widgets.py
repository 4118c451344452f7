"""Streamlit's widgets, tied to the link: each shows the link's value, and asks to change it."""

from collections.abc import Collection, Mapping
from contextvars import ContextVar
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from knn_core.knn.distances import METRICS
from knn_ui.runtime import link
from knn_ui.views import wording

METRIC_TITLES = {name: metric.title for name, metric in METRICS.items()}

at_hand: ContextVar[tuple[str, DeltaGenerator] | None] = ContextVar(
    "a step's control", default=None
)


def place(name: str) -> Any:
    """Where a setting's widget goes: where the page is, unless the tour wants it at hand."""
    wanted = at_hand.get()
    return wanted[1] if wanted and wanted[0] == name else st


def buttons[Option](
    label: str, name: str, titles: Mapping[Option, str], default: Option | None = None, **more: Any
) -> Option:
    """One of a few choices, side by side. Unless told, the first is the default."""
    value = link.choice(name, titles, next(iter(titles)) if default is None else default)
    shown, tied = titles[value], _tie(name, titles[value], **more)
    place(name).segmented_control(
        label, list(titles.values()), default=shown, required=True, **tied
    )
    return value


def menu[Option](
    label: str, name: str, titles: Mapping[Option, str], default: Option | None = None, **more: Any
) -> Option:
    """One of many choices."""
    value = link.choice(name, titles, next(iter(titles)) if default is None else default)
    options = list(titles.values())
    place(name).selectbox(
        label, options, options.index(titles[value]), **_tie(name, titles[value], **more)
    )
    return value


def steps[Option](
    label: str, name: str, values: Collection[Option], default: Option, **more: Any
) -> Option:
    """A slider over a list of values."""
    titles = {value: str(value) for value in values}
    value = link.choice(name, titles, default)
    place(name).select_slider(
        label, list(titles.values()), titles[value], **_tie(name, str(value), **more)
    )
    return value


def slider[Number: (int, float)](
    label: str, name: str, low: Number, high: Number, default: Number, **more: Any
) -> Number:
    value = link.number(name, low, high, default)
    place(name).slider(label, low, high, value, **_tie(name, value, **more))
    return value


def number[Number: (int, float)](
    label: str, name: str, low: Number, high: Number, default: Number, **more: Any
) -> Number:
    """The box itself has no bounds: it would hold on to a refused number. The link clamps it."""
    value = link.number(name, low, high, default)
    place(name).number_input(label, value=value, **_tie(name, value, **more))
    return value


def words(label: str, name: str, **more: Any) -> str:
    value = link.text(name)
    place(name).text_input(label, value, **_tie(name, value, **more))
    return value


def toggle(label: str, name: str, default: bool = False, **more: Any) -> bool:
    value = link.flag(name, default)
    place(name).toggle(label, value, **_tie(name, value, **more))
    return value


def metric() -> str:
    return buttons("Metric", "metric", METRIC_TITLES)


def weights() -> str:
    return buttons("Vote weights", "weights", wording.WEIGHT_TITLES)


def _tie(
    name: str, value: object, also: Mapping[str, object] | None = None, **options: Any
) -> dict[str, Any]:
    """The options that tie a widget to a setting. `also` holds what changes along with it."""
    if st.session_state.get(name) != value:
        st.session_state[name] = value

    def changed() -> None:
        link.change(**(also or {}), **{name: st.session_state[name]})

    return {"key": name, "on_change": changed, **options}
