"""Decision regions in the plane, and a fitted curve."""

import numpy as np
import plotly.graph_objects as go

from knn_core.data.dataset import Dataset
from knn_core.knn.votes import Vote
from knn_core.teaching import toy
from knn_ui import colours, markup
from knn_ui.charts.base import INK, axis, by_label, dots, figure, line, rings, spokes, star

SPAN = [-toy.REACH, toy.REACH]


def regions(
    data: Dataset, cells: Vote, query: np.ndarray, neighbours: np.ndarray, ball: np.ndarray
) -> go.Figure:
    """`cells` is the vote on `toy.grid`. Where a tie decided it, the region is hatched."""
    side = round(len(cells.winner) ** 0.5)
    pixels = np.array([(*colours.rgb(colour), 80) for colour in colours.PALETTE], np.uint8)[
        cells.winner
    ]
    stripes = np.add.outer(np.arange(side), np.arange(side)).ravel() % 3 == 0
    pixels[cells.tied & stripes] = (128, 128, 128, 230)
    backdrop = {
        "source": markup.png(pixels.reshape(side, side, 4).repeat(3, axis=0).repeat(3, axis=1)),
        "xref": "x",
        "yref": "y",
        "x": SPAN[0],
        "y": SPAN[1],
        "sizex": 2 * toy.REACH,
        "sizey": 2 * toy.REACH,
        "sizing": "stretch",
        "layer": "below",
    }
    ends = data.X_train[neighbours]
    traces = [
        line(ball[:, 0], ball[:, 1], "", INK, "dash", 2, hoverinfo="skip"),
        spokes(query, ends),
        *by_label(data, data.X_train, data.y_train, size=10, line={"width": 1, "color": "#222"}),
        rings(ends),
        star(query),
    ]
    plane = {"range": SPAN, "showgrid": False, "constrain": "domain"}
    return figure(
        traces,
        axis("x", **plane),
        axis("y", scaleanchor="x", **plane),
        images=[backdrop],
        showlegend=False,
    )


def fitted_curve(
    data: Dataset, x: np.ndarray, plain: np.ndarray, weighted: np.ndarray
) -> go.Figure:
    traces = [
        dots(data.X_train[:, 0], data.y_train, "", {"size": 7, "color": colours.GREY}),
        line(x, toy.true_curve(x), "Truth", INK, "dot", 2),
        line(x, weighted, "1/d mean", colours.ORANGE, width=2),
        line(x, plain, "Plain mean", colours.BLUE),
    ]
    return figure(traces, axis("x", range=SPAN), axis("y"))
