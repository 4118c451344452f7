"""Charts. Plotly draws what stays; what follows k is a layer of SVG marks over the plot's area.

Redrawing a Plotly chart takes several frames, and moving a mark a fraction of one. A mark is placed
in per cent of the plot's area, so an axis that carries marks states its range. A marker's or a
font's size may be given as "0.6em", to grow with the screen.
"""

import math
from dataclasses import dataclass, field
from html import escape
from string.templatelib import Template
from typing import Any

import numpy as np

from knn_core.data.dataset import Dataset
from knn_ui.views import colours, wording
from knn_ui.views.template import Html, render

Trace = dict[str, Any]
INK = "currentColor"  # the theme's text colour
TEXTS = ("name", "text", "ticktext")  # Plotly's options that it shows as words
MOST_LEGEND_CLASSES = 20


@dataclass
class Axis:
    title: str
    span: tuple[float, float] | None = None  # from left to right, or from bottom to top
    options: dict[str, Any] = field(default_factory=dict)  # Plotly's
    log: bool = False

    def share(self, value: float) -> float:
        """How far along the axis a value lies, in per cent."""
        low, high = self._range()
        return 100 * ((math.log10(value) if self.log else value) - low) / (high - low)

    def layout(self) -> dict[str, Any]:
        layout: dict[str, Any] = {"title": {"text": self.title, "standoff": 10}}
        layout |= {"fixedrange": True, "automargin": True, "zeroline": False}
        layout |= {"gridcolor": "rgba(128,128,128,0.2)", "type": "log" if self.log else "-"}
        return layout | ({"range": self._range()} if self.span else {}) | self.options

    def _range(self) -> list[float]:
        if self.span is None:
            raise ValueError("An axis needs a span to carry marks.")
        return [math.log10(end) if self.log else float(end) for end in self.span]


@dataclass
class Chart:
    x: Axis
    y: Axis
    traces: list[Trace] = field(default_factory=list)  # a click follows a point's `customdata`
    marks: list[Html] = field(default_factory=list)
    layout: dict[str, Any] = field(default_factory=dict)  # Plotly's

    def place(self, x: float, y: float, across: str = "x", down: str = "y") -> Html:
        """The attributes that put a mark at a point. A circle's are called cx and cy."""
        return t'{across}="{self.x.share(x):.2f}%" {down}="{100 - self.y.share(y):.2f}%"'

    def rule(self, x: float) -> Html:
        """A dashed line from top to bottom, where a control stands."""
        at = f"{self.x.share(x):.2f}%"
        return t'<line x1="{at}" x2="{at}" y2="100%" stroke="{INK}" stroke-dasharray="3 5"/>'

    def star(self, at: np.ndarray) -> Html:
        look = t'fill="#fff" stroke="#000" stroke-width="2" paint-order="stroke" font-size="2em"'
        return t'<text {self.place(at[0], at[1])} dy=".35em" text-anchor="middle" {look}>★</text>'

    def spoke(self, start: np.ndarray, end: np.ndarray, more: Html = "") -> Html:
        ends = self.place(start[0], start[1], "x1", "y1"), self.place(end[0], end[1], "x2", "y2")
        return t'<line {ends[0]} {ends[1]} stroke="{INK}" stroke-width="1.5" opacity="0.7" {more}/>'

    def compact(self) -> Chart:
        """Make its titles smaller and closer to their axes, for a chart that shares the screen."""
        for axis in (self.x, self.y):
            title = {"text": axis.title, "standoff": 6, "font": {"size": "1em"}}
            axis.options = axis.options | {"title": title, "tickfont": {"size": "0.85em"}}
        return self

    def figure(self) -> dict[str, Any]:
        legend = {"orientation": "h", "yanchor": "bottom", "y": 1.0, "x": 0}
        layout = {
            "xaxis": self.x.layout(),
            "yaxis": self.y.layout(),
            "margin": {"l": 10, "r": 14, "t": 10, "b": 10},
            "legend": legend
            | {"itemsizing": "constant", "traceorder": "normal", "font": {"size": "0.85em"}},
            "dragmode": False,
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
        }
        # The legend's entries are known by their names as they were before escaping.
        traces = [_escaped(trace) | {"legendgroup": trace.get("name", "")} for trace in self.traces]
        return {"data": traces, "layout": _escaped(layout | self.layout)}


def _escaped(options: dict[str, Any]) -> dict[str, Any]:
    """Plotly reads tags in its texts, so there too only a template may hold any."""

    def text(words: object) -> str:
        return render(words) if isinstance(words, Template) else escape(str(words), quote=False)

    result = dict(options)
    for name, value in options.items():
        if isinstance(value, dict):
            result[name] = _escaped(value)
        elif name in TEXTS:
            result[name] = (
                list(map(text, value)) if isinstance(value, list | tuple) else text(value)
            )
    return result


def line(
    x: Any, y: Any, name: str, colour: str, dash: str = "solid", width: float = 3, **options: Any
) -> Trace:
    style = {"color": colour, "width": width, "dash": dash}
    trace = {"x": x, "y": y, "name": name, "mode": "lines", "line": style}
    return trace | {"showlegend": bool(name)} | options


def dots(x: Any, y: Any, name: str, marker: dict[str, Any], **options: Any) -> Trace:
    trace = {"x": x, "y": y, "name": name, "mode": "markers", "marker": marker}
    return trace | {"showlegend": bool(name), "hoverinfo": "skip"} | options


def band(x: np.ndarray, low: np.ndarray, high: np.ndarray, name: str, colour: str) -> Trace:
    fill = {"fill": "toself", "fillcolor": colours.faded(colour, 0.13), "hoverinfo": "skip"}
    return line(np.r_[x, x[::-1]], np.r_[low, high[::-1]], name, colour, width=0, **fill)


def by_label(
    data: Dataset,
    points: np.ndarray,
    y: np.ndarray,
    settings: np.ndarray | None = None,
    **marker: Any,
) -> list[Trace]:
    """Points in their classes' colours, or on a scale. A click sets a point's `settings`."""

    def group(rows: np.ndarray, name: str, colour: dict[str, Any]) -> Trace:
        own = {key: v[rows] if isinstance(v, np.ndarray) else v for key, v in marker.items()}
        trace = dots(points[rows, 0], points[rows, 1], name, own | colour)
        if settings is None:
            return trace
        return trace | {"customdata": settings[rows], "hoverinfo": "none"}

    if data.is_regression:
        bar = {"title": {"text": wording.short(data.target_name)}}
        return [
            group(np.arange(len(y)), "", {"color": y, "colorscale": "Viridis", "colorbar": bar})
        ]
    names = wording.all_short(data.class_names)
    return [
        group(y == label, names[label], {"color": colours.of_class(label)})
        | {"showlegend": len(names) <= MOST_LEGEND_CLASSES}
        for label in np.unique(y)
    ]


def extent(values: np.ndarray) -> tuple[float, float]:
    """A span that holds the values with a margin."""
    low, high = float(values.min()), float(values.max())
    margin = (high - low) / 20 or 1
    return low - margin, high + margin
