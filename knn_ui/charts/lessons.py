"""One picture per lesson."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import plotly.graph_objects as go

from knn_ui import colours
from knn_ui.charts.base import Trace, axis, figure, line, marked_k

if TYPE_CHECKING:
    from knn_core.teaching.lessons import IndexTrial

DOTTED: Trace = {"mode": "lines+markers", "marker": {"size": 10}}


def column_shares(names: list[str], shares: np.ndarray) -> go.Figure:
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": shares,
        "y": [name.split("_of_diluted")[0].replace("_", " ") for name in names],
        "marker": {"color": colours.BLUE},
        "texttemplate": "%{x:.1%}",
        "textposition": "outside",
        "textfont": {"size": 15},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    x = axis("Share of distance²", range=[0, 1.25], tickformat=".0%", tickvals=[0, 0.5, 1])
    return figure([bars], x, axis("", autorange="reversed", dtick=1, automargin=True))


def noise_curves(steps: Sequence[int], results: np.ndarray, chosen: int) -> go.Figure:
    at = np.arange(len(steps))
    traces = [
        line(at, results[:, 0], "All columns", colours.BLUE, **DOTTED),
        line(at, results[:, 1], "The 13 best columns", colours.ORANGE, "dash", **DOTTED),
    ]
    x = axis("Columns of noise added", tickvals=at, ticktext=steps)
    y = axis("Accuracy", tickformat=".0%", range=[0.3, 1.02])
    return figure(traces, x, y, shapes=[marked_k(steps.index(chosen))])


def index_curves(steps: Sequence[int], trials: "list[IndexTrial]") -> tuple[go.Figure, go.Figure]:
    """The times, and how much nearer the nearest point is than the farthest."""
    at = np.arange(len(steps))
    tree, brute, _, contrast = np.array(trials).T
    times = [
        line(at, 1000 * tree, "KD-tree", colours.BLUE, **DOTTED),
        line(at, 1000 * brute, "Brute force", colours.ORANGE, "dash", **DOTTED),
    ]
    ratio = line(at, contrast, "Mean over queries", colours.RED, **DOTTED)
    x = axis("Dimensions", tickvals=at, ticktext=steps, range=[-0.3, len(at) - 0.7])
    return (
        figure(times, x, axis("Time (ms, log scale)", type="log", dtick=1)),
        figure([ratio], x, axis("Nearest ÷ farthest distance", range=[-0.03, 1])),
    )
