"""What all charts share: large type, named axes, and no toolbar or zoom to trip over."""

from typing import Any

import numpy as np
import pandas  # noqa: F401  (Plotly would peek at it while another thread is still importing it)
import plotly.graph_objects as go
import streamlit as st

from knn_core.data.dataset import Dataset
from knn_ui import colours, text

Trace = dict[str, Any]
INK = "#000037"  # Streamlit's stand-in for the theme's text colour


def axis(title: str, **options: Any) -> dict[str, Any]:
    fonts = {
        "tickfont": {"size": 15, "color": INK},
        "title": {"text": title, "font": {"size": 16, "color": INK}, "standoff": 16},
    }
    return {"fixedrange": True, "automargin": False, "zeroline": False} | fonts | options


def class_ticks(data: Dataset) -> dict[str, Any]:
    names = [text.in_chart(name) for name in data.class_names]
    ticks = {"tickvals": list(range(len(names))), "ticktext": names}
    return ticks | {"showticklabels": len(names) <= 30, "automargin": True}


def figure(traces: list[Trace], x: dict[str, Any], y: dict[str, Any], **layout: Any) -> go.Figure:
    legend = {
        "orientation": "h",
        "yanchor": "bottom",
        "y": 1.0,
        "x": 0,
        "font": {"size": 15},
        "itemsizing": "constant",
    }
    # Room for numbered axes and a legend. Each time a margin has to grow, Plotly draws all again.
    has_legend = any(trace.get("showlegend") for trace in traces)
    left, bottom = (80, 68) if y.get("showticklabels", True) else (44, 44)
    margin = {"l": left, "r": 10, "t": 42 if has_legend else 10, "b": bottom}
    usual = {"margin": margin, "legend": legend, "dragmode": False}
    return go.Figure(traces, usual | {"xaxis": x, "yaxis": y} | layout)


def show(chart: go.Figure, key: str, alt: str, height: int = 430) -> None:
    st.plotly_chart(chart, height=height, key=key, alt=alt, config={"displayModeBar": False})


def line(
    x: Any, y: Any, name: str, colour: str, dash: str = "solid", width: float = 3, **options: Any
) -> Trace:
    style = {"color": colour, "width": width, "dash": dash}
    return {
        "x": x,
        "y": y,
        "name": name,
        "mode": "lines",
        "line": style,
        "showlegend": bool(name),
    } | options


def dots(x: Any, y: Any, name: str, marker: dict[str, Any], **options: Any) -> Trace:
    return {
        "x": x,
        "y": y,
        "name": name,
        "mode": "markers",
        "marker": marker,
        "showlegend": bool(name),
        "hoverinfo": "skip",
    } | options


def band(x: np.ndarray, low: np.ndarray, high: np.ndarray, name: str, colour: str) -> Trace:
    fill = {"fill": "toself", "fillcolor": colours.faded(colour, 0.13), "hoverinfo": "skip"}
    return line(np.r_[x, x[::-1]], np.r_[low, high[::-1]], name, colour, width=0, **fill)


def marked_k(k: float) -> dict[str, Any]:
    style = {"color": colours.GREY, "width": 2, "dash": "dot"}
    return {"type": "line", "x0": k, "x1": k, "yref": "paper", "y0": 0, "y1": 1, "line": style}


def by_label(data: Dataset, points: np.ndarray, y: np.ndarray, **marker: Any) -> list[Trace]:
    """Points in their classes' colours, or on a scale of their amounts."""
    if data.is_regression:
        scale = {
            "color": y,
            "colorscale": "Viridis",
            "colorbar": {"title": text.in_chart(data.target_name)},
        }
        return [dots(points[:, 0], points[:, 1], "", marker | scale)]
    return [
        dots(
            points[y == label, 0],
            points[y == label, 1],
            text.in_chart(data.class_names[label]),
            marker | {"color": colours.of_class(label)},
            showlegend=len(data.class_names) <= 20,
        )
        for label in np.unique(y)
    ]


def spokes(centre: np.ndarray, ends: np.ndarray) -> Trace:
    """Lines from a query to each neighbour."""
    path = np.stack([np.broadcast_to(centre, ends.shape), ends], axis=1).reshape(-1, 2)
    return line(path[:, 0], path[:, 1], "", INK, width=1.5, hoverinfo="skip")


def star(at: np.ndarray) -> Trace:
    return dots(
        at[:1],
        at[1:],
        "",
        {"symbol": "star", "size": 22, "color": "#fff", "line": {"width": 2, "color": "#000"}},
    )


def rings(points: np.ndarray) -> Trace:
    return dots(
        points[:, 0],
        points[:, 1],
        "",
        {"symbol": "circle-open", "size": 17, "color": INK, "line": {"width": 2}},
    )


def extent(points: np.ndarray) -> np.ndarray:
    """The ranges of x and y that hold the points with a margin."""
    low, high = points.min(axis=0), points.max(axis=0)
    margin = np.where(high > low, (high - low) / 20, 1)
    return np.c_[low - margin, high + margin]


def nearest_to_click(points: np.ndarray, ranges: np.ndarray, across: float, up: float) -> int:
    shares = (points - ranges[:, 0]) / np.ptp(ranges, axis=1)
    return int(np.argmin(np.sum((shares - (across, up)) ** 2, axis=1)))
