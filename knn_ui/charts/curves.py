"""Scores against k."""

import numpy as np
import plotly.graph_objects as go

from knn_core.data.dataset import Dataset
from knn_core.knn.evaluation import confidence_interval
from knn_ui import colours, text
from knn_ui.charts.base import INK, Trace, axis, band, dots, figure, line, marked_k

OTHER_DASHES = ["dash", "dot"]


def by_k(
    data: Dataset,
    k: int,
    tests: dict[str, np.ndarray],
    training: np.ndarray | None = None,
    validation: tuple[np.ndarray, np.ndarray] | None = None,
) -> go.Figure:
    """`tests` has the chosen curve first, then those to compare it with."""
    (name, chosen), *others = tests.items()
    ks = _ks(chosen)
    traces = [line(ks, chosen, name, colours.BLUE, width=4)]
    if not data.is_regression:
        interval = confidence_interval(chosen, len(data.y_test))
        traces.append(band(ks, *interval, "95% interval", colours.BLUE))
    for (name, scores), colour, dash in zip(
        others, [colours.RED, colours.PURPLE], OTHER_DASHES, strict=False
    ):
        traces.append(line(ks, scores, name, colour, dash))
    if training is not None:
        traces.append(line(ks, training, "Training", colours.GREY, "dashdot"))
    if validation:
        traces += _validation(*validation)
    mark = {"size": 16, "color": colours.BLUE, "line": {"width": 2, "color": INK}}
    traces.append(dots([k], [chosen[k - 1]], "", mark))
    y = (
        axis(f"Error in {text.in_chart(data.target_name)} (RMSE)")
        if data.is_regression
        else axis("Accuracy", tickformat=".1~%", maxallowed=1.003, minallowed=-0.003)
    )
    x = axis("k (neighbours)", range=[0, len(ks) + 1], tickformat="d", dtick=max(1, len(ks) // 5))
    chart = figure(traces, x, y, shapes=[marked_k(k)], hovermode="x unified")
    return chart.update_layout(margin_autoexpand=len(traces) > 3)  # a short legend always fits


def _validation(mean: np.ndarray, by_fold: np.ndarray) -> list[Trace]:
    ks, folds = _ks(mean), by_fold.shape[1]
    traces = [line(ks, mean, "Cross-validation", colours.ORANGE)]
    if folds:
        spread, dot = by_fold.std(axis=1), {"size": 4, "color": colours.ORANGE, "opacity": 0.6}
        traces.append(band(ks, mean - spread, mean + spread, "± 1 s.d.", colours.ORANGE))
        traces.append(dots(np.repeat(ks, folds), by_fold.ravel(), "Each fold", dot))
    return traces


def _ks(scores: np.ndarray) -> np.ndarray:
    return np.arange(1, len(scores) + 1)
