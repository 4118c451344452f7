"""Columns on different scales, and columns of noise."""

import numpy as np

from knn_core.features.extractors import EXTRACTORS
from knn_core.teaching.lessons import wines
from knn_ui.runtime.store import EVERYONE
from knn_ui.views import colours
from knn_ui.views.chart import Axis, Chart, line
from knn_ui.views.lessons.layout import DOTTED, lesson, mark, steps_axis
from knn_ui.views.scene import Scene


def _method() -> str:
    count = len(wines.all_wines().X_train)
    return f"{count} wines (UCI) · k = {wines.K} · {wines.FOLDS}-fold cross-validation"


def scale(features: str) -> Scene:
    names, shares, accuracy = wines.scale(features)
    names = [name.split("_of_diluted")[0].replace("_", " ") for name in names]
    bars = {
        "type": "bar",
        "x": names,
        "y": shares,
        "marker": {"color": colours.BLUE},
        "texttemplate": "%{y:.1%}",
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    y = Axis("Share of distance²", (0, 1.12), {"tickformat": ".0%", "tickvals": [0, 0.5, 1]})
    chart = Chart(Axis("", options={"dtick": 1}), y, [bars])
    if features == "raw":
        answer = "It has the largest numbers, so it picks the neighbours alone. Try one scale."
    else:
        answer = "On one scale, every column gets a say."
    scene = Scene(f"{_method()} · {EXTRACTORS[features].title}", follows_k=False)
    most, least = shares.argmax(), shares.argmin()
    if np.isclose(shares[most], shares[least]):
        found = f"Each makes up {shares[most]:.1%} of the squared distance."
    else:
        found = f"{names[most].capitalize()} makes up {shares[most]:.1%} of the squared distance."
    scene.html = lesson(
        f"A wine has {len(names)} measurements. Which of them pick its neighbours?",
        scene.chart(chart, "scale", "Each column’s share of the squared distance"),
        f"Accuracy: {accuracy:.1%}",
        f"{found} {answer}",
    )
    return scene


def irrelevant_features(columns: int) -> Scene:
    results = EVERYONE.get("irrelevant features", lambda: wines.irrelevant_features())
    at, real = wines.NOISE_COLUMNS.index(columns), wines.all_wines().X_train.shape[1]
    x = np.arange(len(results))
    traces = [
        line(x, results[:, 0], "All columns", colours.BLUE, **DOTTED),
        line(x, results[:, 1], f"The {real} best columns", colours.ORANGE, "dash", **DOTTED),
    ]
    y = Axis("Accuracy", (0.4, 1.02), {"tickformat": ".0%"})
    chart = mark(Chart(steps_axis("Columns of noise added", wines.NOISE_COLUMNS), y, traces), at)
    method = f"{_method()} · mean of {wines.DRAWS} draws · selected by F-test within each fold"
    scene = Scene(method, follows_k=False)
    scene.html = lesson(
        "Can a column of pure noise do any harm?",
        scene.chart(chart, "noise", "Accuracy against columns of noise"),
        f"All columns: {results[at, 0]:.1%} · after selection: {results[at, 1]:.1%}",
        f"Every column counts the same, so the {real} real ones are {real / (real + columns):.0%} "
        "of the squared distance. Keep those that best separate the classes, and noise has no say.",
    )
    return scene
