"""The confusion matrix, its counterpart for amounts, and the map."""

import numpy as np
import plotly.graph_objects as go

from knn_core.data.dataset import Dataset
from knn_ui import colours, text
from knn_ui.charts.base import (
    INK,
    axis,
    by_label,
    class_ticks,
    dots,
    figure,
    line,
    rings,
    spokes,
    star,
)


def confusion(
    data: Dataset, counts: np.ndarray, as_shares: bool, cell: tuple[int, int]
) -> go.Figure:
    size, shares = len(counts), counts / np.maximum(1, counts.sum(axis=1, keepdims=True))
    values = shares if as_shares else counts
    # The mistakes get a scale of their own, since the diagonal would outshine them.
    right = np.eye(size, dtype=bool)
    shade = np.where(right, values / values.max(), -values / max(values[~right].max(), 1e-9))
    cells = [[_cell(value, as_shares) for value in row] for row in values]
    scale = [
        [0, colours.faded(colours.PALETTE[6], 0.85)],
        [0.5, "rgba(150,150,150,0.08)"],
        [1, colours.faded(colours.BLUE, 0.75)],
    ]
    heatmap = {
        "type": "heatmap",
        "z": shade,
        "zmin": -1,
        "zmax": 1,
        "colorscale": scale,
        "showscale": False,
        "text": cells,
        "xgap": 2,
        "ygap": 2,
        "hoverinfo": "skip",
        "texttemplate": "%{text}" if size <= 20 else "",
        "textfont": {"size": min(18, (125 if as_shares else 150) // size), "color": INK},
    }
    ticks = {"showgrid": False} | class_ticks(data)
    row, column = cell
    box = {
        "x0": column - 0.5,
        "x1": column + 0.5,
        "y0": row - 0.5,
        "y1": row + 0.5,
        "line": {"width": 3, "color": INK},
    }
    x = axis("Predicted class", range=[-0.5, size - 0.5], **ticks)
    return figure([heatmap], x, axis("True class", range=[size - 0.5, -0.5], **ticks), shapes=[box])


def _cell(value: float, as_share: bool) -> str:
    if not value:
        return ""
    return (f"{value:.0%}" if value >= 0.01 else "&lt;1%") if as_share else str(value)


def predicted_against_true(
    data: Dataset, pairs: np.ndarray, chosen: np.ndarray, ranges: np.ndarray
) -> go.Figure:
    name = text.in_chart(data.target_name)
    traces = [
        line(ranges[0], ranges[0], "Perfect", colours.GREY, "dot", 2),
        dots(
            pairs[:, 0],
            pairs[:, 1],
            "Test rows",
            {"size": 8, "color": colours.BLUE, "opacity": 0.7},
        ),
        star(chosen),
    ]
    return figure(
        traces, axis(f"True {name}", range=ranges[0]), axis(f"Predicted {name}", range=ranges[1])
    )


def flat_map(
    data: Dataset,
    points: np.ndarray,
    shown: np.ndarray,
    chosen: int,
    neighbours: np.ndarray,
    ranges: np.ndarray,
) -> go.Figure:
    """`points` are the training rows and then the test rows; `shown` picks from them."""
    y = np.r_[data.y_train, data.y_test]
    shown = np.union1d(shown, neighbours)
    traces = by_label(
        data, points[shown], y[shown], size=6 if len(shown) > 400 else 10, opacity=0.75
    )
    traces += [
        spokes(points[chosen], points[neighbours]),
        rings(points[neighbours]),
        star(points[chosen]),
    ]
    x, y_axis = (
        axis(f"{which} principal component", range=span, showticklabels=False, showgrid=False)
        for which, span in zip(("First", "Second"), ranges, strict=True)
    )
    return figure(traces, x, y_axis)
