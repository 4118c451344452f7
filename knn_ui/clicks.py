"""Three small browser components: the drawing pad, clickable HTML and clicks on a chart."""

import base64
from collections.abc import Callable
from typing import Any

import streamlit as st

from knn_ui.frame import WEB


def _component(name: str, html: str = "") -> Callable[..., Any]:
    script = (WEB / f"{name}.js").read_text(encoding="utf-8")
    return st.components.v2.component(
        f"knn_{name}", html=html or None, js=script, isolate_styles=False
    )


_pad = _component(
    "pad",
    '<div class="pad"><canvas width="280" height="280" aria-label="Drawing pad"></canvas>'
    "<span>Draw a digit here</span>"
    '<button name="undo">Undo</button><button name="clear">Clear</button></div>',
)
_clickable = _component("clickable", "<div></div>")
_chart_clicks = _component("chart_clicks")


def drawing_pad(generation: int, on_draw: Callable[[bytes], None]) -> None:
    """Calls back with a PNG after each stroke, and with no bytes once it is empty.

    A new `generation` wipes it.
    """

    def changed() -> None:
        on_draw(base64.b64decode((st.session_state.pad["png"] or "").partition(",")[2]))

    _pad(key="pad", data=generation, on_png_change=changed)


def clickable(html: str, key: str, on_pick: Callable[[int], None]) -> None:
    """Show HTML, and call back with the `data-pick` number of what is clicked."""
    _clickable(
        key=key, data=html, on_pick_change=lambda: on_pick(int(st.session_state[key]["pick"]))
    )


def on_chart(chart: str, on_click: Callable[[float, float], None]) -> None:
    """Call back with where the chart of that key is clicked: across and up, from 0 to 1.

    Plotly itself reports only clicks on markers, and forgets them when the figure changes.
    """
    key = f"clicks_{chart}"
    _chart_clicks(
        key=key, data=chart, on_at_change=lambda: on_click(*st.session_state[key]["at"][:2])
    )
